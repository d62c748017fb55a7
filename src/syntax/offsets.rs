//! Finds the bytes of a token. proc-macro2's own way costs a tenth of all parsing.

use std::cell::OnceCell;
use std::ops::Range;

use proc_macro2::LineColumn;

use super::skim::Skeleton;

pub(super) struct Offsets<'a> {
    /// What was given to the lexer.
    text: &'a str,
    skeleton: Option<&'a Skeleton>,
    /// The start of each line, and whether its columns are bytes.
    lines: OnceCell<Vec<(usize, bool)>>,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        Offsets { text, skeleton: None, lines: OnceCell::new() }
    }

    /// Gives offsets in the file for tokens of its skeleton.
    pub fn through(skeleton: &'a Skeleton) -> Self {
        Offsets { skeleton: Some(skeleton), ..Offsets::new(&skeleton.text) }
    }

    pub fn of(&self, token: proc_macro2::Span) -> Range<usize> {
        let lexed = self.lexed(token);
        let Some(skeleton) = self.skeleton else { return lexed };
        let start = skeleton.in_file(lexed.start);
        start..if lexed.is_empty() { start } else { skeleton.in_file(lexed.end - 1) + 1 }
    }

    fn lexed(&self, token: proc_macro2::Span) -> Range<usize> {
        let lines = self.lines.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1).chain([self.text.len()]);
            ends.scan(0, |start, end| Some((*start, self.text[std::mem::replace(start, end)..end].is_ascii())))
                .collect()
        });
        let offset = |place: LineColumn| {
            let (start, _) = lines.get(place.line.checked_sub(1)?).filter(|(_, is_ascii)| *is_ascii)?;
            Some(start + place.column)
        };
        offset(token.start()).zip(offset(token.end())).map_or_else(|| token.byte_range(), |(start, end)| start..end)
    }
}
