//! Triangles of a few pixels, which is most of them: the course's sphere has 19,800.
//!
//! Four triangles are tested at once, one to a lane, and the samples that they cover go on a queue with no branch
//! taken. Those that then pass the depth test are shaded in full fours, whichever triangles they came from.

use super::pipeline::{Pass, gather};
use super::setup::Setup;
use super::shaders::{Fragments, Shader};
use super::spans::BATCH;
use crate::math::Rect;
use crate::math::lanes::{Vec3x4, settled, whole};
use bytemuck::Zeroable;
use wide::{f32x4, u32x4};

/// A tiny triangle spans at most this many pixels each way.
pub const SIDE: usize = 8;
const SLOTS: usize = 256;
const SAMPLES: usize = 4 * SLOTS;

/// The first and last column and row that may be drawn on.
pub struct Bounds {
    pub left: f32x4,
    pub right: f32x4,
    pub top: f32x4,
    pub bottom: f32x4,
    stride: u32x4,
}

impl Bounds {
    pub fn new(rect: Rect, canvas_width: u32) -> Self {
        let of = |value: i32| f32x4::splat(value as f32);
        Self {
            left: of(rect.left),
            right: of(rect.right - 1),
            top: of(rect.top),
            bottom: of(rect.bottom - 1),
            stride: u32x4::splat(canvas_width),
        }
    }
}

/// A slot holds one sample position in each of four triangles.
#[derive(Zeroable)]
pub struct Queue {
    offsets: [u32x4; SLOTS],
    depths: [f32x4; SLOTS],
    /// The triangle's colour if it has just one, and otherwise its corners.
    labels: [u32x4; SLOTS],
    /// The barycentric weights of the second and third corners.
    weights: [[f32x4; SLOTS]; 2],
    /// Which samples are inside their triangles, as 4 × slot + lane.
    covered: [u32; SAMPLES + 4],
    slots: usize,
    count: usize,
}

/// For each four-bit mask of lanes outside, the other lanes packed to the front, and how many those are.
static INSIDE_LANES: ([[u32; 4]; 16], [u8; 16]) = {
    let (mut lanes, mut counts, mut at) = ([[0; 4]; 16], [0; 16], 0);
    while at < 64 {
        let (mask, lane) = (at / 4, at % 4);
        if mask >> lane & 1 == 0 {
            lanes[mask][counts[mask] as usize] = lane as u32;
            counts[mask] += 1;
        }
        at += 1;
    }
    (lanes, counts)
};

impl Queue {
    pub fn is_nearly_full(&self) -> bool {
        self.slots + SIDE * SIDE >= SLOTS
    }

    /// Queues the samples that the `wanted` triangles cover.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, setup: &Setup, wanted: f32x4, labels: u32x4, scissor: &Bounds) {
        let (left, top) = (setup.left.fast_max(scissor.left), setup.top.fast_max(scissor.top));
        // These count down, and their sign bit marks a lane that has run out, as it does a sample outside an edge.
        let columns = (setup.right.fast_min(scissor.right) - left + 0.5) | (!wanted & f32x4::splat(-0.0));
        let mut rows = (setup.bottom.fast_min(scissor.bottom) - top + 0.5) | (!wanted & f32x4::splat(-0.0));
        let (x, y) = (left + 0.5, top + 0.5);

        // The edge opposite each corner: its function's value at the first sample, and its steps across and down.
        let edge = |from: usize, to: usize| {
            let (across, down) = (setup.y[to] - setup.y[from], setup.x[from] - setup.x[to]);
            // A sliver either way settles a sample exactly on the edge: it is in for a left or a top edge.
            let tie = ((across * 1024.0 + down) & f32x4::splat(-0.0)) | f32x4::splat(1.0 / 65536.0);
            ((x - setup.x[from]) * across + (y - setup.y[from]) * down + tie, across, down)
        };
        let constants = (
            [edge(1, 2), edge(2, 0), edge(0, 1)],
            setup.depth_plane(),
            f32x4::ONE / setup.area,
            x - setup.x[0],
            columns,
        );
        let &([a, b, c], depth, per_area, first_dx, columns) = settled(&constants);
        let (mut row_edges, mut dy) = ([a.0, b.0, c.0], y - setup.y[0]);
        let mut row_offsets = whole(top) * scissor.stride + whole(left);
        let (mut slots, mut count) = (self.slots, self.count);
        loop {
            let (mut edges, mut offsets, mut dx, mut remaining) =
                (row_edges, row_offsets, first_dx, columns | (rows & f32x4::splat(-0.0)));
            let row_depth = depth.row(dy);
            loop {
                let outside =
                    (edges[0] | edges[1] | edges[2] | remaining).to_bits().cast_signed().to_bitmask() as usize % 16;
                let slot = slots % SLOTS;
                (self.offsets[slot], self.depths[slot], self.labels[slot]) = (offsets, depth.at(row_depth, dx), labels);
                if N > 0 {
                    (self.weights[0][slot], self.weights[1][slot]) = (edges[1] * per_area, edges[2] * per_area);
                }
                let samples = u32x4::from_array(INSIDE_LANES.0[outside]) + u32x4::splat(4 * slot as u32);
                self.covered[count % SAMPLES..][..4].copy_from_slice(samples.as_array());
                count += usize::from(INSIDE_LANES.1[outside]);
                slots += 1;
                remaining -= f32x4::ONE;
                if all_negative(remaining) {
                    break;
                }
                (edges, offsets, dx) =
                    ([edges[0] + a.1, edges[1] + b.1, edges[2] + c.1], offsets + u32x4::splat(1), dx + 1.0);
            }
            rows -= f32x4::ONE;
            if all_negative(rows) {
                break;
            }
            (row_edges, row_offsets, dy) =
                ([row_edges[0] + a.2, row_edges[1] + b.2, row_edges[2] + c.2], row_offsets + scissor.stride, dy + 1.0);
        }
        (self.slots, self.count) = (slots, count);
    }
}

#[inline(always)]
fn all_negative(values: f32x4) -> bool {
    values.to_bits().cast_signed().to_bitmask() == 0b1111
}

#[inline(always)]
fn sample<T: bytemuck::Pod, V: bytemuck::Pod>(slots: &[V; SLOTS], sample: u32) -> T {
    bytemuck::cast_slice(slots)[sample as usize % SAMPLES]
}

#[inline(always)]
fn samples_of<T: bytemuck::Pod, V: bytemuck::Pod>(slots: &[V; SLOTS], [a, b, c, d]: &[u32; 4]) -> [T; 4] {
    [sample(slots, *a), sample(slots, *b), sample(slots, *c), sample(slots, *d)]
}

impl Pass<'_> {
    /// Tests the queued samples' depth, and shades those that pass.
    #[inline(never)]
    pub fn drain_queue<const N: usize, S: Shader<N>>(&mut self, order: [usize; 3], shader: &mut S) {
        if N == 1 {
            self.light_batch(shader);
        }
        let (queue, writes) = (&mut *self.scratch.queue, shader.writes());
        let depths = &mut self.canvas.depth[..];
        let colors = &mut self.canvas.color[..depths.len()];
        let mut passed = 0;
        for at in 0..queue.count.min(SAMPLES) {
            let covered = queue.covered[at];
            let (offset, depth): (u32, f32) = (sample(&queue.offsets, covered), sample(&queue.depths, covered));
            let Some(nearest) = depths.get_mut(offset as usize).filter(|nearest| depth >= **nearest) else { continue };
            if writes {
                *nearest = depth;
            }
            if N == 0 {
                colors[offset as usize] = sample(&queue.labels, covered);
            } else {
                queue.covered[passed % SAMPLES] = covered;
                passed += 1;
            }
        }
        (queue.slots, queue.count) = (0, 0);
        if N == 0 || passed == 0 {
            return;
        }
        // Repeating the last sample fills the last four.
        let last = queue.covered[passed - 1];
        queue.covered[passed..passed + 3].fill(last);
        for first in (0..passed.div_ceil(4)).step_by(BATCH) {
            let (queue, fours) = (&*self.scratch.queue, first..passed.div_ceil(4).min(first + BATCH));
            let samples = &queue.covered.as_chunks::<4>().0[fours.clone()];
            for (at, samples) in samples.iter().enumerate() {
                let triangles: [[u8; 4]; 4] = samples_of(&queue.labels, samples);
                let weights =
                    [samples_of(&queue.weights[0], samples).into(), samples_of(&queue.weights[1], samples).into()];
                let blended = self.blend(&triangles, order, weights, shader);
                let batch = &mut *self.scratch.batch;
                if S::IS_GENERAL {
                    batch.pixels[at % BATCH] = shader.fragments(&Fragments {
                        lanes: (1 << (passed - 4 * (first + at)).min(4)) - 1,
                        depths: samples_of(&queue.depths, samples).into(),
                        offsets: samples_of(&queue.offsets, samples),
                        triangles: triangles.map(|triangle| 4 * self.first_four + usize::from(triangle[3])),
                        ..blended
                    });
                } else {
                    let [x, y, z, _] = blended.varyings[0];
                    batch.vectors[at % BATCH] = Vec3x4 { x, y, z };
                }
            }
            let batch = &mut *self.scratch.batch;
            shader.light_all(&mut batch.vectors[..fours.len()], &mut batch.pixels[..fours.len()]);
            let (pixels, canvas): (&[u32], _) = (bytemuck::cast_slice(&batch.pixels), &mut self.canvas.color[..]);
            for (covered, pixel) in queue.covered[4 * first..passed].iter().zip(pixels).filter(|_| writes) {
                canvas[sample::<u32, _>(&queue.offsets, *covered) as usize] = *pixel;
            }
        }
    }

    /// Weighs the three corners' varyings together.
    #[inline(always)]
    fn blend<const N: usize, S: Shader<N>>(
        &self,
        triangles: &[[u8; 4]; 4],
        order: [usize; 3],
        mut weights: [f32x4; 2],
        shader: &S,
    ) -> Fragments<N> {
        let vertices = &self.scratch.vertices;
        let corners =
            |from| [gather(from, triangles, 0), gather(from, triangles, order[1]), gather(from, triangles, order[2])];
        let mut fragments = Fragments::default();
        if S::IS_GENERAL && self.projection.has_perspective {
            // Nearer corners fill more of the screen than their share. Their depth is 1/w, which undoes that.
            let [a, b, c] = corners(&vertices.screen);
            let [b_share, c_share] = [weights[0] * b[2], weights[1] * c[2]];
            let per_total = f32x4::ONE / ((f32x4::ONE - weights[0] - weights[1]) * a[2] + b_share + c_share);
            weights = [b_share * per_total, c_share * per_total];
        }
        for (blended, from) in fragments.varyings.iter_mut().zip(&vertices.varyings) {
            let [a, b, c] = corners(from);
            for part in 0..4 {
                blended[part] = a[part] + (b[part] - a[part]) * weights[0] + (c[part] - a[part]) * weights[1];
            }
        }
        if S::IS_GENERAL && shader.is_textured() {
            // Over so few pixels, the ratio of the areas tells how far the texture is shrunk.
            let area =
                |x: [f32x4; 3], y: [f32x4; 3]| ((x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])).abs();
            let part = |from, part: usize| corners(from).map(|corner| corner[part]);
            let on_screen = area(part(&vertices.screen, 0), part(&vertices.screen, 1)) + 1e-6;
            let step = (area(part(&vertices.varyings[0], 3), part(&vertices.varyings[1], 3)) / on_screen).sqrt();
            fragments.uv_steps = [[step, f32x4::ZERO], [f32x4::ZERO, step]];
        }
        fragments
    }
}
