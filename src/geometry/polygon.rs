//! Cuts polygons into triangles. They may be concave and have holes.

use glam::{DVec2, DVec3};

/// Twice the area, positive when the points run counter-clockwise (the shoelace formula).
pub fn signed_area(ring: &[DVec2]) -> f64 {
    (0..ring.len()).map(|at| ring[at].perp_dot(ring[(at + 1) % ring.len()])).sum()
}

/// Counter-clockwise triangles that cover the polygon. `holes` holds the index at which each hole's points start.
pub fn triangulate(points: &[DVec2], holes: &[u32]) -> Vec<[u32; 3]> {
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), holes, &mut indices);
    let counter_clockwise = |&[a, b, c]: &[u32; 3]| {
        if signed_area(&[a, b, c].map(|index| points[index as usize])) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(counter_clockwise).collect()
}

/// Triangles that cover a roughly flat face in space and wind the same way as it does.
pub fn triangulate_face(corners: &[DVec3]) -> Vec<[u32; 3]> {
    // Newell's method: this sum points along the normal even when some corners are concave.
    let normal: DVec3 = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
    match normal.try_normalize() {
        Some(normal) if corners.len() > 3 => {
            let right = normal.any_orthonormal_vector();
            let flatten = |corner: &DVec3| DVec2::new(corner.dot(right), corner.dot(normal.cross(right)));
            triangulate(&corners.iter().map(flatten).collect::<Vec<_>>(), &[])
        }
        _ => (2..corners.len() as u32).map(|last| [0, last - 1, last]).collect(),
    }
}
