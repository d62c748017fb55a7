//! The request that a dispatcher is run with. It is run once for each tool's name, and once with a name that no tool has.

use super::call::Call;
use super::collections::is_callable;
use super::condition::Truth;
use super::mark::Mark;
use super::{Effect, Evaluator};
use crate::flow::guesses;
use crate::program::{Head, Member, Resolved, Tagging, Ty};
use crate::protocol::{TOOLS_CALL, is_method};
use crate::source::{Name, Span, name};
use crate::syntax::{Arm, Match};
use crate::value::{Alt, Origin, Piece, Shape, Tag, Value};

#[derive(Clone)]
pub enum Scenario {
    /// No request in particular.
    Anything,
    /// A call of any tool, to learn which names are tested.
    AnyTool,
    Tool(Name),
    /// A call of a tool that the SDK's router serves, with this outcome.
    RoutedTool(Name, Value),
    /// A call of a tool that was put into a table at run time, with this handler.
    StoredTool(Name, Value),
    /// A call of a tool whose name is only known at run time.
    UnnamedTool,
    UnknownTool,
    /// Any request but `tools/call`.
    OtherRequest,
}

/// How much the function in hand has asked about the scenario, which limits where its summary holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asked {
    #[default]
    Nothing,
    Kind,
    Tool,
}

impl Scenario {
    pub(super) fn is_tool_call(&self) -> bool {
        !matches!(self, Scenario::Anything | Scenario::OtherRequest)
    }
}

impl Evaluator {
    /// For a look at its variant alone.
    pub(super) fn scenario(&mut self) -> &Scenario {
        self.asked = self.asked.max(Asked::Kind);
        &self.scenario
    }

    /// For a look at which tool is called.
    pub(super) fn whole_scenario(&mut self) -> &Scenario {
        let names_tool =
            matches!(self.scenario, Scenario::Tool(_) | Scenario::RoutedTool(..) | Scenario::StoredTool(..));
        self.asked = self.asked.max(if names_tool { Asked::Tool } else { Asked::Kind });
        &self.scenario
    }

    /// Whether the requested tool is the one named `name`, which is written at `span`.
    pub(super) fn test_name(&mut self, name: Name, span: Span) -> Truth {
        match self.whole_scenario() {
            Scenario::Anything | Scenario::OtherRequest => Truth::Maybe,
            Scenario::AnyTool => {
                self.effects.push(Effect::TestedName(name, span));
                Truth::Maybe
            }
            Scenario::Tool(requested) if *requested == name => Truth::Dispatch,
            Scenario::RoutedTool(requested, _) | Scenario::StoredTool(requested, _) if *requested == name => Truth::Yes,
            Scenario::UnknownTool => self.miss(),
            _ => Truth::No,
        }
    }

    fn miss(&mut self) -> Truth {
        self.misses += 1;
        Truth::No
    }

    fn test_method(&mut self, method: &str) -> Option<Truth> {
        match self.scenario() {
            Scenario::Anything => return None,
            Scenario::OtherRequest => return (method == TOOLS_CALL).then_some(Truth::No),
            _ => {}
        }
        if method == TOOLS_CALL {
            self.effects.push(Effect::TestedMethod);
        }
        Some((method == TOOLS_CALL).into())
    }

    /// Compares an unknown value with another, if it is the request's method or the tool's name.
    pub(super) fn test_request(&mut self, unknown: &Alt, other: &Alt) -> Option<Truth> {
        match other.as_literal() {
            Some((text, span)) if unknown.origin == Origin::ToolName && !text.is_empty() => {
                Some(self.test_name(text, span))
            }
            Some((text, _)) if is_method(&text) && unknown.origin != Origin::Argument && text.contains('/') => {
                self.test_method(&text)
            }
            Some((text, _)) if is_method(&text) && unknown.origin == Origin::Request => self.test_method(&text),
            None if unknown.origin == Origin::ToolName
                && other.origin != Origin::ToolName
                && other.unknown().is_some() =>
            {
                Some(self.look_up_name())
            }
            _ => None,
        }
    }

    /// Whether something that is filled at run time holds the tool's name.
    pub(super) fn look_up_name(&mut self) -> Truth {
        self.effects.push(Effect::LookedUpName);
        self.has_picked = true;
        match self.scenario() {
            Scenario::UnknownTool => self.miss(),
            _ => Truth::Maybe,
        }
    }

    /// The `Option` that a lookup of the tool's name gives.
    pub(super) fn found_by_name(&mut self, found: Value) -> Value {
        let missing = Value::none_for(Some(Origin::ToolName));
        if self.look_up_name() == Truth::No { missing } else { found.wrapped(Tag::Some).or(missing) }
    }

    /// Calls the function that the tool's name picked from a table.
    pub(super) fn call_picked(&mut self, function: &Value, call: Call) -> Value {
        self.has_picked = false;
        let is_unknown = function.iter().all(|alt| alt.unknown().is_some());
        let handler = match self.whole_scenario() {
            Scenario::StoredTool(_, stored) if is_unknown => stored.clone(),
            _ => function.clone(),
        };
        self.effects.extend(is_unknown.then_some(Effect::CalledStoredHandler));
        self.marked(&Mark { is_dispatch: true, ..Mark::default() }, call.span, |this| {
            let value = this.call_value(&handler, call);
            // What an unknown function gives must be split here, for its failure to be the tool's.
            let output = function.first().map(|alt| alt.ty().argument(0)).unwrap_or_default();
            this.coerce(&value, &output, call.span)
        })
    }

    /// Notes a handler that is put into a table under a name, alone or in a struct.
    pub(super) fn note_stored_handler(&mut self, name: &Value, entry: &Value) {
        let in_field = entry
            .only()
            .and_then(|alt| alt.record()?.fields.iter().map(|(_, part)| part).find(|part| is_callable(part)));
        if let Some(handler) = Some(entry)
            .filter(|it| is_callable(it) || it.iter().any(|alt| alt.ty().head == Head::Function))
            .or(in_field)
        {
            self.effects.push(Effect::Stored(tool_name(name), handler.clone()));
        }
    }

    /// The tool's name as a literal, for `starts_with` and the like.
    pub(super) fn requested_name(&mut self) -> Option<Name> {
        match self.whole_scenario() {
            Scenario::Tool(name) | Scenario::RoutedTool(name, _) | Scenario::StoredTool(name, _) => Some(*name),
            Scenario::UnknownTool => Some("\0".into()),
            _ => None,
        }
    }

    /// Matches an unknown value against a variant that serde or an SDK chooses by the method or the tool's name.
    pub(super) fn test_request_variant(&mut self, alt: &Alt, variant: &Resolved, span: Span) -> Option<Truth> {
        let (id, index) = match variant {
            Resolved::Variant(id, index) if alt.unknown().is_some() => (*id, *index),
            Resolved::Extern(item) if alt.origin == Origin::Request => {
                return match guesses::request_variant(&item.name) {
                    Some(method) => self.test_method(method),
                    None => self.declared_tool(item.name).map(|(_, name, declared)| self.test_name(name, declared)),
                };
            }
            _ => return None,
        };
        let adt = self.program.adt(id);
        let names = adt.serde();
        if names.variants.iter().any(|variant| variant.name == TOOLS_CALL) {
            return self.test_method(&names.variants[index].name);
        }
        let is_tool = alt.origin == Origin::ToolName
            || (alt.origin == Origin::Request && names.tagging == Tagging::Key("name".into()));
        is_tool.then(|| self.test_name(guesses::parsed_variant_name(&adt, index), span))
    }

    /// The origin of a part of the request.
    pub(super) fn request_part(&mut self, whole: &Alt, key: Name, is_json: bool) -> Option<Origin> {
        if whole.origin == Origin::ToolName {
            return Some(if key == "0" || key == "1" { Origin::ToolName } else { Origin::Argument });
        }
        let starts_request =
            matches!(key.as_str(), "params" | "method") && matches!(whole.origin, Origin::Own | Origin::Io);
        if whole.origin != Origin::Request && (!starts_request || matches!(self.scenario(), Scenario::Anything)) {
            return None;
        }
        Some(match key.as_str() {
            "name" | "tool_name" => Origin::ToolName,
            "arguments" | "args" => Origin::Argument,
            "params" | "method" | "id" | "jsonrpc" | "_meta" | "meta" | "request" | "0" | "1" | "2" => Origin::Request,
            _ if is_json => Origin::Argument,
            _ => Origin::Own,
        })
    }

    /// Leaves out the arms that the request rules out. This keeps a run for each tool from being quadratic.
    pub(super) fn possible_arms<'m>(&mut self, choice: &'m Match, scrutinee: &Value) -> Vec<&'m Arm> {
        let is_unknown = |alt: &Alt| {
            alt.payload(Tag::Some)
                .map_or(alt.unknown().is_some(), |inner| inner.iter().all(|alt| alt.unknown().is_some()))
        };
        let wanted = match scrutinee.only() {
            Some(alt) if alt.origin == Origin::ToolName => self.requested_name(),
            _ if scrutinee.iter().any(is_unknown) && choice.has_arm_for(name!(TOOLS_CALL)) => {
                self.scenario().is_tool_call().then(|| TOOLS_CALL.into())
            }
            _ => None,
        };
        wanted.map_or_else(|| choice.arms.iter().collect(), |text| choice.arms_for(text))
    }

    /// The name that an implementor of a tool trait gives itself.
    pub(super) fn own_name(&mut self, ty: &Ty) -> Option<(Name, Span)> {
        guesses::NAMING_MEMBERS.iter().find_map(|member| self.named_by(ty, member))
    }

    pub fn named_by(&mut self, ty: &Ty, member: &str) -> Option<(Name, Span)> {
        let value = match self.program.member(ty, member.into())? {
            Member::Constant(id) => self.constant(id),
            Member::Function(id) if self.program.function(id).syntax.parameters.len() <= 1 => {
                let function = Shape::Function(Resolved::Function(id, ty.clone())).into();
                self.apply(&function, &[Value::unknown(ty.clone(), Origin::Own)], Span::default())
            }
            _ => return None,
        };
        tool_name(&value)
    }

    /// A constant of a trait, for a type that may not be known.
    pub(super) fn trait_constant(&mut self, ty: &Ty, name: Name) -> Value {
        let Head::Dyn(id) = ty.head else { return Value::opaque() };
        let mut values = Vec::new();
        for implementor in self.program.implementors(id) {
            if let Some(Member::Constant(id)) = self.program.member(&implementor, name) {
                values.push(self.constant(id));
            }
        }
        Value::union(values).or_opaque()
    }
}

/// The name in a string or in a tool's description.
pub fn tool_name(value: &Value) -> Option<(Name, Span)> {
    let alt = value.only()?;
    match &alt.shape {
        Shape::Record(record) => tool_name(record.field("name").or(record.field("0"))?),
        Shape::Text(pieces) => {
            let mut text = String::new();
            let mut place = None;
            for piece in pieces.iter() {
                let (part, span) = match piece {
                    Piece::Literal(part, span) => (*part, *span),
                    Piece::Shown(inner, _) => tool_name(inner)?,
                    _ => return None,
                };
                text.push_str(&part);
                place = Some(span);
            }
            Some((text.as_str().into(), place?))
        }
        Shape::Unknown(unknown) if unknown.inner.only().is_some_and(|inner| inner.tag() == Some(Tag::ToolBuilder)) => {
            tool_name(&unknown.inner)
        }
        _ => None,
    }
}
