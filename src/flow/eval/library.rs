//! What the functions of std and of well-known crates do.

use std::rc::Rc;

use super::Evaluator;
use super::call::Call;
use super::collections::is_callable;
use super::display::shown_as;
use super::foreign::origin_of_function;
use super::wrappers::result_sides;
use crate::flow::text::opening;
use crate::flow::{guesses, phrases};
use crate::program::{Extern, Head, Ty};
use crate::source::Span;
use crate::syntax::position;
use crate::value::{Alt, History, Interest, List, Origin, Piece, Role, Shape, StepKind, Tag, Unknown, Value};

/// `Ok(value)`, or a fault of the server.
pub(super) fn by_machinery(value: Value, error: Ty, span: Span) -> Value {
    let fault =
        Alt::new(Shape::Unknown(Unknown::of(error, Origin::Machinery)), History::raised(Origin::Machinery, span));
    value.wrapped(Tag::Ok).or(Value::from(fault).wrapped(Tag::Err))
}

pub(super) fn failing(origin: Origin, failure: Origin) -> Value {
    Shape::Unknown(Unknown { failure: Some(failure), ..Unknown::of(Ty::default(), origin) }).into()
}

impl Evaluator {
    pub(super) fn call_external(&mut self, item: Extern, call: Call) -> Value {
        if let Some(value) = self.sdk_function(item, call) {
            return value;
        }
        let (first, span) = (call.argument(0), call.span);
        let (krate, owner, name) = (item.krate.as_str(), item.owner.as_str(), item.name.as_str());
        let last = call.arguments.last().cloned().unwrap_or_else(Value::opaque);
        let is_serde = ["serde", "toml", "simd_json", "sonic", "ron"]
            .iter()
            .any(|prefix| krate.starts_with(prefix) || owner.starts_with(prefix));
        match (owner, name) {
            (_, "Err") => self.raise(&first, span),
            (_, "Ok") => first.wrapped(Tag::Ok),
            (_, "Some") => first.wrapped(Tag::Some),
            ("Box" | "Arc" | "Rc" | "Pin" | "Mutex" | "RwLock" | "RefCell", "new" | "pin" | "from" | "clone")
            | (
                "Cow" | "Value" | "String" | "Bytes" | "Body",
                "Owned" | "Borrowed" | "String" | "Object" | "Array" | "Bool" | "from",
            )
            | ("Into" | "From", "into" | "from")
            | ("Path" | "PathBuf", "new" | "from")
            | ("mem", "take" | "replace")
            | (_, "ErrorCode" | "AssertUnwindSafe" | "ready" | "block_on" | "join_all")
                if !call.arguments.is_empty() =>
            {
                first
            }
            ("String", "new" | "with_capacity") => Shape::Text(Rc::new([])).into(),
            ("Vec" | "VecDeque", "new" | "with_capacity") => {
                Shape::List(List { items: Rc::new([]), is_exact: false }).into()
            }
            ("Map", "new") => Value::record(Tag::Json, [], span),
            ("Error" | "Report", "msg" | "other" | "new") if !call.arguments.is_empty() => {
                last.flat_map(|message| match message.history.role {
                    Role::Error if message.ty().head != Head::Text => message.clone().into(),
                    _ => Value::record(Tag::Report, [("message".into(), message.clone().into())], span),
                })
            }
            (_, "to_value") => self.serialized(&first, call, |this, alt| this.as_json(alt)),
            (_, "to_string" | "to_string_pretty" | "to_vec" | "to_vec_pretty") if is_serde => {
                self.serialized(&first, call, |_, alt| shown_as(alt, Piece::Serialized(alt.clone().into())))
            }
            (_, "from_value" | "from_str" | "from_slice" | "from_reader" | "parse_json_object") => {
                let error = if is_serde {
                    Ty::external(if krate.is_empty() { owner } else { krate }, "Error")
                } else {
                    Ty::default()
                };
                self.decoded_or(call.types.first().cloned().unwrap_or_default(), error, call)
            }
            (_, "try_from") if first.origin() == Origin::Request => self.decoded(Ty::default(), call),
            (_, "from") => self.call_member(&Ty::external(krate, owner), item.name, call),
            (_, "spawn" | "spawn_blocking" | "spawn_local" | "catch_unwind") if owner != "Command" => {
                let outcome = if is_callable(&last) { self.apply(&last, &[], span).or_opaque() } else { last };
                let is_payload = owner == "thread" || name == "catch_unwind";
                by_machinery(
                    outcome,
                    if is_payload { Ty::panic_payload() } else { Ty::external("tokio", "JoinError") },
                    span,
                )
            }
            ("LazyLock" | "Lazy", "new") | (_, "block_in_place") => self.apply(&first, &[], span).or_opaque(),
            (_, "timeout" | "timeout_at") if call.arguments.len() == 2 => {
                let elapsed = Alt::new(
                    Shape::Unknown(Unknown::of(Ty::external("tokio", "Elapsed"), Origin::Own)),
                    History::raised(Origin::Own, span),
                );
                last.wrapped(Tag::Ok).or(Value::from(elapsed).wrapped(Tag::Err))
            }
            (_, "try_join_all") => self.coerce(&first, &Ty::of(Head::Result), span),
            (_, "try_join") => {
                let sides: Vec<_> = call.arguments.iter().map(|value| result_sides(value, span)).collect();
                Value::tuple(sides.iter().map(|side| side.good.clone().or_opaque()))
                    .wrapped(Tag::Ok)
                    .or(Value::union(sides.into_iter().map(|side| side.bad)))
            }
            (_, "channel" | "unbounded_channel" | "sync_channel") => {
                Value::tuple([(); 2].map(|()| failing(Origin::Own, Origin::Machinery)))
            }
            // Bytes that the server has just written are its own output.
            ("String", "from_utf8")
                if first.iter().all(|alt| alt.ty().head == Head::List && alt.origin != Origin::Io) =>
            {
                by_machinery(
                    Value::unknown(Ty::of(Head::Text), first.origin()),
                    Ty::external("std", "FromUtf8Error"),
                    span,
                )
            }
            // Whatever it is given, a pattern with it parses.
            (_, "escape") if krate.contains("regex") || owner.contains("regex") => {
                Value::unknown(Ty::of(Head::Text), Origin::Own)
            }
            ("String", "from_utf8_lossy") => Value::unknown(Ty::of(Head::Text), call.derived_origin()),
            (_, "to_writer" | "to_writer_pretty") if is_serde => {
                self.note_handed_on(&[last], span);
                by_machinery(Value::unit(), Ty::external("serde_json", "Error"), span)
            }
            ("Backtrace", "capture" | "force_capture" | "new") => Value::unknown(Ty::default(), Origin::Backtrace),
            ("env", "var")
                if first
                    .only()
                    .and_then(|alt| alt.as_literal())
                    .is_some_and(|(name, _)| guesses::is_secret_variable(&name)) =>
            {
                Value::unknown(Ty::new(Head::Result, [Ty::of(Head::Text)]), Origin::Secret)
            }
            ("Debug", "fmt") => self.write(call, 1, Piece::Debug(first, span)),
            ("Display", "fmt") => self.library_method(item.name, call),
            _ if name.starts_with(char::is_uppercase) => {
                let fields = call.arguments.iter().enumerate().map(|(index, value)| (position(index), value.clone()));
                Value::record(Tag::Extern(item), fields, span)
            }
            // A method that is named as a function, such as `Value::as_str`.
            _ if !call.arguments.is_empty()
                && guesses::is_std_method(item.name)
                && (owner.starts_with(char::is_uppercase) || owner == "str") =>
            {
                self.call_method(item.name, call)
            }
            _ => {
                let value = self.call_unknown(item.name, origin_of_function(item), call);
                let is_constructor = owner.starts_with(char::is_uppercase) && matches!(name, "new" | "default");
                if is_constructor && call.arguments.is_empty() {
                    self.coerce(&value, &external_type(item), span)
                } else {
                    value
                }
            }
        }
    }

    /// `Err(error)`.
    fn raise(&mut self, error: &Value, span: Span) -> Value {
        error.iter().filter(|alt| alt.tag() == Some(Tag::Json)).for_each(|alt| self.note_code(alt, span));
        let span = self.frame.site(span);
        let raised = |alt: &Alt| match alt.history.trail {
            None => alt.with_history(alt.history.then(StepKind::Raised, span)),
            Some(_) => alt.clone(),
        };
        let blamed = |alt: &Alt| match alt.history.cause {
            None if denies_tool(alt) => {
                alt.with_history(History { cause: Some(Origin::ToolName), ..alt.history.clone() })
            }
            _ => alt.clone(),
        };
        error.map(raised).map(blamed).wrapped(Tag::Err)
    }
}

fn external_type(item: Extern) -> Ty {
    if item.owner.ends_with("Map") { Ty::of(Head::Map) } else { Ty::of(Head::Extern(item.krate, item.owner)) }
}

/// Whether an error's message shows the requested name, and says that there is no such tool.
fn denies_tool(error: &Alt) -> bool {
    let message = error.record().and_then(|record| record.field("message").or(record.field("0"))?.only());
    error.interest >= Interest::Steering && phrases::denies_tool(&opening(message.unwrap_or(error)))
}
