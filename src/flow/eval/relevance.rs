//! How closely a call is followed. Most of a workspace can change no reply, and most details of an argument cannot.

use super::Evaluator;
use super::call::Call;
use super::request::{Asked, Scenario};
use crate::flow::{guesses, wire};
use crate::program::{FunctionDef, FunctionId, Head, Program, Signature, Ty};
use crate::protocol::TOOLS_CALL;
use crate::source::Span;
use crate::syntax::Function;
use crate::value::{Alt, Interest, Origin, Shape, Tag, Value};
use crate::workspace::relative;

/// A function with a longer body sees only the arguments that can change an outcome.
const SMALL_BODY_BYTES: usize = 1200;

/// All code in a crate up to this size counts as near MCP.
const SMALL_CRATE_BYTES: usize = 128 << 10;

impl Evaluator {
    /// The arguments with which a function is evaluated. `None` if its signature says all that matters.
    pub(super) fn narrowed_arguments(
        &mut self,
        id: FunctionId,
        signature: &Signature,
        call: Call,
    ) -> Option<Vec<Value>> {
        let function = &self.program.function(id);
        let syntax = &function.syntax;
        let is_small = is_small(syntax);
        if !is_small
            && self.leads.as_ref().is_some_and(|leads| !leads.contains(&id))
            && !call.arguments.iter().flat_map(|it| it.iter()).any(is_trace)
        {
            self.asked = Asked::Tool;
            return None;
        }
        let is_near = self.is_near_mcp(function);
        let (mut arguments, mut is_given_something) = (Vec::with_capacity(signature.parameters.len()), false);
        for (index, ty) in signature.parameters.iter().enumerate() {
            let argument = self.coerce(&call.argument(index), ty, call.span);
            let is_telling = is_near || self.is_telling(&argument, ty);
            is_given_something |= is_telling;
            arguments.push(match (is_telling, is_small) {
                (true, true) => argument,
                _ if is_selector(&argument, syntax) => argument,
                (true, false) => widened(&self.program, &argument),
                (false, true) if argument.iter().all(is_simple) => argument,
                (false, _) => blurred(&argument, ty),
            });
        }
        let gives_something = || {
            let output = syntax.output.spelling();
            output.iter().any(|name| guesses::may_report_failure(name)) || (is_small && !output.is_empty())
        };
        (is_near || is_given_something || gives_something()).then_some(arguments)
    }

    /// For a large function that gives nothing back, as a logger does: arguments with which each of its branches runs.
    /// If it has no effect with these, it has none with the true ones.
    pub(super) fn blurred_for_procedure(
        &mut self,
        id: FunctionId,
        signature: &Signature,
        call: Call,
    ) -> Option<Vec<Value>> {
        let function = self.program.function(id);
        let gives_nothing = signature.output == Ty::of(Head::Tuple)
            && function.syntax.parameters.iter().all(|parameter| !parameter.is_mutable_borrow);
        let is_given_something = || call.arguments.iter().any(|argument| argument.interest() > Interest::Plain);
        if !gives_nothing || is_small(&function.syntax) || self.leads.is_some() || !is_given_something() {
            return None;
        }
        let can_have_effect = |alt: &Alt| {
            let is_result = alt.holds_result() || matches!(alt.origin, Origin::CallResult(..));
            is_result || alt.holds_function() || alt.tag() == Some(Tag::Json)
        };
        let needs_detail = |argument: &Value| {
            argument.iter().any(can_have_effect) || !wire::responses(&self.program, argument).is_empty()
        };
        if call.arguments.iter().any(needs_detail) {
            return None;
        }
        // Unless a router has chosen the tool, this may be the function that does.
        if call.arguments.iter().any(has_request_part) && !matches!(self.scenario(), Scenario::RoutedTool(..)) {
            return None;
        }
        let blur = |(index, ty): (usize, &Ty)| match call.argument(index) {
            argument if has_request_part(&argument) => Value::unknown(ty.clone(), Origin::Argument),
            argument => blurred(&argument, ty),
        };
        Some(signature.parameters.iter().enumerate().map(blur).collect())
    }

    /// Whether an argument is a failure, a function or a part of the request, and not just something that holds one.
    fn is_telling(&self, argument: &Value, declared: &Ty) -> bool {
        let may_be_failure = match declared.head {
            Head::Adt(_) | Head::Extern(..) => {
                self.program.type_name(declared.head).is_some_and(|name| guesses::may_report_failure(&name))
            }
            _ => true,
        };
        argument.iter().any(|alt| match &alt.shape {
            Shape::Closure(_) | Shape::Function(_) => true,
            Shape::Unknown(_) if alt.interest == Interest::Steering => true,
            _ => may_be_failure && (alt.history.role.is_failure() || alt.tag() == Some(Tag::Err)),
        })
    }

    /// In a small crate all code is, as following it costs nothing.
    fn is_near_mcp(&mut self, function: &FunctionDef) -> bool {
        let (program, id) = (&self.program, function.syntax.span.file);
        *self.files_near_mcp.entry(id).or_insert_with(|| {
            let (file, krate) = (program.sources.file(id), program.crate_of(function.home.module));
            let is_about_mcp = || guesses::is_about_mcp(&relative(&file.path, &program.workspace.base), &file.text);
            program.krate(krate).bytes <= SMALL_CRATE_BYTES || (self.mcp_crates.contains(&krate) && is_about_mcp())
        })
    }
}

fn is_small(function: &Function) -> bool {
    function.body.as_ref().is_none_or(|body| body.code.text().len() <= SMALL_BODY_BYTES)
}

/// Whether it is something that a search for requests, results or codes must follow.
fn is_trace(alt: &Alt) -> bool {
    alt.interest > Interest::Plain
        || matches!(alt.shape, Shape::Int(..-1, _))
        || alt.as_literal().is_some_and(|(text, _)| text == TOOLS_CALL)
}

/// Whether it is a part of the request, or has one as a field.
fn has_request_part(value: &Value) -> bool {
    value.iter().any(|alt| match alt.record() {
        Some(record) => record.fields.iter().any(|(_, part)| part.iter().any(is_request_part)),
        None => is_request_part(alt),
    })
}

fn is_request_part(alt: &Alt) -> bool {
    matches!(alt.origin, Origin::Request | Origin::ToolName)
}

/// Whether it is, or has as its `name`, a text that the function spells out itself, most likely to test for it.
fn is_selector(argument: &Value, function: &Function) -> bool {
    let Some(body) = &function.body else { return false };
    let is_spelt = |alt: &Alt| {
        alt.as_literal().is_some_and(|(text, _)| !text.is_empty() && body.code.text().contains(&format!("\"{text}\"")))
    };
    let selects = |value: &Value| value.iter().all(|alt| alt.as_literal().is_some()) && value.iter().any(is_spelt);
    let is_request = |alt: &Alt| alt.record().and_then(|record| record.field("name")).is_some_and(selects);
    selects(argument) || argument.iter().all(is_request)
}

/// A text or a constant, which may become an error's message or code.
fn is_simple(alt: &Alt) -> bool {
    matches!(alt.shape, Shape::Text(_) | Shape::Int(..-1, _))
        || alt.record().is_some_and(|record| record.fields.is_empty())
}

/// Keeps only the type, and where the value comes from.
fn blurred(argument: &Value, declared: &Ty) -> Value {
    let own = argument.only().map(|alt| alt.ty()).filter(|ty| matches!(ty.head, Head::Adt(_)) || !declared.is_known());
    Value::unknown(own.unwrap_or_else(|| declared.clone()), argument.origin())
}

/// Forgets the details that cannot change an outcome, so that more calls share one summary.
fn widened(program: &Program, value: &Value) -> Value {
    let is_kept = |alt: &Alt| match &alt.shape {
        _ if alt.interest > Interest::Plain => true,
        Shape::Bool(_) => true,
        Shape::Int(number, _) => *number < -1,
        Shape::Unknown(unknown) => unknown.inner.is_empty(),
        _ => alt.tag() == Some(Tag::None) || alt.as_literal().is_some_and(|(text, _)| text == TOOLS_CALL),
    };
    value.flat_map(|alt| match alt.record() {
        _ if is_kept(alt) => alt.clone().into(),
        Some(record) if record.fields.is_empty() => Value::record(record.tag, [], Span::default()),
        // Which variant it is decides what a function does with a command.
        Some(record)
            if let (Tag::Variant(id, _), Some(_)) = (record.tag, value.only())
                && program.adt(id).syntax.is_enum =>
        {
            let fields = record.fields.iter().map(|(name, part)| {
                (*name, Value::unknown(part.first().map(|it| it.ty()).unwrap_or_default(), part.origin()))
            });
            Value::record(record.tag, fields, Span::default())
        }
        _ if let Some(payload) = alt.payload(Tag::Some) => widened(program, payload).wrapped(Tag::Some),
        _ => Value::unknown(alt.ty(), alt.origin),
    })
}
