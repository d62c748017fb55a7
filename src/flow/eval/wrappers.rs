//! `Option` and `Result`, and their combinators.

use super::Evaluator;
use super::call::Call;
use super::collections::is_callable;
use super::mark::{Mark, as_default};
use super::pattern::failure_groups;
use crate::flow::guesses;
use crate::program::{Head, Ty};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind};
use crate::value::{Alt, History, Origin, Role, Shape, StepKind, Tag, Unknown, Value};

/// A value, taken as an `Option` or a `Result`.
#[derive(Default)]
pub(super) struct Sides {
    /// What `Some` or `Ok` holds.
    pub good: Value,
    /// `None`, or `Err` with what it holds.
    pub bad: Value,
}

impl Sides {
    fn gather(value: &Value, one: impl Fn(&Alt) -> Sides) -> Sides {
        if let Some(alt) = value.only() {
            return one(alt);
        }
        let (good, bad): (Vec<_>, Vec<_>) = value.iter().map(one).map(|sides| (sides.good, sides.bad)).unzip();
        Sides { good: Value::union(good), bad: Value::union(bad) }
    }

    pub fn errors(&self) -> Value {
        self.bad.flat_map(|alt| alt.payload(Tag::Err).cloned().unwrap_or_default())
    }
}

/// `raised` is the place of a failure that comes from external code.
pub(super) fn result_sides(value: &Value, raised: Span) -> Sides {
    Sides::gather(value, |alt| match &alt.shape {
        _ if let Some(good) = alt.payload(Tag::Ok).or(alt.payload(Tag::Some)) => {
            Sides { good: good.clone(), bad: Value::Never }
        }
        _ if alt.tag() == Some(Tag::Err) => Sides { good: Value::Never, bad: alt.clone().into() },
        // Results that were collected into one.
        Shape::List(list) => {
            let items = result_sides(&Value::union(list.items.iter().cloned()), raised);
            Sides { good: Value::list_of(items.good.or_opaque()), bad: items.bad }
        }
        Shape::Unknown(unknown) => {
            let cause = unknown.failure.unwrap_or(match unknown.origin {
                Origin::CallResult(..) => Origin::Io,
                Origin::Secret | Origin::ServerPath | Origin::Backtrace => Origin::Own,
                origin => origin,
            });
            let ty = if unknown.ty.head == Head::Result { unknown.ty.argument(1) } else { Ty::default() };
            let can_fail = ty.external_name() != Some("Infallible");
            let origin = if matches!(cause, Origin::Request | Origin::ToolName) { Origin::Own } else { cause };
            let error =
                can_fail.then(|| Alt::new(Shape::Unknown(Unknown::of(ty, origin)), History::raised(cause, raised)));
            Sides {
                good: held(alt, unknown, Head::Result),
                bad: error.into_iter().collect::<Value>().wrapped(Tag::Err),
            }
        }
        _ => Sides { good: alt.clone().into(), bad: result_sides(&Value::opaque(), raised).bad },
    })
}

pub(super) fn option_sides(value: &Value) -> Sides {
    Sides::gather(&unguarded(value), |alt| match &alt.shape {
        _ if let Some(good) = alt.payload(Tag::Some).or(alt.payload(Tag::Ok)) => {
            Sides { good: good.clone(), bad: Value::Never }
        }
        _ if alt.tag() == Some(Tag::None) => Sides { good: Value::Never, bad: alt.clone().into() },
        // What `as_str` gives for a JSON string.
        Shape::Text(_) => Sides { good: alt.clone().into(), bad: Value::Never },
        Shape::Unknown(unknown) => {
            let cause = match unknown.failure.unwrap_or(unknown.origin) {
                Origin::ToolName => Some(Origin::Request),
                cause @ (Origin::Request | Origin::Machinery | Origin::Argument | Origin::Io) => Some(cause),
                _ => None,
            };
            Sides { good: held(alt, unknown, Head::Option), bad: Value::none_for(cause) }
        }
        _ => Sides { good: alt.clone().into(), bad: Value::none() },
    })
}

/// What an unknown wrapper holds.
fn held(alt: &Alt, unknown: &Unknown, wrapper: Head) -> Value {
    if !unknown.inner.is_empty() {
        return unknown.inner.clone();
    }
    let ty = match unknown.ty.head {
        head if head == wrapper || matches!(head, Head::Option | Head::Result) => unknown.ty.argument(0),
        _ => Ty::default(),
    };
    alt.with_shape(Shape::Unknown(Unknown::of(ty, unknown.origin))).into()
}

/// What a lock holds. A `lock()` may or may not give a `Result`, so it stays a guard until its use tells.
pub(super) fn unguarded(value: &Value) -> Value {
    value.flat_map(|alt| {
        alt.unknown()
            .filter(|unknown| unknown.is_guard())
            .map_or_else(|| alt.clone().into(), |guard| guard.inner.clone())
    })
}

/// `Ok` or `Some`, if the value tells which kind it is.
fn kind_of(value: &Value) -> Option<Tag> {
    value.iter().find_map(|alt| match alt.ty().head {
        _ if alt.unknown().is_some_and(Unknown::is_guard) => Some(Tag::Ok),
        Head::Result => Some(Tag::Ok),
        Head::Option => Some(Tag::Some),
        _ => None,
    })
}

/// Whether it ends in a call such as `as_str()`, which gives an option.
pub(super) fn is_lookup(expr: &Expr) -> bool {
    matches!(&expr.without_adapters().kind, ExprKind::Method(call) if guesses::is_lookup(&call.name))
}

fn takes_argument(function: &Value) -> bool {
    !matches!(function.first().map(|alt| &alt.shape), Some(Shape::Closure(closure)) if closure.syntax.parameters.is_empty())
}

impl Evaluator {
    /// `None` if `name` is no combinator, or the receiver is a collection.
    pub(super) fn combinator(&mut self, name: &str, call: Call) -> Option<Value> {
        let (receiver, first, span) = (&call.arguments[0], call.argument(1), call.span);
        let kind = match name {
            "map_err" | "ok" | "err" | "inspect_err" | "is_ok_and" | "is_err_and" | "unwrap_err" => Some(Tag::Ok),
            "ok_or" | "ok_or_else" | "is_some_and" | "is_none_or" | "get_or_insert_with" => Some(Tag::Some),
            "unwrap_or_else" | "or_else" | "map_or_else" => {
                kind_of(receiver).or(Some(if takes_argument(&first) { Tag::Ok } else { Tag::Some }))
            }
            // OpenTelemetry gives futures a method of this name.
            "with_context" if !is_callable(&first) => return Some(receiver.clone()),
            "map" | "and_then" | "unwrap" | "expect" | "unwrap_or" | "unwrap_or_default" | "map_or" | "or"
            | "context" | "with_context" | "wrap_err" | "wrap_err_with" | "is_ok" | "is_err" | "is_some"
            | "is_none" => kind_of(receiver),
            "filter" if call.places.first().is_some_and(|place| is_lookup(place)) => Some(Tag::Some),
            "filter" | "transpose" | "flatten" | "inspect" => Some(kind_of(receiver)?),
            _ => return None,
        };
        if kind.is_none() && receiver.iter().all(|alt| matches!(alt.ty().head, Head::List | Head::Map)) && name == "map"
        {
            return None;
        }
        let raised = call.places.first().map_or(span, |place| place.focus());
        let sides = if kind == Some(Tag::Some) { option_sides(receiver) } else { result_sides(receiver, raised) };
        let good = std::slice::from_ref(&sides.good);
        let wrapper = kind.unwrap_or(Tag::Ok);
        Some(match name {
            "map" | "and_then" if kind.is_none() => {
                let mapped = self.apply(&first, good, span);
                if name == "and_then" && kind_of(&mapped).is_some() {
                    let bad = if kind_of(&mapped) == Some(Tag::Ok) { sides.bad } else { option_sides(receiver).bad };
                    return Some(mapped.or(bad));
                }
                let failure = receiver.first().and_then(|alt| alt.unknown()?.failure);
                match (name, mapped.only().and_then(|alt| alt.unknown())) {
                    ("and_then", Some(_)) => mapped,
                    _ => Shape::Unknown(Unknown {
                        failure,
                        inner: mapped.or_opaque(),
                        ..Unknown::of(Ty::default(), receiver.origin())
                    })
                    .into(),
                }
            }
            "map" => self.apply(&first, good, span).wrapped(wrapper).or(sides.bad),
            "and_then" => self.apply(&first, good, span).or(sides.bad),
            "map_err" => self.on_failure(&sides, &first, span).wrapped(Tag::Err).or(sides.good.wrapped(Tag::Ok)),
            "or_else" => self.on_failure(&sides, &first, span).or(sides.good.wrapped(wrapper)),
            "unwrap_or_else" if sides.good.origin() == Origin::Request => {
                self.on_failure(&sides, &first, span).filter(|alt| alt.history.role.is_failure()).or(sides.good)
            }
            "unwrap_or_else" | "get_or_insert_with" => self.on_failure(&sides, &first, span).or(sides.good),
            "map_or_else" => self.on_failure(&sides, &first, span).or(self.apply(&call.argument(2), good, span)),
            "ok_or" | "ok_or_else" => {
                let error = if name == "ok_or" { first } else { self.apply(&first, &[], span) };
                let error = if sides.bad.is_empty() { Value::Never } else { error.wrapped(Tag::Err) };
                Mark::of(&sides.bad, span).apply(&error, span).or(sides.good.wrapped(Tag::Ok))
            }
            "context" | "with_context" | "wrap_err" | "wrap_err_with" => {
                let message = if name.contains("with") { self.apply(&first, &[], span) } else { first };
                in_context(&sides.bad, &message, span).wrapped(Tag::Err).or(sides.good.wrapped(Tag::Ok))
            }
            "unwrap" | "expect" => {
                self.note_unwrap(&sides, call);
                sides.good
            }
            "unwrap_or" | "unwrap_or_default" | "or" | "map_or" => {
                let default = match name {
                    _ if sides.bad.is_empty() => Value::Never,
                    "unwrap_or_default" => {
                        Value::unknown(sides.good.first().map(|alt| alt.ty()).unwrap_or_default(), Origin::Own)
                    }
                    _ => as_default(&first),
                };
                match name {
                    "map_or" => self.apply(&call.argument(2), good, span).or(default),
                    "or" => sides.good.wrapped(wrapper).or(default),
                    // A default would hide which part of a request or a result this is.
                    _ if matches!(sides.good.origin(), Origin::ToolName | Origin::Request | Origin::CallResult(..)) => {
                        sides.good
                    }
                    _ => sides.good.or(default),
                }
            }
            "ok" => {
                let none = History::representative(sides.errors().iter()).map(|failure| Value::none_for(failure.cause));
                sides.good.wrapped(Tag::Some).or(none.unwrap_or_default())
            }
            "err" => sides.errors().wrapped(Tag::Some).or(Value::none()),
            "unwrap_err" => sides.errors().or_opaque(),
            "filter" => {
                self.apply(&first, good, span);
                sides.good.wrapped(Tag::Some).or(sides.bad).or(Value::none())
            }
            "transpose" if wrapper == Tag::Some => {
                let inner = result_sides(&sides.good, span);
                inner.good.wrapped(Tag::Some).or(sides.bad).wrapped(Tag::Ok).or(inner.bad)
            }
            "transpose" => {
                let inner = option_sides(&sides.good);
                inner.good.wrapped(Tag::Ok).or(sides.bad).wrapped(Tag::Some).or(inner.bad)
            }
            "flatten" => sides.good.or(sides.bad),
            "inspect" | "inspect_err" => receiver.clone(),
            _ => {
                let argument = if name == "is_err_and" { sides.errors() } else { sides.good };
                self.apply(&first, &[argument], span);
                Value::opaque()
            }
        })
    }

    /// Calls `handler` for each kind of failure.
    fn on_failure(&mut self, sides: &Sides, handler: &Value, span: Span) -> Value {
        let span = self.frame.site(span);
        let outcomes = failure_groups(&sides.bad, false).into_iter().map(|group| {
            let errors = Sides { good: Value::Never, bad: group.clone() }.errors();
            let arguments = if errors.is_empty() { Vec::new() } else { vec![errors.stepped(StepKind::Handled, span)] };
            let mark = Mark::of(&group, span);
            let value = self.marked(&mark, span, |this| this.apply(handler, &arguments, span));
            // Such as the `"[]"` for a list that cannot be serialized.
            let is_stand_in = mark.failure.is_some_and(|it| it.cause == Some(Origin::Machinery));
            let is_bare_json =
                |alt: &Alt| alt.as_literal().is_some_and(|(text, _)| text.is_empty() || text.starts_with(['{', '[']));
            if is_stand_in && value.iter().all(is_bare_json) { as_default(&value) } else { value }
        });
        Value::union(outcomes.collect::<Vec<_>>())
    }
}

/// The errors that anyhow's `context` makes of `bad`.
fn in_context(bad: &Value, message: &Value, span: Span) -> Value {
    let report = |source: Option<Value>, history: History| {
        let fields = [Some(("message".into(), message.clone())), source.map(|source| ("source".into(), source))];
        Value::record(Tag::Report, fields.into_iter().flatten(), span)
            .map(|alt| alt.with_history(History { role: Role::Error, ..history.clone() }))
    };
    Value::union(failure_groups(bad, false).iter().map(|group| {
        let source = group.first().and_then(|alt| alt.payload(Tag::Err)).cloned();
        report(source, Mark::of(group, span).failure.unwrap_or_default())
    }))
}
