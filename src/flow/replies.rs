//! Turns outcomes into the replies that lints see: whose failure each is, and which place decides its channel.

use super::eval::CodeUse;
use super::outcome::Outcome;
use super::survey::Survey;
use super::{Escape, Occasion, Reply, ToolId, UnitId, Wording, guesses, text};
use crate::protocol::{Channel, CodeRange, METHOD_NOT_FOUND};
use crate::source::Span;
use crate::value::{Blame, Origin, Shape, Step, StepKind, Value};

/// Who is answered, and by which code.
pub(super) struct Audience<'a> {
    pub unit: UnitId,
    pub tool: Option<ToolId>,
    pub occasion: Occasion,
    /// The code that is the tool's alone, the likeliest place for a fix first.
    pub homes: &'a [Span],
}

impl Survey {
    pub fn add_reply(&mut self, outcome: &Outcome, audience: &Audience) {
        let history = &outcome.history;
        let is_expected = audience.occasion == Occasion::UnknownTool;
        if outcome.channel == Channel::Success && !history.role.is_failure() && !is_expected {
            return;
        }
        let text = if outcome.is_conditional { of_failures(&outcome.text) } else { outcome.text.clone() };
        let wordings = text::wordings(&self.evaluator.program, &text);
        for code in outcome.codes.iter().filter(|code| CodeRange::of(code.number).is_unusual()) {
            let site = outcome.span.unwrap_or(code.written);
            let usage =
                CodeUse { number: code.number, written: code.written, site, message: text.clone(), is_sdk_error: true };
            self.add_code_use(audience.unit, &usage);
        }
        let way = history.steps();
        self.facts.replies.push(Reply {
            unit: audience.unit,
            tool: audience.tool,
            occasion: audience.occasion,
            channel: outcome.channel,
            codes: outcome.codes.clone(),
            blame: if is_expected { Blame::ToolName } else { blame(outcome, &wordings) },
            cause: history.cause,
            wordings,
            has_details: !outcome.details.is_empty(),
            exposures: text::exposures([&text, &outcome.details]),
            escape: escape(&way, audience.homes, outcome.span),
            way,
        });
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
fn blame(outcome: &Outcome, wordings: &[Wording]) -> Blame {
    let is_refusal = !outcome.codes.is_empty() && outcome.codes.iter().all(|code| code.number == METHOD_NOT_FOUND);
    if is_refusal && outcome.history.cause.is_none() {
        return Blame::ToolName;
    }
    let by_value = outcome.history.blame();
    let by_wording = wordings
        .iter()
        .map(|wording| guesses::cause_by_wording(&wording.outline()).map_or(Blame::Work, Origin::blame))
        .max();
    match by_wording {
        Some(blame) if by_value == Blame::Work => blame,
        _ => by_value,
    }
}

fn escape(way: &[Step], homes: &[Span], made: Option<Span>) -> Escape {
    let position = |kind| way.iter().position(|step| step.kind == kind);
    let dispatched = position(StepKind::Dispatched).unwrap_or(way.len());
    // What fails before a tool is chosen, outside its code, is converted like the rest.
    let is_common =
        dispatched == way.len() && !way.iter().any(|step| homes.iter().any(|home| home.contains(step.span)));
    let start = if is_common { 0 } else { dispatched };
    if let Some(converted) = position(StepKind::Converted).filter(|&converted| converted > start) {
        let taken = way[start..converted].iter().rfind(|step| step.kind == StepKind::Handled);
        return Escape::Conversion(taken.unwrap_or(&way[converted]).span);
    }
    let inside = &way[..dispatched];
    let last_in = |(index, home): (usize, &Span)| {
        // A function that the failure enters from the arm is only a mapper.
        let is_in_arm = |step: &Step| index + 1 < homes.len() && homes[homes.len() - 1].contains(step.span);
        let before_arm = &inside[..inside.iter().position(is_in_arm).unwrap_or(inside.len())];
        let mut steps = before_arm.iter().filter(|step| home.contains(step.span));
        steps.clone().rfind(|step| step.kind.is_exit()).or(steps.next_back()).map(|step| step.span)
    };
    let elsewhere = inside.iter().rfind(|step| step.kind.is_exit()).or(way.last()).map(|step| step.span);
    Escape::Tool(
        homes
            .iter()
            .enumerate()
            .find_map(last_in)
            .or(elsewhere)
            .or(made)
            .or(homes.first().copied())
            .unwrap_or_default(),
    )
}
