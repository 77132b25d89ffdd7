//! The grid of samples that a frame is drawn on: a colour and a depth for each.

use super::Pixel;
use crate::math::Rect;

/// Farther than anything that can be drawn.
pub const FARTHEST: f32 = f32::NEG_INFINITY;

const TILE_ROWS: usize = 8;

/// Rows run from the top down. A larger depth is nearer.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Both lists have [`Canvas::PADDING`] spare entries at the end.
    pub color: Vec<Pixel>,
    pub depth: Vec<f32>,
    background: Pixel,
    /// For each row of tiles, a bit for each tile that still holds the last frame.
    stale: Vec<u64>,
    stale_count: u32,
    /// A tile is 2 to this power samples wide.
    tile_shift: u32,
}

impl Canvas {
    /// Room for a group of four that starts at the last sample.
    pub const PADDING: usize = 4;

    pub fn reset(&mut self, width: u32, height: u32, background: Pixel) {
        self.reset_lazily(width, height, background);
        self.freshen(self.rect());
    }

    /// Leaves each tile to be cleared just before it is drawn on, by [`Canvas::freshen`]. A large canvas does not fit
    /// in the processor's cache, and this way a tile is fetched from memory once and not twice.
    pub fn reset_lazily(&mut self, width: u32, height: u32, background: Pixel) {
        let length = width as usize * height as usize;
        (self.width, self.height, self.background) = (width, height, background);
        self.color.resize(length + Self::PADDING, background);
        self.depth.resize(length + Self::PADDING, FARTHEST);
        self.tile_shift = width.div_ceil(64).next_power_of_two().ilog2().max(5);
        let across = width.div_ceil(1 << self.tile_shift).max(1);
        self.stale.clear();
        self.stale.resize((height as usize).div_ceil(TILE_ROWS), u64::MAX >> (64 - across));
        self.stale_count = across * self.stale.len() as u32;
    }

    pub fn has_stale_tiles(&self) -> bool {
        self.stale_count > 0
    }

    /// Clears whatever in `rect` still holds the last frame.
    pub fn freshen(&mut self, rect: Rect) {
        self.clear_tiles(rect, true);
    }

    /// For when nothing more will be drawn, and depths no longer matter.
    pub fn freshen_colors(&mut self) {
        self.clear_tiles(self.rect(), false);
    }

    fn clear_tiles(&mut self, rect: Rect, with_depth: bool) {
        if self.stale_count == 0 || rect.is_empty() {
            return;
        }
        let (width, height, shift) = (self.width as usize, self.height as usize, self.tile_shift);
        let wanted = (u64::MAX << (rect.left >> shift)) & (u64::MAX >> (63 - ((rect.right - 1) >> shift)));
        for tile_row in rect.top as usize / TILE_ROWS..(rect.bottom as usize).div_ceil(TILE_ROWS) {
            let mut tiles = self.stale[tile_row] & wanted;
            self.stale[tile_row] &= !wanted;
            while tiles != 0 {
                let first = tiles.trailing_zeros();
                let count = (tiles >> first).trailing_ones();
                tiles &= u64::MAX.unbounded_shl(first + count);
                self.stale_count -= count;
                let (left, right) = ((first << shift) as usize, width.min(((first + count) << shift) as usize));
                for row in tile_row * TILE_ROWS..height.min((tile_row + 1) * TILE_ROWS) {
                    self.color[row * width + left..row * width + right].fill(self.background);
                    if with_depth {
                        self.depth[row * width + left..row * width + right].fill(FARTHEST);
                    }
                }
            }
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    pub fn offset(&self, x: i32, y: i32) -> usize {
        y as usize * self.width as usize + x as usize
    }

    pub fn clear_depth(&mut self, rect: Rect) {
        let rect = rect.intersect(self.rect());
        for y in (rect.top..rect.bottom).filter(|_| !rect.is_empty()) {
            let (start, end) = (self.offset(rect.left, y), self.offset(rect.right, y));
            self.depth[start..end].fill(FARTHEST);
        }
    }
}
