//! Keeps ray tracing within bounds. Mirrors, glass and lights multiply one another, so no count of shapes can.
//!
//! Workers share a picture out by rows, and none knows what the others have spent. So each row has an allowance of
//! its own, and a frame is refused if any row goes past it, however the rows were shared out.

use crate::limits;
use crate::scene::Scene;
use std::cell::Cell;

/// For one row of pixels. A step is about what it costs to test four rays against a box.
const ROW_STEPS: u64 = limits::DRAWING as u64 / 100;

pub struct Allowance {
    /// For a row of squares, which is two samples high.
    steps: usize,
    left: Cell<usize>,
}

impl Allowance {
    pub fn new(scene: &Scene) -> Self {
        // Layers that lie across the same rows share them.
        let steps =
            2 * ROW_STEPS / u64::from(scene.antialias) / u64::from(scene.traced_rows.div_ceil(scene.height).max(1));
        Self { steps: steps as usize, left: Cell::new(steps as usize) }
    }

    pub fn start_row(&self) {
        self.left.set(self.steps);
    }

    #[inline(always)]
    pub fn spend(&self, steps: usize) {
        self.left.set(self.left.get().saturating_sub(steps));
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }
}
