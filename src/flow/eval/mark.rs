//! Marks: the reason for which a branch is taken, put on what comes out of it.

use crate::source::Span;
use crate::value::{Alt, History, Interest, Origin, Role, Shape, StepKind, Tag, Value};

/// Why a branch is taken, which is then the cause of what comes out of it.
#[derive(Clone, Default)]
pub(super) struct Mark {
    pub failure: Option<History>,
    /// An option was empty.
    pub is_absence: bool,
    /// The tool's name chose it.
    pub is_dispatch: bool,
    /// No tool has the requested name.
    pub is_refusal: bool,
}

impl Mark {
    /// The mark of a branch that is taken for `value`, if that is nothing but failures.
    pub fn of(value: &Value, span: Span) -> Mark {
        let mut failures = Vec::new();
        let is_failure = value.iter().all(|alt| gather_failures(alt, &mut failures));
        let failure = History::representative(failures.iter())
            .filter(|history| is_failure && (history.cause.is_some() || history.role.is_failure()));
        Mark {
            failure: failure.map(|history| {
                History { cause: history.cause.or(Some(Origin::Own)), ..history }.then(StepKind::Handled, span)
            }),
            is_absence: value.iter().all(|alt| alt.tag() == Some(Tag::None)),
            ..Mark::default()
        }
    }

    pub fn caused_by(origin: Origin) -> Mark {
        Mark { failure: Some(History { cause: Some(origin), ..History::default() }), ..Mark::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.failure.is_none() && !self.is_absence && !self.is_dispatch
    }

    pub fn and(self, other: Mark) -> Mark {
        Mark {
            failure: self.failure.or(other.failure),
            is_absence: self.is_absence || other.is_absence,
            is_dispatch: self.is_dispatch || other.is_dispatch,
            is_refusal: self.is_refusal || other.is_refusal,
        }
    }

    pub fn either(self, other: Mark) -> Mark {
        let failure = self.failure.zip(other.failure).map(|(a, b)| if a.blame() >= b.blame() { a } else { b });
        Mark {
            failure,
            is_absence: self.is_absence && other.is_absence,
            is_dispatch: self.is_dispatch || other.is_dispatch,
            is_refusal: self.is_refusal || other.is_refusal,
        }
    }

    pub fn apply(&self, value: &Value, extent: Span) -> Value {
        value.retraced(&|alt| {
            let is_outcome = alt.interest >= Interest::Outcome;
            let can_report = is_outcome
                || matches!(alt.shape, Shape::Text(_))
                || matches!(alt.tag(), Some(Tag::Json | Tag::Variant(..) | Tag::None));
            if alt.history.is_dispatched() || !can_report {
                return None;
            }
            let caused = self
                .failure
                .as_ref()
                .filter(|_| alt.history.cause.is_none())
                .map(|failure| alt.history.caused_by(failure));
            match self.is_dispatch && alt.tag() != Some(Tag::None) {
                true => Some(caused.as_ref().unwrap_or(&alt.history).then(StepKind::Dispatched, extent)),
                false => caused,
            }
        })
    }

    /// A bare literal that stands in for something absent is a default, not a message of its own.
    pub fn apply_to_default(&self, value: &Value) -> Value {
        if self.is_absence { as_default(value) } else { value.clone() }
    }
}

pub(super) fn as_default(value: &Value) -> Value {
    value.map(|alt| match alt.as_literal() {
        Some(_) if !alt.history.role.is_failure() => {
            alt.with_history(History { role: Role::Fallback, ..History::default() })
        }
        _ => alt.clone(),
    })
}

/// Returns whether `alt` is a failure.
fn gather_failures(alt: &Alt, into: &mut Vec<Alt>) -> bool {
    match alt.record() {
        Some(record) if record.tag.is_wrapper() => {
            let mut parts = record.fields.iter().map(|(_, part)| part);
            parts.any(|part| record.tag == Tag::Err || part.iter().all(|alt| gather_failures(alt, into)))
                && (record.tag != Tag::Err
                    || record.fields.iter().all(|(_, part)| {
                        into.extend_from_slice(part);
                        true
                    }))
        }
        _ if alt.tag() == Some(Tag::None) || alt.history.role == Role::Error => {
            into.push(alt.clone());
            true
        }
        _ => false,
    }
}
