//! What a client does with the result of a tool call.

use super::call::Call;
use super::{Effect, Evaluator, ResultUse};
use crate::flow::{guesses, phrases, wire};
use crate::program::{Head, Ty};
use crate::protocol::TOOLS_CALL;
use crate::source::{Name, Span};
use crate::syntax::{Code, MacroCall};
use crate::value::{Alt, Interest, Origin, ResultPart, Shape, Tag, Unknown, Value};

impl Evaluator {
    /// The result of a tool call that is made at `span`.
    pub(super) fn call_result(&mut self, ty: Ty, span: Span) -> Value {
        self.effects.push(Effect::UsedResult(span, ResultUse::Called, span));
        Value::unknown(ty, Origin::CallResult(span, ResultPart::Whole))
    }

    /// What a call gives is a tool's result, if it is handed the method `tools/call` or such a request.
    pub(super) fn as_call_result(&mut self, value: Value, call: Call) -> Value {
        let is_method = |alt: &Alt| alt.as_literal().is_some_and(|(text, _)| text == TOOLS_CALL);
        let is_request = |alt: &Alt| {
            wire::get(&wire::entries(&self.program, alt), "method").is_some_and(|method| method.iter().any(is_method))
        };
        let has_method = call.arguments.len() > 1
            && call.places.iter().zip(call.arguments).any(|(place, value)| {
                value.iter().any(is_method) && place.as_identifier().is_none_or(|name| self.frame.slot(name).is_none())
            });
        let has_request =
            self.frame.pending_call.is_some() && call.arguments.iter().any(|value| value.iter().any(is_request));
        let callee = self.frame.callees.last().map(|&id| self.program.function(id));
        // The request was sent by an earlier call, and this one waits for the answer.
        let pending = self.frame.pending_call.filter(|_| {
            let name = self.program.sources.text(call.span).split('(').next().unwrap_or_default();
            !has_method && !has_request && guesses::reads_response(name)
        });
        if !(has_method || has_request || pending.is_some()) || value.iter().any(is_request) {
            self.frame.pending_call = self.frame.pending_call.or(has_method.then_some(call.span));
            return value;
        }
        let span = pending.unwrap_or(self.frame.site(call.span));
        let mut is_answer = false;
        let answer = value.flat_map(|alt| {
            let inner = alt.payload(Tag::Ok).cloned().unwrap_or_else(|| alt.clone().into());
            let can_be_answer = |alt: &Alt| {
                alt.unknown().is_some()
                    && matches!(alt.ty().head, Head::Unknown | Head::Adt(_) | Head::Extern(..) | Head::Result)
            };
            if !inner.iter().any(can_be_answer) {
                return alt.clone().into();
            }
            is_answer = true;
            let result = self.call_result(inner[0].ty(), span);
            if alt.tag() == Some(Tag::Ok) { result.wrapped(Tag::Ok) } else { result }
        });
        if is_answer
            && callee.is_some_and(|callee| callee.syntax.body.as_ref().is_some_and(|body| mentions_flag(&body.code)))
        {
            self.effects.push(Effect::UsedResult(span, ResultUse::ReadIsError, span));
        }
        answer
    }

    /// The origin of a part of a tool's result.
    pub(super) fn result_part(&mut self, whole: &Alt, key: Name, span: Span) -> Option<Origin> {
        let Origin::CallResult(call, part) = whole.origin else { return None };
        let usage = match key.rsplit('/').next().unwrap_or_default() {
            "is_error" | "isError" => ResultUse::ReadIsError,
            "resultType" | "result_type" | "status" => return Some(Origin::CallResult(call, ResultPart::Completeness)),
            "result" | "task" | "payload" | "0" if !key.contains("content") => {
                return Some(Origin::CallResult(call, part));
            }
            "structuredContent" | "structured_content" => ResultUse::ReadContent,
            _ if key.contains("content") => ResultUse::ReadContent,
            _ => return Some(Origin::Io),
        };
        self.effects.push(Effect::UsedResult(call, usage, span));
        Some(Origin::Io)
    }

    /// Notes a comparison of `alt` with a constant, a variant or a string of this name.
    pub(super) fn note_completeness_test(&mut self, alt: &Alt, name: Name, span: Span) {
        if let Origin::CallResult(call, _) = alt.origin
            && ["complete", "completed"].iter().any(|word| name.eq_ignore_ascii_case(word))
        {
            self.effects.push(Effect::UsedResult(call, ResultUse::TestedComplete, span));
        }
    }

    /// A method of an SDK's result type.
    pub(super) fn result_method(&mut self, receiver: &Alt, name: Name, span: Span) -> Option<Value> {
        let Origin::CallResult(call, part) = receiver.origin else { return None };
        let usage = match name.as_str() {
            "is_complete" | "is_completed" | "as_complete" | "into_complete" => ResultUse::TestedComplete,
            "is_error" | "has_error" | "is_success" => ResultUse::ReadIsError,
            "into_typed" | "first_text" | "all_text" | "text" | "content" if part == ResultPart::Whole => {
                ResultUse::ReadContent
            }
            "status" | "result_type" => {
                return Some(Value::unknown(Ty::default(), Origin::CallResult(call, ResultPart::Completeness)));
            }
            _ => return None,
        };
        self.effects.push(Effect::UsedResult(call, usage, span));
        let keeps_result = name.ends_with("_complete") && !name.starts_with("is");
        Some(Shape::Unknown(Unknown::of(Ty::default(), if keeps_result { receiver.origin } else { Origin::Io })).into())
    }

    /// Notes the results and responses among the arguments of code that we cannot see.
    pub(super) fn note_handed_on(&mut self, arguments: &[Value], span: Span) {
        for value in arguments.iter().filter(|value| value.interest() > Interest::Plain) {
            for call in whole_results(value) {
                self.effects.push(Effect::UsedResult(call, ResultUse::HandedOn, span));
            }
            let responses: Value = wire::responses(&self.program, value).into_iter().collect();
            if !responses.is_empty() {
                self.effects.extend([Effect::Sent(responses), Effect::Wrote(span)]);
            }
        }
    }

    /// Log macros are not evaluated, but what they say counts.
    pub(super) fn note_macro_text(&mut self, call: &MacroCall) {
        let holders = self.frame.locals.iter().filter(|(_, value)| value.iter().any(Alt::holds_result));
        let results: Vec<Span> = holders.flat_map(|(_, value)| whole_results(value)).collect();
        if results.is_empty() {
            return;
        }
        if phrases::claims_success(call.arguments.text()) {
            self.effects.push(Effect::ClaimedSuccess);
        }
        if mentions_flag(&call.arguments) {
            self.effects.extend(
                results.into_iter().map(|result| Effect::UsedResult(result, ResultUse::ReadIsError, call.span)),
            );
        }
    }
}

pub fn mentions_flag(code: &Code) -> bool {
    code.mentions("isError") || code.mentions("is_error")
}

/// The calls whose whole results are in `value`.
pub fn whole_results(value: &Value) -> Vec<Span> {
    fn gather(value: &Value, depth: usize, into: &mut Vec<Span>) {
        const MAX_DEPTH: usize = 4;
        for alt in value.iter().filter(|alt| alt.holds_result() && depth <= MAX_DEPTH) {
            match (&alt.shape, alt.origin) {
                (_, Origin::CallResult(call, ResultPart::Whole)) => into.push(call),
                (Shape::Closure(_), _) => {}
                _ if alt.tag() == Some(Tag::Err) => {}
                _ => alt.for_each_part(|part| gather(part, depth + 1, into)),
            }
        }
    }
    let mut calls = Vec::new();
    gather(value, 0, &mut calls);
    calls
}
