//! Turns outcomes into the replies that lints see: whose failure each is, and which place decides its channel.

use super::escape::Homes;
use super::eval::CodeUse;
use super::outcome::Outcome;
use super::survey::Survey;
use super::{Occasion, Reply, ToolId, UnitId, Wording, guesses, text};
use crate::protocol::{Channel, CodeRange, METHOD_NOT_FOUND};
use crate::value::{Blame, Origin, Shape, Value};

/// Who is answered, and by which code.
pub(super) struct Audience<'a> {
    pub unit: UnitId,
    pub tool: Option<ToolId>,
    pub occasion: Occasion,
    pub homes: &'a Homes,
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
            escape: audience.homes.escape(&way, outcome.span),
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
