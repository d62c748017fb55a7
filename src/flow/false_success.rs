//! Finds the content of a successful result that, as a whole, reports a failure.

use super::outcome::{Outcome, longer};
use super::text::opening;
use super::{guesses, phrases, wire};
use crate::program::Program;
use crate::protocol::Channel;
use crate::value::{Alt, History, Piece, Role, Shape, StepKind, Tag, Value};

/// An object with more is a report, of which a text or an error is one line.
const FEW_KEYS: usize = 4;
/// An error that is shown later than this is a detail of the text.
const OPENING_PIECES: usize = 6;

#[derive(Default)]
pub(super) struct Content {
    /// Each text or object that it may be and that says the tool failed.
    pub reports: Value,
    pub may_be_other: bool,
}

pub(super) fn read_content(program: &Program, outcome: &Outcome) -> Content {
    read(program, &outcome.text, outcome.channel == Channel::IsError || is_after_failure(&outcome.history))
}

/// `answers_failure` tells that it was written because something had failed.
fn read(program: &Program, content: &Value, answers_failure: bool) -> Content {
    let mut may_be_other = content.is_empty();
    let reports = content.flat_map(|alt| {
        let answers_failure = answers_failure || is_after_failure(&alt.history);
        let inner = match &alt.shape {
            Shape::List(list) if list.is_exact => list.items.first().cloned().unwrap_or_default(),
            Shape::Text(pieces) if let [Piece::Shown(inner, _) | Piece::Serialized(inner)] = &pieces[..] => {
                inner.clone()
            }
            Shape::Text(pieces) if is_failure_text(alt, pieces, answers_failure) => return alt.clone().into(),
            Shape::Record(_) if alt.history.role == Role::Error || is_failure_object(program, alt) => {
                return alt.clone().into();
            }
            Shape::Record(_) if let Some(data) = wire::get(&wire::entries(program, alt), "data") => data.clone(),
            Shape::Record(record) => match (wire::get(&wire::entries(program, alt), "text"), &record.fields[..]) {
                (Some(text), fields) if fields.len() <= FEW_KEYS => text.clone(),
                (_, [(name, only)]) if guesses::is_payload_field(name) && record.tag != Tag::Err => only.clone(),
                _ => Value::Never,
            },
            Shape::Unknown(_) if alt.history.role == Role::Error => return alt.clone().into(),
            _ => Value::Never,
        };
        let inner = read(program, &inner, answers_failure);
        may_be_other |= inner.may_be_other;
        // What only wraps a report has taken the later steps.
        inner.reports.map(|report| report.with_history(longer(report, alt)))
    });
    Content { reports, may_be_other }
}

fn is_after_failure(history: &History) -> bool {
    history.role == Role::Plain
        && history.cause.is_some()
        && history.steps().first().is_some_and(|step| step.kind == StepKind::Raised)
}

fn is_failure_text(text: &Alt, pieces: &[Piece], answers_failure: bool) -> bool {
    let shows_error = |piece: &Piece| match piece {
        Piece::Shown(value, _) | Piece::Debug(value, _) => value.iter().all(|alt| alt.history.role.is_failure()),
        _ => false,
    };
    match pieces {
        [only @ Piece::Debug(..)] => shows_error(only),
        _ => {
            let opening = opening(text);
            phrases::announces_failure(&opening)
                || ((answers_failure || pieces.iter().take(OPENING_PIECES).any(shows_error))
                    && phrases::tells_of_failure(&opening))
        }
    }
}

fn is_failure_object(program: &Program, object: &Alt) -> bool {
    let entries = wire::entries(program, object);
    let always = |key: &str, test: &dyn Fn(&Alt) -> bool| {
        let is_given = |alt: &Alt| alt.payload(Tag::Some).map_or_else(|| test(alt), |inner| inner.iter().all(test));
        wire::get(&entries, key).is_some_and(|value| value.iter().all(is_given))
    };
    let is = |keys: &[&str], truth: bool| {
        keys.iter().any(|key| always(key, &|alt| matches!(alt.shape, Shape::Bool(known) if known == truth)))
    };
    let is_message = |alt: &Alt| {
        matches!(alt.shape, Shape::Text(_)) || alt.tag() == Some(Tag::Json) || alt.history.role.is_failure()
    };
    let is_verdict = entries.iter().any(|(key, _)| guesses::is_verdict_key(key));
    let is_mostly_error = entries.iter().filter(|(_, value)| !wire::present(value).is_empty()).count() <= FEW_KEYS;
    let has_status = wire::get(&entries, "status").is_some();
    // Without a failure behind it, "failed" is the state of a job that the tool only looks up.
    let has_cause = object.history.cause.is_some() || object.history.role.is_failure();
    let is_error_status = always("status", &|alt| {
        alt.as_literal().is_some_and(|(text, _)| text == "error" || (text == "failed" && has_cause))
    });
    is(&["isError", "is_error"], true)
        || (!is_verdict
            && !is(&["success", "ok"], true)
            && (is(&["success", "ok"], false)
                || is_error_status
                || (is_mostly_error && !has_status && always("error", &is_message))))
}
