//! The grid of samples that a frame is drawn on: a colour and a depth for each.

use super::Pixel;
use crate::math::Rect;

/// Farther than anything that can be drawn.
pub const FARTHEST: f32 = f32::NEG_INFINITY;

/// Rows run from the top down. A larger depth is nearer.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Both lists have [`Canvas::PADDING`] spare entries at the end.
    pub color: Vec<Pixel>,
    pub depth: Vec<f32>,
}

impl Canvas {
    /// Room for a group of four that starts at the last sample.
    pub const PADDING: usize = 4;

    pub fn reset(&mut self, width: u32, height: u32, background: Pixel) {
        let length = width as usize * height as usize + Self::PADDING;
        (self.width, self.height) = (width, height);
        self.color.clear();
        self.color.resize(length, background);
        self.depth.clear();
        self.depth.resize(length, FARTHEST);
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
