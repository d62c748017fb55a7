//! What the methods of std and of well-known crates do.

use super::Evaluator;
use super::call::Call;
use super::collections::is_callable;
use super::display::appended;
use super::library::{by_machinery, failing};
use super::wrappers::unguarded;
use crate::flow::phrases;
use crate::flow::text::opening;
use crate::program::{Head, Ty};
use crate::source::Name;
use crate::syntax::FormatStyle;
use crate::value::{Alt, Blame, Origin, Piece, Shape, Tag, Unknown, Value};

/// Methods that give their receiver back, as far as the lints care.
#[rustfmt::skip]
const IDENTITIES: &[&str] = &[
    "clone", "cloned", "copied", "to_owned", "into", "into_owned", "as_ref", "as_mut", "as_deref", "as_deref_mut",
    "borrow", "borrow_mut", "deref", "boxed", "into_inner", "take", "instrument", "in_current_span", "fuse",
    "into_boxed_str", "into_response", "as_bytes", "into_bytes", "to_path_buf", "as_path", "display",
    "to_string_lossy", "into_diagnostic", "trim", "trim_end", "trim_start", "as_str", "into_future", "as_object_mut",
    "value",
];

impl Evaluator {
    pub(super) fn library_method(&mut self, name: Name, call: Call) -> Value {
        if let Some(value) = self.combinator(&name, call) {
            return value;
        }
        let mut arguments = call.arguments.to_vec();
        arguments[0] = unguarded(&arguments[0]);
        let call = Call { arguments: &arguments, ..call };
        let (receiver, first, span) = (&arguments[0], call.argument(1), call.span);
        if let Some(value) = receiver.only().and_then(|alt| self.result_method(alt, name, span)) {
            return value;
        }
        match (name.as_str(), arguments.len() - 1) {
            (name, count) if IDENTITIES.contains(&name) && (count == 0 || name == "instrument") => {
                receiver.map(|alt| match &alt.shape {
                    // Of a JSON value it gives an `Option`.
                    Shape::Unknown(unknown) if name == "as_str" && unknown.ty.head != Head::Text => {
                        let ty = unknown.ty.is_json().then(|| Ty::new(Head::Option, [Ty::of(Head::Text)]));
                        alt.with_shape(Shape::Unknown(Unknown { ty: ty.unwrap_or_default(), ..unknown.clone() }))
                    }
                    Shape::Unknown(unknown)
                        if matches!(name, "display" | "to_string_lossy") && unknown.origin == Origin::Own =>
                    {
                        alt.with_shape(Shape::Unknown(Unknown::of(Ty::default(), Origin::ServerPath)))
                    }
                    _ => alt.clone(),
                })
            }
            ("join" | "with_extension", 1) if receiver.iter().any(is_server_path) => {
                Value::unknown(Ty::external("std", "PathBuf"), Origin::ServerPath)
            }
            ("truncate", 1) => {
                self.note_truncation(call);
                self.unknown_method(name, call)
            }
            ("downcast_ref" | "downcast_mut", 0)
                if let [target] = call.types
                    && self.program.is_only_downcast(target) =>
            {
                Value::unknown(target.clone(), receiver.origin()).wrapped(Tag::Some)
            }
            ("backtrace", 0) => Value::unknown(Ty::default(), Origin::Backtrace),
            ("to_string", 0) => self.text_of(receiver, span),
            ("as_object" | "as_array" | "as_bool" | "as_u64" | "as_i64" | "as_f64" | "to_str", 0) => {
                receiver.flat_map(|alt| match alt.unknown() {
                    Some(unknown) => {
                        alt.with_shape(Shape::Unknown(Unknown::of(Ty::of(Head::Option), unknown.origin))).into()
                    }
                    None => Value::from(alt.clone()).wrapped(Tag::Some),
                })
            }
            ("lock" | "read" | "write" | "try_lock" | "lock_owned" | "try_read" | "try_write", 0) => {
                let ty = receiver.first().map(|alt| alt.ty()).unwrap_or_default();
                let guard = Unknown {
                    ty,
                    origin: receiver.origin(),
                    failure: Some(Origin::Machinery),
                    inner: receiver.clone(),
                };
                Shape::Unknown(guard).into()
            }
            ("push_str" | "write_str" | "write_fmt" | "pad", 1) | ("push", 1)
                if receiver.iter().all(|alt| alt.ty().head == Head::Text) =>
            {
                self.write(call, 0, Piece::Shown(first, span))
            }
            ("fmt", 1) => {
                let shown = self.display(receiver, FormatStyle::Display, span);
                self.write(call, 1, Piece::Shown(shown, span))
            }
            ("parse" | "try_into", 0) => self.decoded(call.types.first().cloned().unwrap_or_default(), call),
            ("json", 0) if self.frame.pending_call.is_some() => {
                self.decoded(call.types.first().cloned().unwrap_or_default(), call)
            }
            ("cancelled" | "is_cancelled" | "cancelled_owned", 0) => {
                Value::unknown(Ty::default(), Origin::Cancellation)
            }
            ("success" | "is_success", 0) => failing(Origin::Io, Origin::Io),
            ("join", 0) if receiver.iter().any(|alt| alt.tag() == Some(Tag::Ok)) => receiver.clone(),
            ("catch_unwind", 0) => by_machinery(receiver.clone(), Ty::panic_payload(), span),
            ("block_on" | "scope" | "in_scope", _) => self.call_last(call),
            ("send" | "try_send" | "blocking_send", 1)
            | ("recv" | "blocking_recv" | "acquire" | "acquire_owned" | "join_next", 0)
                if receiver.iter().all(is_channel) =>
            {
                self.note_handed_on(&arguments[1..], span);
                failing(Origin::Own, Origin::Machinery)
            }
            ("then" | "then_some", 1) => {
                let held = if name == "then" { self.apply(&first, &[], span) } else { first };
                let is = |truth| receiver.iter().all(|alt| matches!(alt.shape, Shape::Bool(known) if known == truth));
                let (some, none) = (held.wrapped(Tag::Some), Value::none());
                if is(true) {
                    some
                } else if is(false) {
                    none
                } else {
                    some.or(none)
                }
            }
            // What stands before the separator is a namespace.
            ("split_once" | "rsplit_once", 1) if receiver.origin() == Origin::ToolName => {
                let missing = Value::none_for(Some(Origin::ToolName));
                Value::tuple([Value::unknown(Ty::of(Head::Text), Origin::Own), receiver.clone()])
                    .wrapped(Tag::Some)
                    .or(missing)
            }
            ("eq" | "eq_ignore_ascii_case", 1) if let (Some(a), Some(b)) = (receiver.only(), first.only()) => {
                self.equals(a, b, span).value()
            }
            ("starts_with" | "ends_with" | "contains", 1)
                if let Some(truth) = self.test_text(&name, receiver, &first) =>
            {
                Shape::Bool(truth).into()
            }
            ("join" | "concat", 0 | 1) if receiver.iter().all(|alt| matches!(alt.shape, Shape::List(_))) => {
                let items = self.any_item(receiver);
                Shape::Text([Piece::Shown(items, span), Piece::Shown(Value::opaque(), span)].into()).into()
            }
            (
                "to_lowercase" | "to_ascii_lowercase" | "replace" | "strip_prefix" | "trim_start_matches" | "splitn"
                | "split",
                _,
            ) if receiver.origin() == Origin::ToolName => Value::unknown(Ty::default(), Origin::ToolName),
            _ => self.collection_method(&name, call).unwrap_or_else(|| self.unknown_method(name, call)),
        }
    }

    fn call_last(&mut self, call: Call) -> Value {
        let last = call.argument(call.arguments.len() - 1);
        if is_callable(&last) { self.apply(&last, &[], call.span).or_opaque() } else { last }
    }

    /// Appends to the text in one of the arguments.
    pub(super) fn write(&mut self, call: Call, target: usize, piece: Piece) -> Value {
        if let Some(place) = call.places.get(target) {
            self.assign(place, appended(&call.argument(target), piece));
        }
        Value::unit().wrapped(Tag::Ok)
    }

    fn test_text(&mut self, method: &str, text: &Value, part: &Value) -> Option<bool> {
        let (part, _) = part.only()?.as_literal()?;
        // No failure of a tool is worded like the refusal of an unknown one.
        if phrases::denies_tool(&part) && text.iter().all(|alt| alt.history.role.is_failure()) {
            let is_refusal = |alt: &Alt| {
                !alt.history.is_dispatched()
                    && (alt.history.blame() == Blame::ToolName || opening(alt).contains(part.as_str()))
            };
            let (all, any) = (text.iter().all(is_refusal), text.iter().any(is_refusal));
            return (all == any).then_some(all);
        }
        if method == "contains" && text.only()?.history.role.is_failure() && shows_only_name(text) {
            return Some(opening(text.only()?).contains(part.as_str()));
        }
        if let (Shape::Text(pieces), "starts_with") = (&text.only()?.shape, method)
            && let Some(Piece::Literal(start, _)) = pieces.first().filter(|_| pieces.len() > 1)
        {
            return (!part.starts_with(start.as_str()) || start.starts_with(part.as_str()))
                .then(|| start.starts_with(part.as_str()));
        }
        let text =
            if text.only()?.origin == Origin::ToolName { self.requested_name()? } else { text.only()?.as_literal()?.0 };
        Some(match method {
            "starts_with" => text.starts_with(part.as_str()),
            "ends_with" => text.ends_with(part.as_str()),
            _ => text.contains(part.as_str()),
        })
    }
}

/// Whether a text holds nothing but literals and the tool's name.
fn shows_only_name(text: &Value) -> bool {
    let is_name = |piece: &Piece| matches!(piece, Piece::Shown(value, _) if value.origin() == Origin::ToolName);
    match text.only().map(|alt| &alt.shape) {
        Some(Shape::Text(pieces)) => match &pieces[..] {
            [Piece::Shown(inner, _)] => shows_only_name(inner),
            _ => pieces.iter().any(is_name) && pieces.iter().all(|it| is_name(it) || matches!(it, Piece::Literal(..))),
        },
        _ => false,
    }
}

fn is_channel(alt: &Alt) -> bool {
    let is_named_so = |name: &str| ["Sender", "Receiver", "Semaphore", "JoinSet"].iter().any(|end| name.ends_with(end));
    alt.ty().external_name().is_some_and(is_named_so)
        || alt.unknown().is_some_and(|unknown| unknown.failure == Some(Origin::Machinery))
}

fn is_server_path(alt: &Alt) -> bool {
    alt.origin == Origin::ServerPath || (alt.origin == Origin::Own && alt.ty().is_path())
}
