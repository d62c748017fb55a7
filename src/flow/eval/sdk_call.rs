//! Calls into an SDK, as its table describes them.

use super::call::Call;
use super::condition::Truth;
use super::display::shown_as;
use super::library::by_machinery;
use super::routing::builder_in;
use super::{Evaluator, Scenario};
use crate::program::{Extern, Head, Ty};
use crate::protocol::{Channel, CodeRange, DefinedCode, INTERNAL_ERROR};
use crate::sdk::{Api, CodeFrom, MessageFrom};
use crate::source::{Name, Span, name};
use crate::value::{Alt, History, Origin, Piece, Shape, Tag, Value};

const ROUTE_REQUEST: &str = "(request for a router)";

impl Evaluator {
    pub(super) fn api(&mut self, item: Extern) -> Option<Api> {
        *self.apis.entry(item).or_insert_with(|| self.sdks.iter().find_map(|sdk| sdk.api(item)))
    }

    /// How a value of this type is represented, if it is an SDK's error or result.
    pub(super) fn sdk_tag(&self, head: Head) -> Option<Tag> {
        let Head::Extern(krate, name) = head else { return None };
        self.sdks.iter().find_map(|sdk| {
            sdk.is_error_type(&krate, &name)
                .then_some(Tag::SdkError)
                .or(sdk.is_result_type(&krate, &name).then_some(Tag::SdkResult))
        })
    }

    pub(super) fn sdk_constant(&mut self, item: Extern, span: Span) -> Option<Value> {
        match self.api(item)? {
            Api::Code(number) => Some(Shape::Int(number, span).into()),
            _ => None,
        }
    }

    pub(super) fn sdk_function(&mut self, item: Extern, call: Call) -> Option<Value> {
        let api = self.api(item)?;
        self.call_api(api, call)
    }

    /// A variant with named fields that stands for a result.
    pub(super) fn sdk_variant(&mut self, item: Extern, fields: &[(Name, Value)], span: Span) -> Option<Value> {
        let Api::Result(channel) = self.api(item)? else { return None };
        let text = fields.iter().find(|(name, _)| *name == "message").or(fields.first())?;
        Some(tool_result(text.1.clone(), channel, span))
    }

    pub(super) fn sdk_method(&mut self, name: Name, call: Call) -> Option<Value> {
        let receiver = call.arguments[0].first()?.ty().head;
        let is_routed = |value: &Value| value.iter().any(|alt| alt.ty().external_name() == Some(ROUTE_REQUEST));
        // A `call_tool` that a type has without an impl in the source comes from the SDK's macro.
        let is_delegated = name == "call_tool" && matches!(receiver, Head::Adt(_)) && call.arguments.len() == 3;
        if is_delegated || (name == "call" && call.arguments.iter().any(is_routed)) {
            return Some(self.route(if is_delegated { receiver } else { Head::Unknown }, call));
        }
        let (krate, owner) =
            if let Head::Extern(krate, owner) = receiver { (krate, owner) } else { Default::default() };
        let api =
            self.api(Extern { krate, owner, name }).or_else(|| self.api(Extern { krate, owner: name!("."), name }))?;
        // The workspace may have a method of the same name, on a type that we lost track of.
        let may_be_own = || {
            !self.program.methods_named(self.program.crate_of(self.frame.scope.module), name).iter().all(|&id| {
                let function = self.program.function(id);
                function.syntax.parameters.len() != call.arguments.len()
            })
        };
        if matches!(api, Api::CallTool)
            && receiver == Head::Unknown
            && may_be_own()
            && !is_sdk_request(&call.argument(1))
        {
            return None;
        }
        self.call_api(api, call)
    }

    fn call_api(&mut self, api: Api, call: Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        Some(match api {
            Api::Error { code, message, data } => self.sdk_error(code, message, data, call),
            Api::UnknownTool(code) => {
                let error = self.sdk_error(CodeFrom::Fixed(code), MessageFrom::Sdk, None, call);
                error.map(|alt| alt.with_history(History { cause: Some(Origin::ToolName), ..alt.history.clone() }))
            }
            Api::Bail => {
                let error = self.sdk_error(CodeFrom::Argument(0), MessageFrom::Argument(1), None, call);
                self.leave(error.wrapped(Tag::Err), span)
            }
            Api::SerializedResult => self.serialized(&first, call, |_, alt| {
                tool_result(shown_as(alt, Piece::Serialized(alt.clone().into())).into(), Channel::Success, span)[0]
                    .clone()
            }),
            Api::Build { handler, delivery } => {
                let description = Some(first).filter(|it| builder_in(it).is_some())?;
                self.register(&description, call.arguments.get(handler)?, delivery, span)?
            }
            Api::Enclose { check, delivery } => {
                let registration = self.registration_of(&first)?;
                registration.delivery = delivery;
                registration.handler =
                    registration.handler.clone().or(check.map(|index| call.argument(index)).unwrap_or_default());
                first
            }
            Api::Code(number) => Shape::Int(number, span).into(),
            Api::Result(channel) => {
                let content = call.arguments.first().cloned().unwrap_or_else(Value::unit);
                let content = content.flat_map(|alt| match alt.tag() {
                    Some(Tag::SdkError) => self.text_of(&alt.clone().into(), span),
                    _ => alt.clone().into(),
                });
                tool_result(content, channel, span)
            }
            Api::Wrap => first,
            Api::Serialize => {
                self.serialized(&first, call, |_, alt| shown_as(alt, Piece::Serialized(alt.clone().into())))
            }
            Api::Set(_) if first.iter().any(|alt| !matches!(alt.tag(), Some(Tag::SdkError | Tag::SdkResult))) => {
                return None;
            }
            Api::Set(field) => {
                let value = self.text_of(&call.argument(1), span);
                first.map(|alt| match alt.record() {
                    Some(record) => {
                        let changed = Alt::derived(Shape::Record(record.with_field(
                            field.into(),
                            if field == "message" { value.clone() } else { call.argument(1) },
                        )));
                        changed.with_history(if changed.history.trail.is_some() {
                            alt.history.caused_by(&changed.history)
                        } else {
                            alt.history.clone()
                        })
                    }
                    None => alt.clone(),
                })
            }
            Api::Describe => Value::record(Tag::ToolBuilder, [("name".into(), first)], span),
            Api::Register { name, handler, delivery } => {
                self.register(call.arguments.get(name)?, call.arguments.get(handler)?, delivery, span)?
            }
            Api::RegisterPair { pair, delivery } => {
                let record = call.arguments.get(pair)?.only()?.record().filter(|record| record.tag == Tag::Tuple)?;
                self.register(record.field("0")?, record.field("1")?, delivery, span)?
            }
            Api::SpawnTask => {
                let outcome = self.apply(call.arguments.last()?, &[Value::opaque()], span).or_opaque();
                Value::record(Tag::Task, [("0".into(), outcome)], span)
            }
            Api::AskClient => by_machinery(Value::unknown(Ty::default(), Origin::Argument), Ty::default(), span),
            Api::RouteRequest => Value::unknown(Ty::external("", ROUTE_REQUEST), Origin::Request),
            Api::HasRoute => match self.scenario() {
                Scenario::Anything | Scenario::AnyTool => Truth::Maybe,
                scenario => matches!(scenario, Scenario::RoutedTool(..)).into(),
            }
            .value(),
            Api::CallTool => self.call_result(Ty::default(), self.frame.site(span)),
        })
    }

    fn sdk_error(&mut self, code: CodeFrom, message: MessageFrom, data: Option<usize>, call: Call) -> Value {
        let span = call.span;
        let is_undefined = |number| {
            DefinedCode::find(number).is_none()
                && !matches!(CodeRange::of(number), CodeRange::Standard | CodeRange::Legacy)
        };
        let code = match code {
            CodeFrom::Fixed(number) => Shape::Int(number, span).into(),
            CodeFrom::Argument(index) => call.argument(index),
            CodeFrom::KnownArgument(index) => call.argument(index).map(|alt| match alt.shape {
                Shape::Int(number, _) if is_undefined(number) => alt.with_shape(Shape::Int(INTERNAL_ERROR, span)),
                _ => alt.clone(),
            }),
            CodeFrom::Unknown => Value::opaque(),
        };
        let message = match message {
            MessageFrom::Argument(index) => self.text_of(&call.argument(index), span),
            MessageFrom::Stock(words) => Value::literal(words.into(), span),
            MessageFrom::Sdk => {
                let shown: Vec<Value> = call.arguments.iter().map(|value| self.text_of(value, span)).collect();
                Shape::Text(shown.into_iter().chain([Value::opaque()]).map(|value| Piece::Shown(value, span)).collect())
                    .into()
            }
        };
        let data = data.and_then(|index| call.arguments.get(index).cloned()).unwrap_or_else(Value::none);
        self.build_record(
            Tag::SdkError,
            vec![("code".into(), code), ("message".into(), message), ("data".into(), data)],
            span,
        )
    }
}

pub(super) fn tool_result(content: Value, channel: Channel, span: Span) -> Value {
    let flag = Value::from(Shape::Bool(channel == Channel::IsError)).wrapped(Tag::Some);
    Value::record(Tag::SdkResult, [("content".into(), content), ("is_error".into(), flag)], span)
}

fn is_sdk_request(value: &Value) -> bool {
    value.iter().any(|alt| alt.ty().external_name().is_some_and(|name| name.starts_with("CallToolRequest")))
}
