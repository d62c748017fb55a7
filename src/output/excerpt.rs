//! The source lines of one diagnostic, made safe to print and cut to a readable width, as files for the renderer.

use std::collections::BTreeMap;
use std::ops::Range;

use codespan_reporting::files::{Error, Files};
use indexmap::IndexMap;

use super::Report;
use crate::source::{FileId, Position, SourceFile, Span, printable, printable_line};

const MAX_COLUMNS: usize = 240;
const COLUMNS_BEFORE_LABEL: usize = 60;

pub(super) struct Excerpts(IndexMap<FileId, Excerpt>);

struct Excerpt {
    name: String,
    text: String,
    /// By line number.
    lines: BTreeMap<usize, Line>,
}

struct Line {
    /// Its bytes in the excerpt, with the line end.
    range: Range<usize>,
    /// How many columns were cut from its start.
    skipped: usize,
}

impl Excerpts {
    /// Each span lies on one line. A line that is too long is cut around the first of its spans.
    pub fn new(report: &Report, spans: impl Iterator<Item = Span>) -> Self {
        let mut focus: IndexMap<FileId, BTreeMap<usize, usize>> = IndexMap::new();
        for span in spans {
            let Position { line, column } = report.sources().start(span);
            focus.entry(span.file).or_default().entry(line).or_insert(column);
        }
        let excerpt = |(file, lines)| (file, Excerpt::new(&report.file_name(file), report.sources().file(file), lines));
        Excerpts(focus.into_iter().map(excerpt).collect())
    }

    /// Where one of the spans lies in its file's excerpt.
    pub fn range(&self, report: &Report, span: Span) -> Range<usize> {
        let excerpt = &self.0[&span.file];
        let start = report.sources().start(span);
        let end = Position { column: start.column + report.sources().text(span).chars().count(), ..start };
        excerpt.offset(start)..excerpt.offset(end)
    }

    fn get(&self, file: FileId) -> Result<&Excerpt, Error> {
        self.0.get(&file).ok_or(Error::FileMissing)
    }

    fn line(&self, file: FileId, index: usize) -> Result<&Line, Error> {
        self.get(file)?.lines.get(&(index + 1)).ok_or(Error::FileMissing)
    }
}

impl Excerpt {
    /// `focus` maps each labelled line to the column that must stay in view.
    fn new(name: &str, file: &SourceFile, mut focus: BTreeMap<usize, usize>) -> Self {
        // The renderer shows a single line between two labelled ones, rather than a gap.
        let between: Vec<_> = focus.keys().filter(|&line| focus.contains_key(&(line + 2))).map(|it| it + 1).collect();
        for line in between {
            focus.entry(line).or_insert(1);
        }
        let mut text = String::new();
        let mut lines = BTreeMap::new();
        for (number, column) in focus {
            let (shown, skipped) = clip(file.line_text(number), column);
            let start = text.len();
            // This keeps the number of characters, so columns stay true.
            text.push_str(&printable(&shown));
            text.push('\n');
            lines.insert(number, Line { range: start..text.len(), skipped });
        }
        Excerpt { name: printable_line(name), text, lines }
    }

    fn offset(&self, position: Position) -> usize {
        let Line { range, skipped } = &self.lines[&position.line];
        let column = (position.column - 1).saturating_sub(*skipped);
        self.text[range.clone()].char_indices().nth(column).map_or(range.end - 1, |(at, _)| range.start + at)
    }
}

/// The part of `line` around `column`, and the number of columns before it.
pub(super) fn clip(line: &str, column: usize) -> (String, usize) {
    let length = line.chars().count();
    if length <= MAX_COLUMNS {
        return (line.to_owned(), 0);
    }
    let skipped = column.saturating_sub(COLUMNS_BEFORE_LABEL);
    let last = skipped + MAX_COLUMNS - 1;
    let is_cut = |at| (at == skipped && at > 0) || (at == last && at + 1 < length);
    let window = line.chars().enumerate().skip(skipped).take(MAX_COLUMNS);
    (window.map(|(at, c)| if is_cut(at) { '…' } else { c }).collect(), skipped)
}

impl<'a> Files<'a> for Excerpts {
    type FileId = FileId;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: FileId) -> Result<&'a str, Error> {
        Ok(&self.get(file)?.name)
    }

    fn source(&'a self, file: FileId) -> Result<&'a str, Error> {
        Ok(&self.get(file)?.text)
    }

    fn line_index(&'a self, file: FileId, offset: usize) -> Result<usize, Error> {
        let found = self.get(file)?.lines.iter().find(|(_, line)| line.range.contains(&offset));
        found.map(|(number, _)| number - 1).ok_or(Error::FileMissing)
    }

    fn column_number(&'a self, file: FileId, index: usize, offset: usize) -> Result<usize, Error> {
        let line = self.line(file, index)?;
        Ok(line.skipped + self.get(file)?.text[line.range.start..offset].chars().count() + 1)
    }

    fn line_range(&'a self, file: FileId, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.line(file, index)?.range.clone())
    }
}
