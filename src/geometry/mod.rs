//! Shapes as points and triangles, before any transform.

pub mod mesh;
pub mod model;
