//! Fits new lines into a file: its indentation and its line ends.

use std::ops::Range;
use std::sync::Arc;

use crate::finding::Edit;
use crate::source::{BOM, FileId, Sources, Span};
use crate::syntax::scan::{TokenKind, tokens};

/// rustfmt's default.
pub const MAX_WIDTH: usize = 100;
pub const INDENT: &str = "    ";

#[derive(Clone)]
pub struct Page {
    file: FileId,
    pub text: Arc<str>,
}

impl Page {
    pub fn of(sources: &Sources, span: Span) -> Self {
        Page { file: span.file, text: sources.file(span.file).text.clone() }
    }

    pub fn at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn line_start(&self, offset: usize) -> usize {
        let top = if self.text.starts_with(BOM) { BOM.len() } else { 0 };
        self.text[..offset].rfind('\n').map_or(top, |end| end + 1)
    }

    /// The blanks at the start of the line that holds `offset`.
    pub fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// `lines` are indented by [`INDENT`]s; each gets a line break and `indent` before it.
    pub fn below(&self, indent: &str, lines: &str) -> String {
        let place = |line: &str| {
            let code = line.trim_start_matches(' ');
            let depth = (line.len() - code.len()) / INDENT.len();
            if code.is_empty() {
                self.line_end().to_owned()
            } else {
                format!("{}{indent}{}{code}", self.line_end(), self.step().repeat(depth))
            }
        };
        lines.split('\n').map(place).collect()
    }

    /// One level of indentation.
    pub fn step(&self) -> &'static str {
        if self.text.contains("\n\t") && !self.text.contains("\n    ") { "\t" } else { INDENT }
    }

    pub fn line_end(&self) -> &'static str {
        if self.text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" }
    }

    /// The code, with each line after the first a level deeper. The lines of a string stay as they are.
    pub fn deepened(&self, code: &str) -> String {
        let literals: Vec<_> =
            tokens(code).filter(|token| token.kind == TokenKind::Literal).map(|token| token.range()).collect();
        let mut deeper = String::new();
        for line in code.split_inclusive('\n') {
            let start = line.as_ptr().addr() - code.as_ptr().addr();
            let is_code =
                start > 0 && !line.trim().is_empty() && !literals.iter().any(|it| it.start < start && start < it.end);
            deeper.extend([if is_code { self.step() } else { "" }, line]);
        }
        deeper
    }

    pub fn edit(&self, range: Range<usize>, text: impl Into<String>) -> Edit {
        Edit::new(Span::new(self.file, range), text)
    }

    /// Removes `span`, and its line if nothing else is on it.
    pub fn remove(&self, span: Span) -> Edit {
        let (start, end) = (self.line_start(span.lo as usize), span.hi as usize);
        let rest = self.text[end..].split_inclusive('\n').next().unwrap_or_default();
        match self.text[start..span.lo as usize].trim().is_empty() && rest.trim().is_empty() {
            true => self.edit(start..end + rest.len(), ""),
            false => self.edit(span.lo as usize..end + rest.len() - rest.trim_start_matches(' ').len(), ""),
        }
    }
}
