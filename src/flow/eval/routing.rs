//! How tools get into an SDK's router, and what the router gives for a request.

use super::call::Call;
use super::collections::is_callable;
use super::{Effect, Evaluator, Registration, Scenario};
use crate::program::{AdtId, Head, Ty};
use crate::protocol::INVALID_PARAMS;
use crate::sdk::Delivery;
use crate::source::{Name, Span};
use crate::value::{Alt, History, Origin, Shape, StepKind, Tag, Value};

/// What the router answers, in every version.
const NO_SUCH_ROUTE: &str = "tool not found";

impl Evaluator {
    /// Gives a builder that stands for the registration, so that later calls can change it.
    pub(super) fn register(
        &mut self,
        name: &Value,
        handler: &Value,
        delivery: &'static Delivery,
        span: Span,
    ) -> Option<Value> {
        if let Some(inner) = self.registration_of(handler) {
            // The name under which it is added is the one that can be called.
            inner.name = name.clone();
            return Some(Value::opaque());
        }
        if !is_callable(handler) && handler.iter().any(|alt| !matches!(alt.ty().head, Head::Adt(_) | Head::Function)) {
            return None;
        }
        self.effects.push(Effect::Registered(Registration {
            name: name.clone(),
            handler: handler.clone(),
            delivery,
            span,
        }));
        let tool = Value::record(Tag::ToolBuilder, [("name".into(), name.clone())], span);
        Some(if builder_in(name).is_some() || is_callable(handler) { tool } else { Value::opaque() })
    }

    pub(super) fn registration_of(&mut self, builder: &Value) -> Option<&mut Registration> {
        let span = builder_in(builder)?.span()?;
        self.effects.iter_mut().rev().find_map(|effect| match effect {
            Effect::Registered(registration) if registration.span == span => Some(registration),
            _ => None,
        })
    }

    /// What the SDK's router gives for the request.
    pub(super) fn route(&mut self, server: Head, call: Call) -> Value {
        let (span, router) = (call.span, call.places.first().filter(|_| server == Head::Unknown));
        self.effects.push(Effect::Routed(server, router.map(|router| router.span)));
        match self.whole_scenario().clone() {
            Scenario::RoutedTool(_, outcome) => outcome.stepped(StepKind::Dispatched, span),
            Scenario::Anything | Scenario::AnyTool => Value::unknown(Ty::of(Head::Result), Origin::Unfollowed),
            _ => {
                let fields = [
                    ("code".into(), Shape::Int(INVALID_PARAMS, span).into()),
                    ("message".into(), Value::literal(NO_SUCH_ROUTE.into(), span)),
                ];
                let error = Value::record(Tag::SdkError, fields, span);
                error.map(|alt| alt.with_history(History::raised(Origin::ToolName, span))).wrapped(Tag::Err)
            }
        }
    }

    /// The name of the tool whose arguments are the struct `name`, for SDKs that declare tools so.
    pub(super) fn declared_tool(&mut self, name: Name) -> Option<(AdtId, Name, Span)> {
        let krate = self.program.krate(self.program.crate_of(self.frame.scope.module));
        krate.adts.iter().find_map(|&id| {
            let adt = self.program.adt(id);
            let attribute = adt.syntax.attributes.find("mcp_tool").filter(|_| adt.syntax.name == name)?;
            Some((id, adt.syntax.attributes.string("mcp_tool", "name")?.as_str().into(), attribute.span))
        })
    }
}

pub(super) fn builder_in(value: &Value) -> Option<&Alt> {
    value.only().filter(|alt| alt.tag() == Some(Tag::ToolBuilder))
}
