//! Turns outcomes into the replies that lints see: whose failure each is, and which place decides its channel.

use rustc_hash::FxHashSet;

use super::escape::{Homes, Refusals};
use super::eval::CodeUse;
use super::exposures::exposures;
use super::false_success::{Content, read_content};
use super::outcome::{Outcome, longer};
use super::survey::Survey;
use super::{Escape, Exposed, Extent, Occasion, Reply, ServerId, ToolId, UnitId, Wording, guesses, phrases, text};
use crate::protocol::{Channel, CodeRange, METHOD_NOT_FOUND};
use crate::source::{Name, Span};
use crate::value::{Alt, Blame, History, Origin, Shape, StepKind, Value};

/// Who is answered, and by which code.
pub(super) struct Audience<'a> {
    pub unit: UnitId,
    pub tool: Option<ToolId>,
    pub server: Option<ServerId>,
    pub is_routed: bool,
    pub occasion: Occasion,
    pub homes: &'a Homes,
    pub refusals: Option<Refusals<'a>>,
}

impl<'a> Audience<'a> {
    pub fn new(unit: UnitId, server: Option<ServerId>, occasion: Occasion, homes: &'a Homes) -> Self {
        Audience { unit, tool: None, server, is_routed: false, occasion, homes, refusals: None }
    }
}

impl Survey {
    pub fn add_replies(&mut self, outcomes: &[&Outcome], audience: &Audience) {
        let name = self.tool_name(audience).unwrap_or_default();
        let is_verdict = audience.tool.is_none() || guesses::probes(&name);
        // A tool that could not even get at its input has no verdict on it.
        let is_failure = |report: &Alt| {
            !guesses::judges_input(&name)
                || (report.history.cause == Some(Origin::Io) && phrases::announces_failure(&text::opening(report)))
        };
        let read = |outcome: &&Outcome| match outcome.channel {
            Channel::Success | Channel::IsError if !is_verdict => read_content(&self.evaluator.program, outcome),
            _ => Content::default(),
        };
        let contents: Vec<(&Outcome, Content)> = outcomes.iter().map(|outcome| (*outcome, read(outcome))).collect();
        let on = |channel| contents.iter().filter(move |(outcome, _)| outcome.channel == channel);
        // A report that may also be flagged went through a test that we cannot decide, which is there to flag it.
        let flagged: FxHashSet<Span> =
            on(Channel::IsError).flat_map(|(_, it)| it.reports.iter()).filter_map(|it| it.span()).collect();
        let succeeding: FxHashSet<Span> =
            on(Channel::Success).filter(|(_, it)| it.may_be_other).filter_map(|(it, _)| it.span).collect();
        for (outcome, content) in &contents {
            if outcome.channel == Channel::Success && audience.occasion != Occasion::UnknownTool {
                let reports = content
                    .reports
                    .filter(|report| is_failure(report) && report.span().is_none_or(|span| !flagged.contains(&span)));
                self.add_success(outcome, &reports, outcome.span.filter(|span| !succeeding.contains(span)), audience);
            } else {
                self.add_failure(outcome, audience, Extent::Whole, outcome.span);
            }
        }
    }

    fn add_success(&mut self, outcome: &Outcome, reports: &Value, made: Option<Span>, audience: &Audience) {
        for report in reports.iter() {
            // A helper elsewhere may make the successes of other tools.
            let made =
                made.filter(|&made| audience.homes.hold(made) || report.span().is_some_and(|span| made.contains(span)));
            let mut history = longer(report, &report.with_history(outcome.history.clone()));
            if let (None, Some(span)) = (report.history.first_span(), report.span()) {
                history =
                    history.after(&History { cause: history.cause, ..History::default() }.then(StepKind::Raised, span));
            }
            self.add_failure(
                &Outcome { text: report.clone().into(), history, ..outcome.clone() },
                audience,
                Extent::Whole,
                made,
            );
        }
        if reports.is_empty() && outcome.history.role.is_failure() {
            self.add_failure(outcome, audience, Extent::Part, None);
        }
    }

    fn add_failure(&mut self, outcome: &Outcome, audience: &Audience, extent: Extent, made: Option<Span>) {
        let history = &outcome.history;
        let is_expected = matches!(audience.occasion, Occasion::UnknownTool | Occasion::RefusedTool);
        let text = if outcome.is_conditional { of_failures(&outcome.text) } else { outcome.text.clone() };
        let wordings = text::wordings(&self.evaluator.program, &text);
        for code in outcome.codes.iter().filter(|code| CodeRange::of(code.number).is_unusual()) {
            let site = outcome.span.unwrap_or(code.written);
            let usage =
                CodeUse { number: code.number, written: code.written, site, message: text.clone(), is_sdk_error: true };
            self.add_code_use(audience.unit, &usage);
        }
        let blame = if is_expected { Blame::ToolName } else { blame(outcome, &wordings) };
        // The text that stands in for output which cannot be serialized is never sent in practice.
        let extent = if outcome.channel == Channel::Success && blame == Blame::Server { Extent::Part } else { extent };
        let mut exposures = exposures(&mut self.evaluator.program, [&text, &outcome.details]);
        let is_callers_query = self.tool_name(audience).is_some_and(|name| guesses::runs_callers_query(&name));
        // The rest of a success is what the caller asked for, paths and all.
        exposures.retain(|exposure| match exposure.kind {
            Exposed::DebugOfError => true,
            Exposed::DatabaseError => !is_callers_query,
            _ => extent == Extent::Whole,
        });
        let way = history.steps();
        let refusal = audience.refusals.as_ref().and_then(|refusals| refusals.place(&way, &wordings));
        self.facts.replies.push(Reply {
            unit: audience.unit,
            tool: audience.tool,
            server: audience.server,
            is_routed: audience.is_routed,
            made,
            occasion: audience.occasion,
            channel: outcome.channel,
            codes: outcome.codes.clone(),
            blame,
            cause: history.cause,
            escape: refusal.map_or_else(|| audience.homes.escape(&way, outcome.span), Escape::Tool),
            wordings,
            has_details: !outcome.details.is_empty(),
            exposures,
            extent,
            way,
        });
    }

    fn tool_name(&self, audience: &Audience) -> Option<Name> {
        self.tool(audience.tool?).name
    }
}

/// The parts of a text that stem from a failure.
fn of_failures(text: &Value) -> Value {
    text.flat_map(|alt| match &alt.shape {
        Shape::List(list) => of_failures(&Value::union(list.items.iter().cloned())),
        _ if alt.history.role.is_failure() => alt.clone().into(),
        _ => Value::Never,
    })
}

/// Where values do not tell the cause, the code or the message may.
pub(super) fn blame(outcome: &Outcome, wordings: &[Wording]) -> Blame {
    let is_refusal = !outcome.codes.is_empty() && outcome.codes.iter().all(|code| code.number == METHOD_NOT_FOUND);
    if is_refusal && outcome.history.cause.is_none() {
        return Blame::ToolName;
    }
    let by_wording =
        |wording: &Wording| phrases::cause_by_wording(&wording.outline()).map_or(Blame::Work, Origin::blame);
    match outcome.history.blame() {
        Blame::Work => wordings.iter().map(by_wording).max().unwrap_or(Blame::Work),
        by_value => by_value,
    }
}
