//! Vertex normals for a mesh that has none: the average of the faces around each point, up to a crease.

use super::mesh::Mesh;
use crate::math::lanes::Vec3x4;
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
        let point_of = first_alike(&self.positions);
        let mut groups = vec![Group { sum: Vec3::ZERO, next: NONE }; self.positions.len()];
        let mut group_of_vertex = vec![NONE; self.positions.len()];
        let mut copies: FxHashMap<[u32; 2], u32> = FxHashMap::default();

        for index in 0..self.triangles.len() {
            let triangle = self.triangles[index];
            let (widths, face) = (corner_widths(self.corners(triangle)), self.face_normal(triangle));
            for (at, vertex) in triangle.into_iter().enumerate() {
                let group = find_group(&mut groups, point_of[vertex as usize], face);
                // A wide corner counts for more, or the result would depend on how faces were cut into triangles.
                groups[group as usize].sum += face * widths[at];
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

/// For each position, the index of the first that equals it.
///
/// The hash table holds only indices. At a quarter of the size of a map with positions for keys, far more of it stays
/// in the processor's cache.
fn first_alike(positions: &[Vec3]) -> Vec<u32> {
    let mut table = vec![NONE; (2 * positions.len()).next_power_of_two()];
    let last = table.len() - 1;
    // Adding 0 turns -0 into 0.
    let key = |index: u32| (positions[index as usize] + 0.0).to_array().map(f32::to_bits);
    let mut firsts: Vec<u32> = (0..positions.len() as u32).map(|index| hash(key(index))).collect();
    for (first, index) in firsts.iter_mut().zip(0..) {
        let mut slot = *first as usize & last;
        while table[slot] != NONE && key(table[slot]) != key(index) {
            slot = (slot + 1) & last;
        }
        table[slot] = table[slot].min(index);
        *first = table[slot];
    }
    firsts
}

/// Round numbers differ only in their high bits, so each product's high half is folded into its low half.
fn hash(key: [u32; 3]) -> u32 {
    let stir = |state: u64, part: u32| {
        let product = (state ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    };
    key.into_iter().fold(0, stir) as u32
}

/// A measure of the angle at each corner, with the three corners side by side in SIMD lanes.
fn corner_widths([a, b, c]: [Vec3; 3]) -> [f32; 4] {
    let leaving = Vec3x4::from_lanes([b - a, c - b, a - c, Vec3::ZERO]).normalize();
    let arriving = leaving.map(|part| [2, 0, 1, 3].map(|lane| part.as_array()[lane]).into());
    (leaving.dot(arriving) + 1.001).sqrt().to_array()
}

fn find_group(groups: &mut Vec<Group>, point: u32, face: Vec3) -> u32 {
    let mut at = point;
    loop {
        let Group { sum, next } = groups[at as usize];
        // Squaring both sides of `sum·face ≥ CREASE × |sum|` spares a square root.
        let along = sum.dot(face);
        if along * along.abs() >= CREASE * CREASE * sum.length_squared() || face == Vec3::ZERO {
            return at;
        }
        if next == NONE {
            groups[at as usize].next = groups.len() as u32;
            groups.push(Group { sum: Vec3::ZERO, next: NONE });
        }
        at = groups[at as usize].next;
    }
}
