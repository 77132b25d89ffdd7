//! Shapes as points and triangles, before any transform.

#[cfg(feature = "full")]
pub mod bvh;
pub mod clusters;
pub mod curves;
pub mod mesh;
pub mod model;
mod normals;
pub mod polygon;
pub mod solids;
pub mod surfaces;
