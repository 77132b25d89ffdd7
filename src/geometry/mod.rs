//! Shapes as points and triangles, before any transform.

pub mod clusters;
pub mod curves;
pub mod mesh;
pub mod model;
mod normals;
pub mod polygon;
pub mod solids;
pub mod surfaces;
