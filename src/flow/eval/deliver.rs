//! What an SDK makes of a handler's return value: `Ok` with a tool result, or `Err` with a JSON-RPC error.

use super::Evaluator;
use super::call::Call;
use super::coerce::continuing;
use super::condition::code_of;
use super::sdk_call::tool_result;
use crate::flow::wire;
use crate::program::{Head, Ty};
use crate::protocol::{Channel, INTERNAL_ERROR};
use crate::sdk::{Delivery, Failure, OnErr, OnOk, Release};
use crate::source::{Name, Span};
use crate::value::{Alt, History, Origin, Piece, Role, Shape, Tag, Value};

/// A handler, and how its SDK treats it.
pub struct Delivering<'a> {
    pub delivery: &'static Delivery,
    pub release: Release,
    pub output: Ty,
    /// The names in its return type, as written.
    pub spelling: &'a [Name],
    pub span: Span,
}

impl Evaluator {
    pub fn deliver(&mut self, value: &Value, how: &Delivering) -> Value {
        self.deliver_as(value, &how.output, how)
    }

    fn deliver_as(&mut self, value: &Value, ty: &Ty, how: &Delivering) -> Value {
        value.flat_map(|alt| match (alt.payload(Tag::Ok), alt.payload(Tag::Err), alt.record()) {
            (Some(good), ..) => self.deliver_as(good, &ty.argument(0), how),
            (_, Some(errors), _) => errors.flat_map(|error| self.deliver_error(error, &ty.argument(1), how)),
            // A variant of the SDK's response type, or a task that gives the outcome later.
            (.., Some(record))
                if let ([(_, inner)], Tag::Extern(_) | Tag::Task) = (&record.fields[..], record.tag)
                    && holds_outcome(inner) =>
            {
                self.deliver_as(inner, &Ty::default(), how)
            }
            _ if alt.tag() == Some(Tag::SdkError) && how.on_err() == OnErr::IsError => self.as_is_error(alt, how),
            _ if alt.tag() == Some(Tag::SdkError) && self.sdk_tag(ty.head) == Some(Tag::SdkError) => {
                self.deliver_error(alt, ty, how)
            }
            _ if alt.tag() == Some(Tag::SdkError) => self.as_is_error(alt, how),
            _ if let Some(converted) = self.by_conversion_trait(alt, how) => converted,
            _ if how.delivery.on_ok.at(how.release) == OnOk::Result && self.is_tool_result(alt, ty) => {
                Value::from(alt.clone()).wrapped(Tag::Ok)
            }
            _ => {
                with_history_of(alt, &tool_result(alt.clone().into(), Channel::Success, alt.span().unwrap_or(how.span)))
                    .wrapped(Tag::Ok)
            }
        })
    }

    fn is_tool_result(&self, alt: &Alt, declared: &Ty) -> bool {
        let entries = wire::entries(&self.program, alt);
        alt.tag() == Some(Tag::SdkResult)
            || (alt.unknown().is_some()
                && [alt.ty().head, declared.head].iter().any(|&head| self.sdk_tag(head) == Some(Tag::SdkResult)))
            || (self.sdks.iter().any(|sdk| sdk.is_customary()) && wire::get(&entries, "content").is_some())
    }

    /// What the workspace's impl of one of the SDK's conversion traits makes of `alt`.
    fn by_conversion_trait(&mut self, alt: &Alt, how: &Delivering) -> Option<Value> {
        let (OnErr::ByType(traits), Head::Adt(_)) = (how.on_err(), alt.ty().head) else { return None };
        let function =
            traits.iter().find_map(|(name, method)| self.program.trait_method(alt.ty().head, name, method))?;
        let made = self.call_function(function, &Ty::default(), Call::new(&[alt.clone().into()], how.span));
        let made = if alt.history.role.is_failure() { continuing(&made, &alt.history) } else { made };
        let plain = Delivering { delivery: &Delivery::PROTOCOL_ERROR, output: Ty::default(), ..*how };
        Some(self.deliver(&made, &plain))
    }

    fn deliver_error(&mut self, error: &Alt, declared: &Ty, how: &Delivering) -> Value {
        let sdk_error = self
            .sdks
            .iter()
            .find_map(|sdk| Some(Ty::external(sdk.sdk.packages.first()?, sdk.sdk.error_types.first()?)));
        if matches!(how.on_err(), OnErr::ProtocolError | OnErr::InternalError)
            && matches!(error.ty().head, Head::Adt(_))
            && let Some(converted) = sdk_error.and_then(|ty| self.converted(error, &ty, how.span))
        {
            return converted.flat_map(|error| self.deliver_converted(error, declared, how));
        }
        match self.by_conversion_trait(error, how) {
            Some(made) => made.flat_map(|alt| match alt.payload(Tag::Ok) {
                Some(results) => results.flat_map(|result| self.as_is_error(result, how)),
                None => alt.clone().into(),
            }),
            None => self.deliver_converted(error, declared, how),
        }
    }

    fn deliver_converted(&mut self, error: &Alt, declared: &Ty, how: &Delivering) -> Value {
        let entries = wire::entries(&self.program, error);
        let code = wire::get(&entries, "code").and_then(Value::only).and_then(code_of);
        let opening = wire::get(&entries, "message").and_then(Value::only).and_then(opening_of).unwrap_or_default();
        let is_protocol_type = |head| self.sdk_tag(head) == Some(Tag::SdkError) || self.is_customary_error(head);
        let usual = match how.on_err() {
            OnErr::ByType(_) if declared.is_known() && !is_protocol_type(declared.head) => Channel::IsError,
            OnErr::ByType(_)
                if declared.is_known() || error.tag() == Some(Tag::SdkError) || is_protocol_type(error.ty().head) =>
            {
                Channel::ProtocolError
            }
            OnErr::ByType(_) if error.unknown().is_some() && !error.ty().is_known() => {
                return Value::unknown(Ty::default(), Origin::Unfollowed).wrapped(Tag::Ok);
            }
            OnErr::ByType(_) | OnErr::IsError => Channel::IsError,
            OnErr::InternalError if error.tag() == Some(Tag::SdkResult) => Channel::IsError,
            OnErr::ProtocolError | OnErr::InternalError => Channel::ProtocolError,
        };
        let keeps_code = how.on_err() != OnErr::InternalError;
        let failure = Failure { code, opening: opening.as_str(), spelling: how.spelling };
        match (how.delivery.exception)(how.release, &failure).unwrap_or(usual) {
            Channel::ProtocolError if keeps_code && wire::get(&entries, "code").is_some() => {
                Value::from(error.clone()).wrapped(Tag::Err)
            }
            Channel::ProtocolError => {
                let code = if keeps_code && error.unknown().is_some() {
                    Value::opaque()
                } else {
                    Shape::Int(INTERNAL_ERROR, how.span).into()
                };
                let fields = [("code".into(), code), ("message".into(), self.text_of(&error.clone().into(), how.span))];
                with_history_of(error, &Value::record(Tag::SdkError, fields, how.span)).wrapped(Tag::Err)
            }
            _ => self.as_is_error(error, how),
        }
    }

    /// In a sample, also a type of its own with a customary name.
    fn is_customary_error(&self, head: Head) -> bool {
        let name = self.program.type_name(head).unwrap_or_default();
        self.sdks.iter().any(|sdk| sdk.is_customary() && sdk.is_error_type("", &name))
    }

    fn as_is_error(&mut self, error: &Alt, how: &Delivering) -> Value {
        let content = match error
            .record()
            .filter(|record| record.tag == Tag::SdkResult)
            .and_then(|record| record.field("content"))
        {
            Some(content) => content.clone(),
            None => self.text_of(&error.clone().into(), how.span),
        };
        let result = tool_result(content, Channel::IsError, error.span().unwrap_or(how.span));
        result.map(|alt| alt.with_history(History { role: Role::FromError, ..error.history.clone() })).wrapped(Tag::Ok)
    }
}

impl Delivering<'_> {
    fn on_err(&self) -> OnErr {
        self.delivery.on_err.at(self.release)
    }
}

fn with_history_of(source: &Alt, made: &Value) -> Value {
    made.map(|alt| alt.with_history(source.history.clone()))
}

fn holds_outcome(value: &Value) -> bool {
    value.iter().any(|alt| matches!(alt.tag(), Some(Tag::SdkResult | Tag::Ok | Tag::Err | Tag::Task)))
}

/// The literal with which a text starts.
fn opening_of(text: &Alt) -> Option<Name> {
    let Shape::Text(pieces) = &text.shape else { return None };
    match pieces.first()? {
        Piece::Literal(literal, _) => Some(*literal),
        Piece::Shown(inner, _) => opening_of(inner.only()?),
        _ => None,
    }
}
