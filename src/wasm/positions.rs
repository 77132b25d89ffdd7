//! The core counts UTF-8 bytes. Editors count UTF-16 units, and people count lines.

use crate::diagnostic::Span;

#[derive(Default)]
pub struct Positions {
    /// After each character outside ASCII: its end in bytes, and how far the bytes are then ahead of the units.
    surplus: Vec<(u32, u32)>,
    /// In bytes, for every line but the first.
    line_starts: Vec<u32>,
}

impl Positions {
    pub fn of(source: &str) -> Self {
        let mut positions = Self::default();
        let mut ahead = 0;
        for (at, character) in source.char_indices() {
            let end = (at + character.len_utf8()) as u32;
            if !character.is_ascii() {
                ahead += (character.len_utf8() - character.len_utf16()) as u32;
                positions.surplus.push((end, ahead));
            } else if character == '\n' || (character == '\r' && !source[end as usize..].starts_with('\n')) {
                positions.line_starts.push(end);
            }
        }
        positions
    }

    pub fn utf16(&self, byte: u32) -> u32 {
        let before = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= byte)];
        byte - before.last().map_or(0, |&(_, ahead)| ahead)
    }

    pub fn units(&self, span: Span) -> Span {
        Span { start: self.utf16(span.start), end: self.utf16(span.end) }
    }

    #[cfg(feature = "full")]
    pub fn byte(&self, unit: u32) -> u32 {
        let before = &self.surplus[..self.surplus.partition_point(|&(end, ahead)| end - ahead <= unit)];
        unit.saturating_add(before.last().map_or(0, |&(_, ahead)| ahead))
    }

    /// Both count from 1.
    pub fn line_and_column(&self, byte: u32) -> (u32, u32) {
        let before = &self.line_starts[..self.line_starts.partition_point(|&start| start <= byte)];
        let start = before.last().copied().unwrap_or(0);
        (before.len() as u32 + 1, self.utf16(byte) - self.utf16(start) + 1)
    }
}
