//! Shadow buffers: the scene's depth as each light sees it. A point is in shadow when something is nearer to the light.

use super::pipeline::{Pass, Scratch};
use super::shaders::FlatShader;
use crate::image::canvas::Canvas;
use crate::math::Rect;
use crate::math::lanes::{Row, Vec3x4, round, whole};
use crate::scene::{Camera, CameraSetup, Fit, Layer, Lens, Light, LookAt, Orbit, Placed, Projection};
use crate::shade::Visibility;
use glam::{DVec2, DVec3};
use wide::{f32x4, u32x4};

/// The most samples in all the buffers of a layer.
const BUDGET: usize = 24 << 20;
/// The look-up reads a square of 3 by 3 texels. It starts this many texels off the surface, just far enough that a
/// flat surface cannot shadow itself at any slant, which is what causes "acne".
const LIFT: f32 = 2.3;
/// Texels at each side that are only there for the look-up to read.
const BORDER: f64 = 3.0;

pub struct ShadowMap {
    pub side: u32,
    pub depth: Vec<f32>,
    /// The nearest translucent caster's depth, with the bits of the share of light it lets through as its colour.
    veil: Option<Canvas>,
    rows: [Row; 4],
    /// The width of a texel in the world, where w is 1.
    texel: f32,
}

/// For each light, buffers from the finest to the widest.
#[derive(Default)]
pub struct ShadowMaps {
    pub of_light: Vec<Vec<ShadowMap>>,
    canvas: Canvas,
}

/// A centre and a radius.
type Region = (DVec3, f64);

/// Balls to cover with buffers, smallest first. One buffer around a wide floor would leave few texels for the small
/// things that stand on it, so they get another.
fn regions(layer: &Layer) -> Vec<Region> {
    let mut boxes: Vec<(DVec3, DVec3)> = layer.surfaces().map(|placed| placed.world_box()).collect();
    let mut regions: Vec<Region> = Vec::new();
    while !boxes.is_empty() && regions.len() < 3 {
        let (low, high) = boxes.iter().fold(boxes[0], |(low, high), (from, to)| (low.min(*from), high.max(*to)));
        let radius = (low.distance(high) / 2.0).max(1e-9);
        if regions.last().is_none_or(|(_, wider)| radius < 0.7 * wider) {
            regions.push(((low + high) / 2.0, radius));
        }
        let before = boxes.len();
        boxes.retain(|(from, to)| from.distance(*to) < 1.2 * radius);
        if boxes.len() == before {
            break;
        }
    }
    regions.reverse();
    regions
}

/// The views that a light needs, each with whether it is the finest.
fn views(light: &Light, regions: &[Region]) -> Vec<(LookAt, bool)> {
    let (vector, widest) = (light.vector.as_dvec3(), regions.last().map_or(1.0, |(_, radius)| *radius));
    let look = |eye: DVec3, aim: DVec3, lens: Lens| LookAt {
        eye,
        aim,
        up: DVec3::Y,
        lens,
        shift: DVec2::ZERO,
        near: widest * 1e-5,
    };
    let mut views = Vec::new();
    for (centre, radius) in regions.iter().copied() {
        let distance = vector.distance(centre);
        if !light.is_point {
            views.push((
                look(centre + vector * 3.0 * widest, centre, Lens::Orthographic(2.0 * radius)),
                views.is_empty(),
            ));
        } else if distance > 1.2 * radius {
            let focal = (distance * distance - radius * radius).sqrt() / (2.0 * radius);
            views.push((look(vector, centre, Lens::Focal(focal)), views.is_empty()));
        } else {
            // A light among its casters looks all six ways.
            let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            views.extend(ways.map(|way| (look(vector, vector + way * radius, Lens::Focal(0.5)), false)));
            break;
        }
    }
    views
}

impl ShadowMaps {
    pub(super) fn build(&mut self, layer: &Layer, scratch: &mut Scratch) {
        let mut spare: Vec<Vec<f32>> = self.of_light.drain(..).flatten().map(|map| map.depth).collect();
        let regions = if layer.scene.shadows { regions(layer) } else { return };
        let views: Vec<_> = layer.scene.lights.iter().map(|light| views(light, &regions)).collect();
        let has_veil = layer.surfaces().any(|placed| placed.is_translucent());
        let viewport = layer.camera.viewport;
        let on_screen = (viewport.right - viewport.left).max(viewport.bottom - viewport.top) as usize
            / layer.scene.antialias as usize;
        let quarters: usize = views.iter().flatten().map(|(_, is_finest)| if *is_finest { 4 } else { 1 }).sum();
        let affordable = (4 * BUDGET / (quarters.max(1) * if has_veil { 3 } else { 1 })).isqrt();
        let finest_side = (on_screen * 5 / 2).clamp(1024, 3072).min(affordable) as u32;
        for views in views {
            let maps = views.into_iter().map(|(look, is_finest)| {
                let side = if is_finest { finest_side } else { finest_side / 2 };
                let (camera, texel) = light_camera(look, side);
                let mut cast = |canvas: &mut Canvas, translucent: bool| {
                    canvas.reset(side, side, 1_f32.to_bits());
                    layer
                        .surfaces()
                        .filter(|placed| placed.is_translucent() == translucent)
                        .for_each(|placed| cast(&placed, &camera, canvas, scratch));
                };
                cast(&mut self.canvas, false);
                let mut veil = has_veil.then(Canvas::default);
                veil.iter_mut().for_each(|veil| cast(veil, true));
                let depth = std::mem::replace(&mut self.canvas.depth, spare.pop().unwrap_or_default());
                ShadowMap {
                    side,
                    depth,
                    veil,
                    rows: [0, 1, 2, 3].map(|row| Row::splat(camera.world_to_screen.row(row))),
                    texel,
                }
            });
            let maps = maps.collect();
            self.of_light.push(maps);
        }
    }
}

/// `look` has a lens for a picture one unit wide.
fn light_camera(mut look: LookAt, side: u32) -> (Camera, f32) {
    let (side, inner) = (f64::from(side), f64::from(side) - 2.0 * BORDER);
    let texel = match &mut look.lens {
        Lens::Orthographic(height) => {
            *height *= side / inner;
            *height / side
        }
        Lens::Focal(length) | Lens::FieldOfView(length) => {
            *length *= inner;
            1.0 / *length
        }
    };
    let setup = CameraSetup {
        viewport: [DVec2::ZERO, DVec2::splat(side)],
        window: None,
        look_at: Some(look),
        is_overlay: false,
    };
    (setup.camera(Fit::new(DVec2::splat(side), DVec2::splat(side)), Orbit::default()), texel as f32)
}

fn cast(placed: &Placed, camera: &Camera, canvas: &mut Canvas, scratch: &mut Scratch) {
    let (projection, whole): (_, Rect) = (Projection::new(camera, &placed.item.model, 0), canvas.rect());
    let Some(mut pass) = Pass::new(placed.mesh, &projection, whole, canvas, scratch) else { return };
    // Light crosses a closed solid's surface twice, and only its near side need be drawn.
    let is_closed = placed.instance.solid.is_some_and(|solid| solid != crate::geometry::solids::Solid::Plane);
    let through = placed.light_through();
    let mut shader = FlatShader::Constant((if is_closed { through * through } else { through }).to_bits());
    let is_inside_out = placed.item.model.matrix3.determinant() < 0.0;
    for reversed in [false, true].into_iter().filter(|reversed| !is_closed || *reversed == is_inside_out) {
        pass.run(reversed, &mut shader);
    }
}

impl ShadowMap {
    /// The share of the 3 by 3 texels around each point from which it can be seen, weighted toward the middle.
    #[inline(always)]
    fn lit_share(&self, at: Vec3x4, lanes: f32x4) -> f32x4 {
        let [x, y] = [lanes.select(at.x, f32x4::splat(1.5)) - 0.5, lanes.select(at.y, f32x4::splat(1.5)) - 0.5];
        let (column, row) = (round(x), round(y));
        let firsts = (whole(row - 1.0) * u32x4::splat(self.side) + whole(column - 1.0)).to_array();
        // One row of three texels for each point, turned so that each register holds one column.
        let taps = |values: &[f32], row: u32| {
            let of = |lane: usize| {
                f32x4::from_array(
                    *values[(firsts[lane] + row * self.side) as usize..].first_chunk().expect("the canvas is padded"),
                )
            };
            f32x4::transpose([of(0), of(1), of(2), of(3)])
        };
        let weights = |off_centre: f32x4| {
            [
                (0.5 - off_centre) * (0.5 - off_centre) * 0.5,
                0.75 - off_centre * off_centre,
                (off_centre + 0.5) * (off_centre + 0.5) * 0.5,
            ]
        };
        let (across, down, mut shaded) = (weights(x - column), weights(y - row), f32x4::ZERO);
        for (row, weight) in (0..3).zip(down) {
            let depths = taps(&self.depth, row);
            let blocks = |depth: f32x4| depth.simd_gt(at.z) & f32x4::ONE;
            let mut blocked = [blocks(depths[0]), blocks(depths[1]), blocks(depths[2])];
            if let Some(veil) = &self.veil {
                let (depths, through) = (taps(&veil.depth, row), taps(bytemuck::cast_slice(&veil.color), row));
                (0..3).for_each(|column| {
                    blocked[column] = blocked[column].fast_max(depths[column].simd_gt(at.z) & (1.0 - through[column]))
                });
            }
            shaded += (blocked[0] * across[0] + blocked[1] * across[1] + blocked[2] * across[2]) * weight;
        }
        (1.0 - shaded).fast_max(f32x4::ZERO)
    }
}

impl Visibility for ShadowMaps {
    fn share(&self, light: usize, position: Vec3x4, normal: Vec3x4, to_light: Vec3x4) -> f32x4 {
        // A surface that faces away from the light is in its own shadow.
        let facing = normal.dot(to_light);
        let mut wanted = facing.simd_gt(f32x4::ZERO);
        let (mut shares, slant) = (wanted & f32x4::ONE, (f32x4::ONE - facing * facing).abs().sqrt());
        let lift = normal * (slant * LIFT) + to_light;
        for map in self.of_light.get(light).into_iter().flatten() {
            if wanted.to_bitmask() == 0 {
                break;
            }
            let [x, y, depth, w] = &map.rows;
            let lifted = position + lift * (w.at(position) * map.texel);
            let per_w = f32x4::ONE / w.at(lifted);
            let at = Vec3x4 { x: x.at(lifted), y: y.at(lifted), z: depth.at(lifted) } * per_w;
            let inside = |at: f32x4| at.simd_gt(1.0) & at.simd_lt(map.side as f32 - 1.0);
            let found = wanted & inside(at.x) & inside(at.y) & per_w.simd_gt(0.0);
            if found.to_bitmask() != 0 {
                shares = found.select(map.lit_share(at, found), shares);
                wanted &= !found;
            }
        }
        shares
    }
}
