//! Gathers diagnostics from statements that may run many times, in many frames.

use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub missing_files: Vec<super::MissingFile>,
    /// The script uses something that this build leaves out.
    pub needs_full: bool,
}

impl Report {
    pub fn has(&self, span: Span, severity: Severity) -> bool {
        self.diagnostics.iter().any(|known| known.span == span && known.severity == severity)
    }

    /// Only the first message about a place is kept. An error is kept even when there is no room for warnings.
    /// Ask before looking for a suggestion, which reads every name in the script.
    pub fn would_keep(&self, span: Span, severity: Severity) -> bool {
        let room = if severity == Severity::Error { limits::DIAGNOSTICS } else { limits::DIAGNOSTICS / 2 };
        self.diagnostics.len() < room && !self.has(span, severity)
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if self.would_keep(diagnostic.span, diagnostic.severity) {
            self.diagnostics.push(diagnostic);
        }
    }
}
