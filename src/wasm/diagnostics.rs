//! Diagnostics, with their spans turned into an editor's positions.

use super::Session;
use super::positions::Positions;
use crate::diagnostic::{self, Severity, Span};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    /// What to do about it.
    hint: String,
    /// From 1.
    line: u32,
    /// From 1.
    column: u32,
    /// An index into the script's string.
    from: u32,
    to: u32,
    fix: Option<Fix>,
    /// The loops and calls that led here, innermost first.
    trace: Vec<TraceStep>,
}

#[derive(Serialize, Tsify)]
pub struct Fix {
    title: String,
    from: u32,
    to: u32,
    replacement: String,
}

#[derive(Serialize, Tsify)]
pub struct TraceStep {
    message: String,
    line: u32,
}

fn placed(found: diagnostic::Diagnostic, positions: &Positions) -> Diagnostic {
    let diagnostic::Diagnostic { severity, span, message, hint, fix, trace } = found;
    let (line, column) = positions.line_and_column(span.start);
    let fix = fix.map(|diagnostic::Fix { title, span, replacement }| Fix {
        title,
        from: positions.utf16(span.start),
        to: positions.utf16(span.end),
        replacement,
    });
    let step =
        |diagnostic::TraceStep { span, message }| TraceStep { message, line: positions.line_and_column(span.start).0 };
    let trace = trace.into_iter().map(step).collect();
    let Span { start: from, end: to } = positions.units(span);
    Diagnostic { severity, message, hint, line, column, from, to, fix, trace }
}

impl Session {
    pub(super) fn placed_diagnostics(&self) -> Vec<Diagnostic> {
        self.engine.diagnostics().into_iter().map(|found| placed(found, &self.positions)).collect()
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl Session {
    /// Of the text, the timeline and every frame evaluated since `load`.
    pub fn diagnostics(&self) -> Result<Vec<tsify::Ts<Diagnostic>>, JsError> {
        super::convert::each_to_js(self.placed_diagnostics())
    }

    /// Runs a frame for its diagnostics, and draws nothing.
    pub fn evaluate(&mut self, frame: u32) {
        self.engine.scene(frame, &Default::default());
    }
}
