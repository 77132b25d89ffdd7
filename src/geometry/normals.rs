//! Vertex normals for a mesh that has none: the average of the faces around each point, up to a crease.

use super::mesh::Mesh;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// The cosine of 50 degrees. Faces that meet more sharply keep their edge.
const CREASE: f32 = 0.643;
const NONE: u32 = u32::MAX;

/// Faces that meet smoothly at one point. The groups of a point form a linked list.
#[derive(Clone, Copy)]
struct Group {
    sum: Vec3,
    next: u32,
}

impl Mesh {
    /// Fills in `normals`, copying each vertex that lies on a crease.
    pub fn compute_normals(&mut self) {
        // Texture seams split vertices that should still shade as one, so points are matched by position.
        let mut first_at = FxHashMap::with_capacity_and_hasher(self.positions.len(), Default::default());
        let point_of = self.positions.iter().zip(0..).map(|(position, index)| {
            *first_at.entry((*position + 0.0).to_array().map(|axis| axis.to_bits().rotate_right(12))).or_insert(index)
        });
        let point_of: Vec<u32> = point_of.collect();
        let mut groups = vec![Group { sum: Vec3::ZERO, next: NONE }; self.positions.len()];
        let mut group_of_vertex = vec![NONE; self.positions.len()];
        let mut copies: FxHashMap<[u32; 2], u32> = FxHashMap::default();

        for index in 0..self.triangles.len() {
            let triangle = self.triangles[index];
            let (corners, face) = (self.corners(triangle), self.face_normal(triangle));
            let edges = [0, 1, 2].map(|at| (corners[(at + 1) % 3] - corners[at]).normalize_or_zero());
            for (at, vertex) in triangle.into_iter().enumerate() {
                let group = find_group(&mut groups, point_of[vertex as usize], face);
                // A wide corner counts for more, or the result would depend on how faces were cut into triangles.
                groups[group as usize].sum += face * (1.001 + edges[at].dot(edges[(at + 2) % 3])).sqrt();
                let owner = &mut group_of_vertex[vertex as usize];
                if *owner == NONE {
                    *owner = group;
                } else if *owner != group {
                    self.triangles[index][at] = *copies.entry([vertex, group]).or_insert_with(|| {
                        group_of_vertex.push(group);
                        self.copy_vertex(vertex as usize)
                    });
                }
            }
        }
        let normal =
            |group: &u32| groups.get(*group as usize).map_or(Vec3::ZERO, |group| group.sum.normalize_or_zero());
        self.normals = group_of_vertex.iter().map(normal).collect();
    }

    fn copy_vertex(&mut self, vertex: usize) -> u32 {
        self.positions.push(self.positions[vertex]);
        self.uvs.extend(self.uvs.get(vertex).copied());
        self.colors.extend(self.colors.get(vertex).copied());
        self.positions.len() as u32 - 1
    }
}

fn find_group(groups: &mut Vec<Group>, point: u32, face: Vec3) -> u32 {
    let mut at = point;
    loop {
        let Group { sum, next } = groups[at as usize];
        if face == Vec3::ZERO || sum.dot(face) >= CREASE * sum.length() {
            return at;
        }
        if next == NONE {
            groups[at as usize].next = groups.len() as u32;
            groups.push(Group { sum: Vec3::ZERO, next: NONE });
        }
        at = groups[at as usize].next;
    }
}
