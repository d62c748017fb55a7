//! Writes what was found, with one file per format.

mod annotation;
mod diagnostic;
mod excerpt;
mod fingerprint;
pub mod fixes;
mod fold;
pub mod github;
pub mod gitlab;
pub mod human;
pub mod job_summary;
pub mod json;
pub mod lint_list;
pub mod patch;
mod prose;
mod repository;
pub mod sarif;
pub mod short;
mod suggestion;
pub mod summary;
mod table;
pub mod tool_list;

use crate::finding::{Applicability, Suggestion};
use crate::fix::Bounds;
use crate::policy::{Scope, Verdict};
use crate::source::{FileId, Sources, Span, printable_line};
use crate::workspace::relative;

/// All that a format is written from.
pub struct Report<'a> {
    pub scope: &'a Scope<'a>,
    pub verdict: &'a Verdict,
    pub bounds: &'a Bounds,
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

    fn is_applied_by_fix(&self, suggestion: &Suggestion) -> bool {
        let mut paths = suggestion.edits.iter().map(|edit| &self.sources().file(edit.span.file).path);
        suggestion.applicability == Applicability::MachineApplicable
            && paths.all(|path| self.bounds.resolve(path).is_some())
    }

    /// `path:line:column`, safe to print.
    fn place(&self, span: Span) -> String {
        let start = self.sources().start(span);
        format!("{}:{}:{}", printable_line(&self.file_name(span.file)), start.line, start.column)
    }
}
