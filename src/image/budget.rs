//! Keeps the drawing of a frame within [`limits::DRAWING`]. How much a shape covers is known only as it is drawn.
//!
//! A step is about what one sample of one flat triangle costs. Steps are counted and never timed, so a frame that
//! goes past the limit stops at the same place on every machine.

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Budget {
    spent: u64,
    /// The statement being drawn, or the one that went past the limit.
    culprit: Span,
}

impl Budget {
    /// Whether a statement's shape may be drawn.
    #[inline(always)]
    pub fn start(&mut self, statement: Span) -> bool {
        if !self.is_spent() {
            self.culprit = statement;
        }
        self.spend(100)
    }

    /// Whether that many more steps may be taken.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> bool {
        self.spent += steps as u64;
        !self.is_spent()
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent > limits::DRAWING as u64
    }

    pub fn refusal(&self) -> Option<Diagnostic> {
        let hint = "draw fewer or smaller shapes, or use fewer lights or a lower `antialias`";
        self.is_spent()
            .then(|| Diagnostic::past_limit(self.culprit, limits::DRAWING, "steps of drawing in a frame", hint))
    }
}
