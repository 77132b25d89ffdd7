//! Triangle set-up: what is worked out once for a triangle, so that each pixel needs only additions.
//!
//! Corners snap to a grid of sixteenths of a pixel. On that grid the edge functions are exact, so two triangles that
//! share an edge agree on every pixel along it: none is missed and none is drawn twice.

use super::tiny::{self, Bounds};
use crate::math::lanes::round;
use wide::f32x4;

pub const SUBPIXELS: f32 = 16.0;
/// Corners within this many pixels of the origin need no clipping, and leave enough bits to be exact.
pub const GUARD_BAND: f32 = 20_000.0;
/// Stands for the x of a corner that is outside the guard band or too near the eye.
pub const OUT_OF_BOUNDS: f32 = 1e6;

/// Four triangles.
#[derive(Clone, Copy)]
pub struct Setup {
    /// The snapped corners.
    pub x: [f32x4; 3],
    pub y: [f32x4; 3],
    /// The first and last column and row whose centres each can cover.
    pub left: f32x4,
    pub right: f32x4,
    pub top: f32x4,
    pub bottom: f32x4,
    /// Twice the area.
    pub area: f32x4,
    exact: [[f32x4; 4]; 3],
}

/// Depth across a triangle, measured from its first snapped corner.
#[derive(Clone, Copy)]
pub struct DepthPlane {
    pub origin: f32x4,
    pub across: f32x4,
    pub down: f32x4,
    pub low: f32x4,
    pub high: f32x4,
}

#[inline(always)]
fn extremes([a, b, c]: [f32x4; 3]) -> (f32x4, f32x4) {
    (a.fast_min(b).fast_min(c), a.fast_max(b).fast_max(c))
}

impl Setup {
    /// Each corner is its x, y and depth.
    #[inline(always)]
    pub fn new(corners: &[[f32x4; 4]; 3]) -> Self {
        // A float this large has no bits left for less than a sixteenth.
        const COARSE: f32 = 12_582_912.0 / SUBPIXELS;
        let snap = |corner: usize, axis: usize| (corners[corner][axis] + COARSE) - COARSE;
        let (x, y) = ([snap(0, 0), snap(1, 0), snap(2, 0)], [snap(0, 1), snap(1, 1), snap(2, 1)]);
        let ((x_low, x_high), (y_low, y_high)) = (extremes(x), extremes(y));
        // A centre exactly on the left or top counts, and one on the right or bottom does not.
        const NUDGE: f32 = 0.5 / SUBPIXELS;
        let (first, last) = (|low: f32x4| round(low - NUDGE), |high: f32x4| round(high - (1.0 + NUDGE)));
        let area = (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0]);
        Self {
            x,
            y,
            left: first(x_low),
            right: last(x_high),
            top: first(y_low),
            bottom: last(y_high),
            area,
            exact: *corners,
        }
    }

    /// Sorts the `wanted` triangles into those that need clipping, the tiny and the large. Most cover no pixel's
    /// centre, and are in none.
    #[inline(always)]
    pub fn classify(&self, wanted: f32x4, scissor: &Bounds) -> (f32x4, f32x4, f32x4) {
        let wild = self.right.simd_gt(2.0 * GUARD_BAND);
        let has_columns = self.left.fast_max(scissor.left).simd_le(self.right.fast_min(scissor.right));
        let has_rows = self.top.fast_max(scissor.top).simd_le(self.bottom.fast_min(scissor.bottom));
        let covers = wanted & has_columns & has_rows & !wild;
        let is_tiny = (self.right - self.left).fast_max(self.bottom - self.top).simd_lt(tiny::SIDE as f32);
        (wanted & wild, covers & is_tiny & self.area.simd_gt(f32x4::ZERO), covers & !is_tiny)
    }

    /// Taken from the corners before they snapped, so that faces in one plane agree on its depth.
    #[inline(always)]
    pub fn depth_plane(&self) -> DepthPlane {
        let [[x, y, z, _], b, c] = self.exact;
        let (ab, ac) = ([b[0] - x, b[1] - y, b[2] - z], [c[0] - x, c[1] - y, c[2] - z]);
        let per_area = f32x4::ONE / (ac[0] * ab[1] - ac[1] * ab[0]).fast_max(f32x4::splat(1e-6));
        let across = (ac[2] * ab[1] - ab[2] * ac[1]) * per_area;
        let down = (ab[2] * ac[0] - ac[2] * ab[0]) * per_area;
        let (low, high) = extremes([z, b[2], c[2]]);
        DepthPlane { origin: z + (across * (self.x[0] - x) + down * (self.y[0] - y)), across, down, low, high }
    }
}

impl DepthPlane {
    /// The part of the depth that is the same all along a row.
    #[inline(always)]
    pub fn row(&self, dy: f32x4) -> f32x4 {
        self.origin + self.down * dy
    }

    /// Snapping can bring in a pixel just outside a steep triangle, whose plane is far off there, hence the clamp.
    #[inline(always)]
    pub fn at(&self, row: f32x4, dx: f32x4) -> f32x4 {
        (row + self.across * dx).fast_max(self.low).fast_min(self.high)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Self {
        let of = |values: &f32x4| f32x4::splat(values.as_array()[lane % 4]);
        Self {
            origin: of(&self.origin),
            across: of(&self.across),
            down: of(&self.down),
            low: of(&self.low),
            high: of(&self.high),
        }
    }
}
