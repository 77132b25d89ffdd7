//! Larger triangles, four pixels of a row at a time.
//!
//! An edge function is positive on the inner side of its edge, and grows by a constant from one pixel to the next.
//! The triangle's bounding box is walked in blocks. Within a block the functions fit in 32 bits, and a block that is
//! wholly outside an edge is skipped.

use super::pipeline::{Pass, Vertex};
use super::setup::{DepthPlane, SUBPIXELS, Setup};
use super::shaders::{Fragments, Shader};
use crate::image::canvas::Canvas;
use crate::math::Rect;
use bytemuck::Zeroable;
use wide::{f32x4, i32x4, u32x4};

const SIDE: i32 = 32;
const GROUPS: usize = (SIDE * SIDE / 4) as usize;
const UNIT: i64 = SUBPIXELS as i64;

/// The groups of four pixels in a block that have some pixel to shade.
#[derive(Zeroable)]
pub struct Groups {
    offsets: [u32; GROUPS],
    passed: [f32x4; GROUPS],
    /// From the triangle's first corner.
    dx: [f32x4; GROUPS],
    dy: [f32x4; GROUPS],
}

struct Edge {
    /// At the centre of pixel (0, 0). Zero and above is inside.
    origin: i64,
    across: i64,
    down: i64,
}

impl Edge {
    #[inline(always)]
    fn new([from_x, from_y]: [i64; 2], [to_x, to_y]: [i64; 2]) -> Self {
        let (across, down) = (to_y - from_y, from_x - to_x);
        let is_top_or_left = across > 0 || (across == 0 && down > 0);
        let origin = (UNIT / 2 - from_x) * across + (UNIT / 2 - from_y) * down - i64::from(!is_top_or_left);
        Self { origin, across: across * UNIT, down: down * UNIT }
    }

    #[inline(always)]
    fn at(&self, x: i32, y: i32) -> i64 {
        self.origin + self.across * i64::from(x) + self.down * i64::from(y)
    }

    #[inline(always)]
    fn shuts_out(&self, block: Rect) -> bool {
        self.at(
            if self.across > 0 { block.right - 1 } else { block.left },
            if self.down > 0 { block.bottom - 1 } else { block.top },
        ) < 0
    }

    /// For the block's first four pixels. Far from the edge only the sign matters, so the size can be cut down.
    #[inline(always)]
    fn first_four(&self, block: Rect) -> i32x4 {
        let (first, step) = (self.at(block.left, block.top).clamp(-1 << 30, 1 << 30) as i32, self.across as i32);
        i32x4::splat(first) + i32x4::from_array([0, step, 2 * step, 3 * step])
    }
}

/// Each varying as its value at the first corner and its steps across and down.
struct Slopes<const N: usize>([[[f32x4; 3]; 4]; N]);

#[inline(always)]
fn four<T>(values: &mut [T], offset: usize) -> &mut [T; 4] {
    values[offset..].first_chunk_mut().expect("the canvas is padded")
}

impl Pass<'_> {
    /// Draws one lane of `setup`. `label` is its colour if it has just one, and otherwise its corners.
    #[inline(never)]
    pub fn fill<const N: usize, S: Shader<N>>(
        &mut self,
        setup: &Setup,
        lane: usize,
        corners: &[Vertex; 3],
        label: u32,
        shader: &mut S,
    ) {
        let of = |values: &f32x4| values.as_array()[lane % 4];
        let snapped = |corner: usize| {
            [i64::from((of(&setup.x[corner]) * SUBPIXELS) as i32), i64::from((of(&setup.y[corner]) * SUBPIXELS) as i32)]
        };
        let [a, b, c] = [snapped(0), snapped(1), snapped(2)];
        let area = (c[0] - a[0]) * (b[1] - a[1]) - (c[1] - a[1]) * (b[0] - a[0]);
        if area <= 0 {
            return;
        }
        let edges = [Edge::new(b, c), Edge::new(c, a), Edge::new(a, b)];
        let bounds = Rect {
            left: of(&setup.left) as i32,
            top: of(&setup.top) as i32,
            right: of(&setup.right) as i32 + 1,
            bottom: of(&setup.bottom) as i32 + 1,
        };
        let bounds = bounds.intersect(self.scissor);
        let (anchor, depth) = ([of(&setup.x[0]), of(&setup.y[0])], setup.depth_plane().lane(lane));
        let slopes = self.slopes::<N, S>(corners, &edges, area);
        let mut top = bounds.top;
        while top < bounds.bottom {
            let mut left = bounds.left;
            while left < bounds.right {
                let block =
                    Rect { left, top, right: bounds.right.min(left + SIDE), bottom: bounds.bottom.min(top + SIDE) };
                if block == bounds || !edges.iter().any(|edge| edge.shuts_out(block)) {
                    let flat_color = (N == 0).then_some(label);
                    let count = cover(
                        self.canvas,
                        &mut self.scratch.groups,
                        block,
                        &edges,
                        (anchor, &depth),
                        flat_color,
                        shader.writes(),
                    );
                    self.shade_groups(count, &slopes, &depth, label, shader);
                }
                left += SIDE;
            }
            top += SIDE;
        }
    }

    /// With perspective it is a value over w that changes evenly across the screen, so those are the slopes, and
    /// the last part of the last varying is left to carry 1/w itself.
    #[inline(always)]
    fn slopes<const N: usize, S: Shader<N>>(
        &self,
        corners: &[Vertex; 3],
        [_, second, third]: &[Edge; 3],
        area: i64,
    ) -> Slopes<N> {
        let per_area = 1.0 / area as f32;
        let mut slopes = [[[f32x4::ZERO; 3]; 4]; N];
        for (group, slopes) in slopes.iter_mut().enumerate() {
            let of = |corner: &Vertex| match S::IS_GENERAL && self.projection.has_perspective {
                true => corner.varyings[group] * corner.screen.as_array()[2],
                false => corner.varyings[group],
            };
            let (a, ab, ac) = (of(&corners[0]), of(&corners[1]) - of(&corners[0]), of(&corners[2]) - of(&corners[0]));
            let across = (ab * second.across as i32 as f32 + ac * third.across as i32 as f32) * per_area;
            let down = (ab * second.down as i32 as f32 + ac * third.down as i32 as f32) * per_area;
            for (part, slope) in slopes.iter_mut().enumerate() {
                *slope = [
                    f32x4::splat(a.as_array()[part]),
                    f32x4::splat(across.as_array()[part]),
                    f32x4::splat(down.as_array()[part]),
                ];
            }
        }
        Slopes(slopes)
    }

    #[inline(always)]
    fn shade_groups<const N: usize, S: Shader<N>>(
        &mut self,
        count: usize,
        Slopes(slopes): &Slopes<N>,
        depth: &DepthPlane,
        label: u32,
        shader: &mut S,
    ) {
        let groups = &*self.scratch.groups;
        for at in 0..count.min(GROUPS) {
            let (offset, passed, dx, dy) = (groups.offsets[at], groups.passed[at], groups.dx[at], groups.dy[at]);
            let mut fragments = Fragments::<N> {
                lanes: passed.to_bitmask(),
                depths: depth.at(depth.row(dy), dx),
                offsets: [offset, offset + 1, offset + 2, offset + 3],
                triangles: [4 * self.first_four + (label >> 24) as usize; 4],
                ..Fragments::default()
            };
            for (values, slopes) in fragments.varyings.iter_mut().zip(slopes) {
                for (value, [origin, across, down]) in values.iter_mut().zip(slopes) {
                    *value = *origin + *across * dx + *down * dy;
                }
            }
            if S::IS_GENERAL {
                let (w, w_slopes) = match self.projection.has_perspective {
                    true => (f32x4::ONE / fragments.varyings[N - 1][3], slopes[N - 1][3]),
                    false => (f32x4::ONE, [f32x4::ZERO; 3]),
                };
                fragments.varyings.as_flattened_mut().iter_mut().for_each(|value| *value *= w);
                // The quotient rule, for u and v.
                let step = |group: usize, way: usize| {
                    (slopes[group][3][way] - fragments.varyings[group][3] * w_slopes[way]) * w
                };
                fragments.uv_steps = [[step(0, 1), step(1, 1)], [step(0, 2), step(1, 2)]];
            }
            let pixels = shader.fragments(&fragments);
            if shader.writes() {
                let colors = four(&mut self.canvas.color, offset as usize);
                *colors = passed.to_bits().select(pixels, u32x4::from_array(*colors)).to_array();
            }
        }
    }
}

/// Finds the block's pixels that are inside and pass the depth test. They get `flat_color` if there is one, and are
/// otherwise listed in `groups`. No branch depends on the pixels, since a wrong guess costs more than a group does.
#[inline(always)]
fn cover(
    canvas: &mut Canvas,
    groups: &mut Groups,
    block: Rect,
    edges: &[Edge; 3],
    (anchor, depth): ([f32; 2], &DepthPlane),
    flat_color: Option<u32>,
    writes: bool,
) -> usize {
    let steps = |step: fn(&Edge) -> i64| {
        [
            i32x4::splat(step(&edges[0]) as i32),
            i32x4::splat(step(&edges[1]) as i32),
            i32x4::splat(step(&edges[2]) as i32),
        ]
    };
    let (across, down) = (steps(|edge| 4 * edge.across), steps(|edge| edge.down));
    let mut row_values = [edges[0].first_four(block), edges[1].first_four(block), edges[2].first_four(block)];
    let first_dx = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + (block.left as f32 - anchor[0]);
    let (end_dx, mut dy) =
        (f32x4::splat(block.right as f32 - anchor[0]), f32x4::splat(block.top as f32 + 0.5 - anchor[1]));
    let (stride, mut row_offset) = (canvas.width as usize, canvas.offset(block.left, block.top));
    let (length, color) =
        (((block.right - block.left) as usize).next_multiple_of(4), u32x4::splat(flat_color.unwrap_or(0)));
    let mut count = 0;
    for _ in block.top..block.bottom {
        let (mut values, mut dx, mut offset, row_depth) = (row_values, first_dx, row_offset, depth.row(dy));
        let depths = canvas.depth[row_offset..row_offset + length].as_chunks_mut().0;
        let colors = canvas.color[row_offset..row_offset + length].as_chunks_mut().0;
        for (nearest, colors) in depths.iter_mut().zip(colors) {
            let (old, new) = (f32x4::from_array(*nearest), depth.at(row_depth, dx));
            let outside = f32x4::from_bits(((values[0] | values[1] | values[2]) >> 31_i32).cast_unsigned());
            let passed = !outside & dx.simd_lt(end_dx) & new.simd_ge(old);
            if writes {
                *nearest = passed.select(new, old).to_array();
            }
            if flat_color.is_some() {
                *colors = passed.to_bits().select(color, u32x4::from_array(*colors)).to_array();
            } else {
                let at = count % GROUPS;
                (groups.offsets[at], groups.passed[at], groups.dx[at], groups.dy[at]) = (offset as u32, passed, dx, dy);
                count += usize::from(passed.to_bitmask() != 0);
            }
            (values, dx, offset) =
                ([values[0] + across[0], values[1] + across[1], values[2] + across[2]], dx + 4.0, offset + 4);
        }
        (row_values, dy, row_offset) = (
            [row_values[0] + down[0], row_values[1] + down[1], row_values[2] + down[2]],
            dy + 1.0,
            row_offset + stride,
        );
    }
    count
}
