//! The ways in which a call of a tool gets no reply: a panic, or an `Err` that leaves the request loop.

use super::eval::{Effect, Panic, Run};
use super::survey::Survey;
use super::{Silence, SilenceKind, ToolId, guesses};
use crate::sdk::{InUse, Panics};
use crate::source::Span;
use crate::value::{Alt, Blame, Step, StepKind, Tag, Value};

impl Survey {
    /// `around` are the effects of the code that calls the tool, which may catch its panics.
    pub fn add_panics<'e>(&mut self, tool: ToolId, panics: impl Iterator<Item = &'e Panic>, around: [&[Effect]; 2]) {
        let unit = self.tool(tool).unit;
        let silence = |panic: &Panic| {
            let kind = SilenceKind::Panic(panic.kind, panic.origin?);
            Some(Silence { unit, tool, kind, span: panic.span, source: panic.source })
        };
        let found: Vec<Silence> = panics.filter_map(silence).collect();
        let is_caught_by_sdk = |sdk: InUse| match sdk.sdk.panics {
            Panics::Escape => false,
            Panics::CaughtSince(first) => first <= sdk.release(),
            Panics::CaughtAfter(methods) => {
                let crates = self.dependents(unit);
                methods.iter().any(|&method| self.evaluator.program.count_mentions(&crates, method.into()) > 0)
            }
        };
        let is_caught = around.into_iter().flatten().any(|effect| matches!(effect, Effect::CatchesPanics));
        if !found.is_empty() && !is_caught && !self.tool(tool).sdk.clone().is_some_and(is_caught_by_sdk) {
            self.facts.silences.extend(found);
        }
    }

    pub fn add_loop_exits(&mut self, tool: ToolId, run: &Run) {
        let unit = self.tool(tool).unit;
        let writes: Vec<Span> =
            run.effects.iter().filter_map(|it| if let Effect::Wrote(span) = it { Some(*span) } else { None }).collect();
        let sources = &self.evaluator.program.sources;
        let is_tools_failure = |error: &Alt| {
            let history = &error.history;
            history.is_dispatched()
                && history.blame() == Blame::Work
                && !writes.is_empty()
                && history
                    .first_span()
                    .is_none_or(|source| !writes.contains(&source) && !guesses::ends_line(sources.text(source)))
        };
        for (error, exit) in loop_exits(&run.value).filter(|(error, _)| is_tools_failure(error)) {
            let source = error.history.first_span().filter(|&source| !exit.span.contains(source));
            self.facts.silences.push(Silence { unit, tool, kind: SilenceKind::EndsServer, span: exit.span, source });
        }
    }
}

pub(super) fn panics(effects: &[Effect]) -> impl Iterator<Item = &Panic> {
    effects.iter().filter_map(|effect| if let Effect::Panic(panic) = effect { Some(panic) } else { None })
}

pub(super) fn leaves_loop(value: &Value) -> bool {
    loop_exits(value).next().is_some()
}

/// The errors that leave a function from inside a loop, each with the place where it does.
fn loop_exits(value: &Value) -> impl Iterator<Item = (&Alt, Step)> {
    value.iter().filter_map(|alt| alt.payload(Tag::Err)).flat_map(|errors| errors.iter()).filter_map(|error| {
        let exit = error.history.steps().into_iter().rfind(|step| step.kind.is_exit())?;
        (exit.kind == StepKind::LoopExit).then_some((error, exit))
    })
}
