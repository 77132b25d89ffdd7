//! Triangles that share their vertices.

use glam::{Vec2, Vec3};

/// Each list beside `positions` is either empty or holds one entry for every position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// Unit vectors. When empty, smooth shading averages the faces around each vertex.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with (0, 0) at the bottom left of the image.
    pub uvs: Vec<Vec2>,
    /// Red, green and blue from 0 to 1.
    pub colors: Vec<Vec3>,
    /// Corners run counter-clockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
}
