//! Writes what was found, with one file per format.

mod annotation;
mod diagnostic;
mod excerpt;
mod fingerprint;
mod fold;
pub mod github;
pub mod gitlab;
pub mod human;
pub mod job_summary;
pub mod json;
pub mod lint_list;
mod prose;
mod repository;
pub mod sarif;
pub mod short;
pub mod summary;
mod table;
pub mod tool_list;

use crate::policy::{Scope, Verdict};
use crate::source::{FileId, Sources, Span, printable_line};
use crate::workspace::relative;

/// All that a format is written from.
pub struct Report<'a> {
    pub scope: &'a Scope<'a>,
    pub verdict: &'a Verdict,
    pub detail: Detail,
}

/// How much of a long report people are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Folded,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    Plain,
    Ansi,
}

impl Report<'_> {
    fn sources(&self) -> &Sources {
        &self.scope.analysis.sources
    }

    fn file_name(&self, file: FileId) -> String {
        relative(&self.sources().file(file).path, &self.scope.workspace.base)
    }

    /// `path:line:column`, safe to print.
    fn place(&self, span: Span) -> String {
        let start = self.sources().start(span);
        format!("{}:{}:{}", printable_line(&self.file_name(span.file)), start.line, start.column)
    }
}
