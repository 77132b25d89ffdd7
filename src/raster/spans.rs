//! Larger triangles, by scanlines. Walking down the left and right edges lists the groups of four pixels between
//! them. One loop then tests the depth of every group, and another lights those that pass. The loops are kept apart
//! because each is then short and has no branch that the processor could guess wrongly.

use super::pipeline::{Pass, Vertex};
use super::setup::{DepthPlane, Setup};
use super::shaders::{Fragments, Shader};
use crate::math::lanes::Vec3x4;
use crate::math::lanes::settled;
use bytemuck::Zeroable;
use glam::{DVec2, Vec2};
use wide::{f32x4, i32x4, u32x4};

/// Bits for the fraction of a column. With this many, an edge stays exact all the way down the tallest canvas.
const FRACTION: u32 = 40;
pub const BATCH: usize = 128;
const GROUPS: usize = 64;

/// Groups of four pixels within one triangle. Places are measured from its first corner.
#[derive(Zeroable)]
struct Groups {
    offsets: [u32; GROUPS + 4],
    dx: [f32; GROUPS + 4],
    dy: [f32; GROUPS + 4],
    /// Where the group's row ends.
    end: [f32; GROUPS + 4],
}

/// Groups of four pixels, of any triangles, that wait to be lit.
#[derive(Zeroable)]
pub struct Batch {
    pub vectors: [Vec3x4; BATCH],
    pub pixels: [u32x4; BATCH],
    offsets: [u32; BATCH],
    passed: [u32x4; BATCH],
    count: usize,
    groups: Groups,
}

/// Where an edge crosses each row, in fixed point.
#[derive(Clone, Copy)]
struct Crossing {
    x: i64,
    step: i64,
}

impl Crossing {
    #[inline(always)]
    fn new(top: DVec2, bottom: DVec2, row: i32) -> Self {
        const ONE: f64 = (1_u64 << FRACTION) as f64;
        let slope = (bottom.x - top.x) / (bottom.y - top.y).max(1.0 / 32.0);
        // Stopping just short of a half makes `column` count a centre exactly on the edge as right of it.
        let x = top.x + (f64::from(row) + 0.5 - top.y) * slope + (0.5 - 3e-8);
        Self { x: (x * ONE) as i64, step: (slope * ONE) as i64 }
    }

    /// The first column whose centre is on or right of the edge. Then it moves down a row.
    #[inline(always)]
    fn column(&mut self) -> i32 {
        let column = (self.x >> FRACTION) as i32;
        self.x = self.x.wrapping_add(self.step);
        column
    }
}

/// What changes evenly across a triangle, measured from its first corner.
struct Planes<const N: usize> {
    depth: DepthPlane,
    /// Each varying's value at the corner, and its steps across and down.
    varyings: [[[f32x4; 3]; 4]; N],
    /// The triangle's colour if it has just one, and otherwise its corners.
    label: u32,
}

#[inline(always)]
fn four<T>(samples: &mut [T], offset: u32) -> &mut [T; 4] {
    samples[offset as usize..].first_chunk_mut().expect("the canvas is padded")
}

#[inline(always)]
fn paint(colors: &mut [u32; 4], mask: u32x4, pixels: u32x4) {
    *colors = mask.select(pixels, u32x4::from_array(*colors)).to_array();
}

impl Pass<'_> {
    /// Draws one lane of `setup`.
    #[inline(never)]
    pub fn fill<const N: usize, S: Shader<N>>(
        &mut self,
        (setup, depth): (&Setup, &DepthPlane),
        lane: usize,
        corners: &[Vertex; 3],
        label: u32,
        shader: &mut S,
    ) {
        let of = |values: &f32x4| values.as_array()[lane % 4];
        let snapped = |corner: usize| Vec2::new(of(&setup.x[corner]), of(&setup.y[corner])).as_dvec2();
        let [a, b, c] = [snapped(0), snapped(1), snapped(2)];
        let area = (c - a).perp_dot(b - a);
        if area <= 0.0 {
            return;
        }
        let weight_steps = [(a - c).perp() / -area, (b - a).perp() / -area];
        let varyings = self.slopes::<N, S>(corners, [weight_steps[0].as_vec2(), weight_steps[1].as_vec2()]);
        let planes = &Planes { depth: depth.lane(lane), varyings, label };

        let by_height = |p: DVec2, q: DVec2| if p.y <= q.y { (p, q) } else { (q, p) };
        let (upper, lower) = by_height(a, b);
        let ((top, rest), scissor) = (by_height(upper, c), self.scissor);
        let (middle, bottom) = by_height(rest, lower);
        let rows = (of(&setup.top) as i32).max(scissor.top)..(of(&setup.bottom) as i32 + 1).min(scissor.bottom);
        // The first row whose centre is not above the middle corner. The offset makes truncation round down.
        let turn = ((middle.y + 65536.47) as i32 - 65536).max(rows.start);
        let crossings = [
            Crossing::new(top, bottom, rows.start),
            Crossing::new(top, middle, rows.start),
            Crossing::new(middle, bottom, turn),
        ];
        let [mut long, mut short, after_turn] = *settled(&crossings);

        let (anchor, stride, mut count) = (a.as_vec2(), self.canvas.width as i32, 0);
        let (lanes, first_dx) = (i32x4::from_array([0, 4, 8, 12]), f32x4::splat(0.5 - anchor.x));
        let (lanes, first_dx, mut dy) = *settled(&(lanes, first_dx, f32x4::splat(rows.start as f32 + 0.5 - anchor.y)));
        for row in rows {
            if row == turn {
                short = after_turn;
            }
            let (one, other) = (long.column(), short.column());
            let (mut left, right) = (one.min(other).max(scissor.left), one.max(other).min(scissor.right));
            let end = f32x4::from_i32x4(i32x4::splat(right)) + first_dx;
            // Four groups are always written and only those needed are counted, so most rows take one turn.
            loop {
                let (groups, columns, at) =
                    (&mut self.scratch.batch.groups, i32x4::splat(left) + lanes, count % GROUPS);
                groups.offsets[at..at + 4]
                    .copy_from_slice((columns + i32x4::splat(row * stride)).cast_unsigned().as_array());
                groups.dx[at..at + 4].copy_from_slice((f32x4::from_i32x4(columns) + first_dx).as_array());
                groups.dy[at..at + 4].copy_from_slice(dy.as_array());
                groups.end[at..at + 4].copy_from_slice(end.as_array());
                count += ((right - left + 3) >> 2).clamp(0, 4) as usize;
                if count > GROUPS - 4 {
                    self.test_groups(std::mem::take(&mut count), planes, shader);
                }
                left += 16;
                if left >= right {
                    break;
                }
            }
            dy += f32x4::ONE;
        }
        self.test_groups(count, planes, shader);
    }

    /// With perspective it is a value over w that changes evenly across the screen, so those are the slopes, and
    /// the last part of the last varying is left to carry 1/w itself.
    #[inline(always)]
    fn slopes<const N: usize, S: Shader<N>>(
        &self,
        corners: &[Vertex; 3],
        [second, third]: [Vec2; 2],
    ) -> [[[f32x4; 3]; 4]; N] {
        let mut slopes = [[[f32x4::ZERO; 3]; 4]; N];
        for (group, slopes) in slopes.iter_mut().enumerate() {
            let of = |corner: &Vertex| match S::IS_GENERAL && self.projection.has_perspective {
                true => corner.varyings[group] * corner.screen.as_array()[2],
                false => corner.varyings[group],
            };
            let (a, ab, ac) = (of(&corners[0]), of(&corners[1]) - of(&corners[0]), of(&corners[2]) - of(&corners[0]));
            let (across, down) = (ab * second.x + ac * third.x, ab * second.y + ac * third.y);
            for (part, slope) in slopes.iter_mut().enumerate() {
                let splat = |values: f32x4| f32x4::splat(values.as_array()[part]);
                *slope = [splat(a), splat(across), splat(down)];
            }
        }
        slopes
    }

    #[inline(never)]
    fn test_groups<const N: usize, S: Shader<N>>(&mut self, count: usize, planes: &Planes<N>, shader: &mut S) {
        if N == 1 && self.scratch.batch.count + count >= BATCH {
            self.light_batch(shader);
        }
        let (batch, depths) = (&mut *self.scratch.batch, &mut self.canvas.depth[..]);
        let colors = &mut self.canvas.color[..depths.len()];
        let (lanes, flat_color) = *settled(&(f32x4::from_array([0.0, 1.0, 2.0, 3.0]), u32x4::splat(planes.label)));
        let mut waiting = batch.count;
        for group in 0..count.min(GROUPS) {
            let Groups { offsets, dx, dy, end } = &batch.groups;
            let (offset, dx, dy) = (offsets[group], f32x4::splat(dx[group]) + lanes, f32x4::splat(dy[group]));
            let nearest = four(depths, offset);
            let (old, depth) = (f32x4::from_array(*nearest), planes.depth.at(planes.depth.row(dy), dx));
            let passed = depth.simd_ge(old) & dx.simd_lt(end[group]);
            if shader.writes() {
                *nearest = passed.select(depth, old).to_array();
            }
            let varying = |group: usize, part: usize| {
                let [origin, across, down] = &planes.varyings[group][part];
                *origin + *down * dy + *across * dx
            };
            if N == 0 {
                paint(four(colors, offset), passed.to_bits(), flat_color);
            } else if !S::IS_GENERAL {
                let at = waiting % BATCH;
                batch.vectors[at] = Vec3x4 { x: varying(0, 0), y: varying(0, 1), z: varying(0, 2) };
                (batch.offsets[at], batch.passed[at]) = (offset, passed.to_bits());
                waiting += usize::from(passed.to_bitmask() != 0);
            } else if passed.to_bitmask() != 0 {
                let mut fragments = Fragments {
                    lanes: passed.to_bitmask(),
                    depths: depth,
                    offsets: [offset, offset + 1, offset + 2, offset + 3],
                    triangles: [4 * self.first_four + (planes.label >> 24) as usize; 4],
                    ..Fragments::default()
                };
                for (group, values) in fragments.varyings.iter_mut().enumerate() {
                    *values = [varying(group, 0), varying(group, 1), varying(group, 2), varying(group, 3)];
                }
                let pixels = shader.fragments(&planes.in_perspective(fragments, self.projection.has_perspective));
                if shader.writes() {
                    paint(four(colors, offset), passed.to_bits(), pixels);
                }
            }
        }
        batch.count = waiting;
    }

    /// Lights the waiting groups and puts them on the canvas, in the order that they passed the depth test.
    #[inline(never)]
    pub fn light_batch<const N: usize, S: Shader<N>>(&mut self, shader: &S) {
        let batch = &mut *self.scratch.batch;
        let (count, canvas) = (std::mem::take(&mut batch.count).min(BATCH), &mut self.canvas.color[..]);
        shader.light_all(&mut batch.vectors[..count], &mut batch.pixels[..count]);
        for ((offset, passed), pixels) in batch.offsets.iter().zip(&batch.passed).zip(&batch.pixels[..count]) {
            paint(four(canvas, *offset), *passed, *pixels);
        }
    }
}

impl<const N: usize> Planes<N> {
    /// Multiplies w back in, and finds how u and v change from pixel to pixel by the quotient rule.
    #[inline(always)]
    fn in_perspective(&self, mut fragments: Fragments<N>, has_perspective: bool) -> Fragments<N> {
        let (mut w, mut w_slopes) = (f32x4::ONE, [f32x4::ZERO; 3]);
        if has_perspective {
            (w, w_slopes) = (f32x4::ONE / fragments.varyings[N - 1][3], self.varyings[N - 1][3]);
            fragments.varyings.as_flattened_mut().iter_mut().for_each(|value| *value *= w);
        }
        let step = |group: usize, way: usize| {
            (self.varyings[group][3][way] - fragments.varyings[group][3] * w_slopes[way]) * w
        };
        fragments.uv_steps = [[step(0, 1), step(1, 1)], [step(0, 2), step(1, 2)]];
        fragments
    }
}
