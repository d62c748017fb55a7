//! For the lints on calls that get no reply.

use indexmap::IndexSet;

use super::describe;
use crate::finding::{Finding, Label, Lint};
use crate::flow::{Analysis, Silence, SilenceKind, ToolId};
use crate::source::Span;

/// One place, and the tools whose calls it can leave unanswered.
pub struct Site<'a> {
    /// It stands for the rest.
    pub first: &'a Silence,
    pub tools: Vec<ToolId>,
}

pub fn sites(analysis: &Analysis, is_wanted: impl Fn(SilenceKind) -> bool) -> impl Iterator<Item = Site<'_>> {
    let wanted = analysis.silences.iter().filter(|silence| is_wanted(silence.kind));
    describe::grouped(wanted.map(|silence| (silence.span, silence))).into_values().map(|silences| {
        let tools: IndexSet<ToolId> = silences.iter().map(|silence| silence.tool).collect();
        Site { first: silences[0], tools: tools.into_iter().collect() }
    })
}

impl Site<'_> {
    pub fn finding(self, lint: &'static Lint, message: String, label: &str) -> Finding {
        let &Silence { unit, span, source, .. } = self.first;
        let source =
            source.filter(|&source| source != Span::default() && !span.contains(source) && !source.contains(span));
        Finding {
            way: source.map(|source| Label::new(source, describe::START)).into_iter().collect(),
            tools: self.tools,
            ..Finding::new(lint, unit, message, Label::new(span, label))
        }
    }
}
