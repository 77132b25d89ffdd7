//! VRML's ready-made solids, each centred on the origin.

use super::nodes::Node;
use crate::geometry::mesh::Mesh;
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

const STEPS: u32 = 48;

pub fn solid(node: &Node) -> Option<Mesh> {
    let mut mesh = Mesh::default();
    let has =
        |part: &str| node.words("parts").is_empty() || node.words("parts").iter().any(|&it| it == part || it == "ALL");
    let top = node.number("height", 2.0) / 2.0;
    match node.kind {
        "Cube" => {
            let half = Vec3::new(node.number("width", 2.0) / 2.0, top, node.number("depth", 2.0) / 2.0);
            for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
                let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
                let point = |uv: Vec2| normal + up.cross(normal) * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0);
                patch(&mut mesh, 1, 1, |uv| (point(uv) * half, normal));
            }
        }
        "Sphere" => {
            let radius = node.number("radius", 1.0);
            patch(&mut mesh, STEPS, STEPS / 2, |uv| {
                let normal = outward(uv.x) * libm::sinf(uv.y * PI) - Vec3::Y * libm::cosf(uv.y * PI);
                (normal * radius, normal)
            });
        }
        "Cylinder" | "Cone" => {
            let lower = node.number("radius", node.number("bottomRadius", 1.0));
            let upper = if node.kind == "Cone" { 0.0 } else { lower };
            let outline = [(0.0, -top), (lower, -top), (upper, top), (0.0, top)].map(Vec2::from);
            for (part, edge) in ["BOTTOM", "SIDES", "TOP"].into_iter().zip(outline.windows(2)) {
                let Some(slope) = (edge[1] - edge[0]).try_normalize().filter(|_| has(part)) else { continue };
                patch(&mut mesh, STEPS, 1, |uv| {
                    let (point, out) = (edge[0].lerp(edge[1], uv.y), outward(uv.x));
                    (out * point.x + Vec3::Y * point.y, out * slope.y - Vec3::Y * slope.x)
                });
            }
        }
        _ => return None,
    }
    Some(mesh)
}

/// Textures start at the back and wrap counter-clockwise, seen from above.
fn outward(turn: f32) -> Vec3 {
    -Vec3::new(libm::sinf(turn * TAU), 0.0, libm::cosf(turn * TAU))
}

/// Adds a grid over a surface, which gives a point and a normal for each texture coordinate.
fn patch(mesh: &mut Mesh, columns: u32, rows: u32, surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let here = mesh.positions.len() as u32;
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let (point, normal) = surface(uv);
        mesh.positions.push(point);
        mesh.normals.push(normal);
        mesh.uvs.push(uv);
        if row < rows && column < columns {
            let above = here + columns + 1;
            mesh.triangles.extend([[here, here + 1, above + 1], [here, above + 1, above]]);
        }
    }
}
