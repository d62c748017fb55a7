use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::BOM;

pub struct SourceFile {
    pub path: PathBuf,
    pub text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A line and column, both from 1. Columns count Unicode scalars, as rustc's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceFile {
    pub(super) fn new(path: PathBuf, text: Arc<str>) -> Self {
        SourceFile { path, text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with(BOM) { BOM.len() } else { 0 };
            let rest = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            std::iter::once(first).chain(rest).collect()
        })
    }

    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).max(1)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_number(offset);
        let before = self.text.get(self.line_starts()[line - 1]..offset).unwrap_or_default();
        Position { line, column: before.chars().count() + 1 }
    }

    /// The bytes of a line, with its line end. Empty past the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |index| self.line_starts().get(index).copied().unwrap_or(self.text.len());
        start_of(line - 1)..start_of(line)
    }

    pub fn line_text(&self, line: usize) -> &str {
        self.text[self.line_range(line)].trim_end_matches(['\n', '\r'])
    }
}
