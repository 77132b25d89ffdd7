//! Turns polygons into indexed triangles.
//!
//! In most files a corner picks its position, normal and texture coordinate from three separate lists. A renderer
//! wants one index, so each different combination becomes a vertex.

use super::{ImportError, Result, within};
use crate::geometry::mesh::Mesh;
use crate::geometry::model::{Look, Part};
use crate::limits;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// An index that is past the end of any list.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub normal: u32,
    pub uv: u32,
    pub color: u32,
}

impl Corner {
    /// A corner with the same place in every list.
    pub fn at(index: u32) -> Self {
        Self { position: index, normal: index, uv: index, color: index }
    }
}

/// The lists that corners point into.
#[derive(Clone, Copy, Default)]
pub struct Lists<'a> {
    pub positions: &'a [Vec3],
    pub normals: &'a [Vec3],
    pub uvs: &'a [Vec2],
    pub colors: &'a [Vec3],
}

#[derive(Default)]
struct Group {
    vertices: Vec<Corner>,
    triangles: Vec<[u32; 3]>,
}

/// Faces in groups, one for each material.
#[derive(Default)]
pub struct Faces {
    groups: Vec<Group>,
    /// The first vertex made from each position. Usually it is the only one, which saves hashing.
    first_use: Vec<u32>,
    later_uses: FxHashMap<(usize, Corner), u32>,
    triangles: usize,
    polygon: Vec<u32>,
}

impl Faces {
    pub fn add(&mut self, group: usize, corners: &[Corner], positions: &[Vec3]) -> Result<()> {
        if let Some(corner) = corners.iter().find(|corner| corner.position as usize >= positions.len()) {
            let (index, count) = (corner.position, positions.len());
            return Err(ImportError::new(format!("a face uses vertex {index}, but there are {count}, counted from 0")));
        }
        if corners.len() < 3 {
            return Ok(());
        }
        self.triangles += corners.len() - 2;
        within(self.triangles, limits::MESH_TRIANGLES, "triangles in a mesh")?;
        if self.groups.len() <= group {
            self.groups.resize_with(group + 1, Group::default);
        }
        self.polygon.clear();
        for &corner in corners {
            let vertex = self.vertex(group, corner);
            self.polygon.push(vertex);
        }
        let (polygon, triangles) = (&self.polygon, &mut self.groups[group].triangles);
        let point = |corner: usize| positions[corners[corner].position as usize];
        match concave_triangles(corners.len(), point) {
            Some(cut) => triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| polygon[corner]))),
            None => triangles.extend(polygon[1..].windows(2).map(|edge| [polygon[0], edge[0], edge[1]])),
        }
        Ok(())
    }

    fn vertex(&mut self, group: usize, corner: Corner) -> u32 {
        let vertices = &mut self.groups[group].vertices;
        let create = |vertices: &mut Vec<Corner>| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        };
        if self.first_use.len() <= corner.position as usize {
            self.first_use.resize(corner.position as usize + 1, NONE);
        }
        let first = &mut self.first_use[corner.position as usize];
        if *first == NONE {
            *first = create(vertices);
        } else if vertices.get(*first as usize) != Some(&corner) {
            return *self.later_uses.entry((group, corner)).or_insert_with(|| create(vertices));
        }
        *first
    }

    /// One part for each group that has faces.
    pub fn into_parts(self, lists: Lists, mut look: impl FnMut(usize) -> Option<Look>) -> Vec<Part> {
        let used = self.groups.into_iter().enumerate().filter(|(_, group)| !group.triangles.is_empty());
        let part = |(index, Group { vertices, triangles })| {
            let mut mesh = Mesh {
                positions: gather(&vertices, lists.positions, |corner| corner.position, Vec3::ZERO),
                normals: gather(&vertices, lists.normals, |corner| corner.normal, Vec3::ZERO),
                uvs: gather(&vertices, lists.uvs, |corner| corner.uv, Vec2::ZERO),
                colors: gather(&vertices, lists.colors, |corner| corner.color, Vec3::ONE),
                triangles,
            };
            mend_normals(&mut mesh);
            Part { mesh, look: look(index) }
        };
        used.map(part).collect()
    }
}

/// Each vertex's value from `list`, or nothing if no vertex has one.
fn gather<T: Copy>(vertices: &[Corner], list: &[T], index: impl Fn(&Corner) -> u32, absent: T) -> Vec<T> {
    let value = |corner| list.get(index(corner) as usize).copied();
    if vertices.iter().all(|corner| value(corner).is_none()) {
        return Vec::new();
    }
    vertices.iter().map(|corner| value(corner).unwrap_or(absent)).collect()
}

/// Makes normals unit length. Exporters leave some out or write zeros: those take the average of their faces.
fn mend_normals(mesh: &mut Mesh) {
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if mesh.normals.iter().all(|&normal| normal == Vec3::ZERO) {
        mesh.normals.clear();
    } else if mesh.normals.contains(&Vec3::ZERO) {
        let mut sums = vec![Vec3::ZERO; mesh.normals.len()];
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
        for (normal, sum) in mesh.normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
            *normal = sum.normalize_or(Vec3::Z);
        }
    }
}

/// Triangles for a polygon that a fan from its first corner would get wrong, or `None` where the fan is right.
fn concave_triangles(count: usize, point: impl Fn(usize) -> Vec3) -> Option<Vec<[usize; 3]>> {
    if count == 3 {
        return None;
    }
    let area = |[a, b, c]: [usize; 3]| (point(b) - point(a)).as_dvec3().cross((point(c) - point(a)).as_dvec3());
    let fan = (2..count).map(|corner| area([0, corner - 1, corner]));
    let normal = fan.clone().sum::<glam::DVec3>().try_normalize()?;
    if fan.clone().all(|blade| blade.dot(normal) >= 0.0) {
        return None;
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = (0..count).map(|corner| [across, up].map(|axis| point(corner).as_dvec3().dot(axis)));
    let mut cut: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut cut);
    let facing_front = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    Some(cut.as_chunks().0.iter().map(facing_front).collect())
}
