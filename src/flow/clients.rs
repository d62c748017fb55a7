//! Finds the tool calls that a client makes, and follows each result as far up as it is handed.

use indexmap::{IndexMap, IndexSet};

use super::eval::{Effect, ResultUse, Run, Scenario, mentions_flag, whole_results};
use super::survey::{Survey, function_value};
use super::{ClientCall, UnitId, guesses};
use crate::program::{FunctionId, Head, Ty};
use crate::source::Span;
use crate::syntax::{Code, occurrences};
use crate::value::{Origin, ResultPart, Value};

const MAX_CLIMB: usize = 3;
const COMPLETENESS_WORDS: &[&str] = &["resultType", "result_type", "is_complete", "CallToolResponse"];

impl Survey {
    pub fn find_client_calls(&mut self, unit: UnitId) {
        let krate = self.crates[unit.0].id;
        let words: Vec<&str> = self.crates[unit.0].sdks.iter().flat_map(|sdk| sdk.sdk.calling_words()).collect();
        let may_call =
            |code: &Code| may_send_method(code.text()) || words.iter().any(|word| is_called(code.text(), word));
        let mut functions: IndexSet<FunctionId> =
            self.program().functions_where(&[krate], may_call).into_iter().collect();
        let (crates, mut done) = (self.dependents(unit), 0);
        for _ in 0..=MAX_CLIMB {
            self.following(functions.clone(), |this| {
                for index in std::mem::replace(&mut done, functions.len())..functions.len() {
                    let id = functions[index];
                    let run = this.probe_function(unit, id);
                    if this.add_calls(unit, id, &run) {
                        functions.extend(this.program().possible_callers(&crates, id));
                    }
                }
            });
        }
        for id in
            self.program().functions_where(&[krate], |code| COMPLETENESS_WORDS.iter().any(|word| code.mentions(word)))
        {
            self.judge_helper(unit, id);
        }
    }

    /// Returns whether the function hands a result that it has not checked to its callers.
    fn add_calls(&mut self, unit: UnitId, id: FunctionId, run: &Run) -> bool {
        let syntax = self.program().function(id).syntax.clone();
        let gives_verdict =
            syntax.output.spelling().contains(&"bool".into()) && !guesses::asks_completeness(&syntax.name);
        let says_success = run.effects.iter().any(|effect| matches!(effect, Effect::ClaimedSuccess));
        let claims_success = gives_verdict || says_success;
        let mut calls: IndexMap<Span, ClientCall> = IndexMap::new();
        for effect in &run.effects {
            let &Effect::UsedResult(span, usage, place) = effect else { continue };
            let (completeness_checks, content_uses) = Default::default();
            let call = calls.entry(span).or_insert(ClientCall {
                unit,
                span,
                completeness_checks,
                content_uses,
                claims_success,
                reads_is_error: false,
                is_handed_on: false,
            });
            match usage {
                ResultUse::TestedComplete => call.completeness_checks.push(place),
                ResultUse::ReadContent => call.content_uses.push(place),
                ResultUse::ReadIsError => call.reads_is_error = true,
                ResultUse::HandedOn => call.is_handed_on = true,
                ResultUse::Called => {}
            }
        }
        let returned = whole_results(&run.value);
        let (open, closed): (Vec<_>, Vec<_>) =
            calls.into_values().partition(|call| returned.contains(&call.span) && !call.reads_is_error);
        self.facts.calls.extend(closed);
        let is_open = !open.is_empty();
        // No caller can take back what was logged.
        self.facts.calls.extend(
            open.into_iter().filter(|_| says_success).map(|call| ClientCall { content_uses: Vec::new(), ..call }),
        );
        is_open
    }

    /// A function that is given a result, by no call that we saw.
    fn judge_helper(&mut self, unit: UnitId, id: FunctionId) {
        let syntax = self.program().function(id).syntax.clone();
        let crates = self.dependents(unit);
        let program = &self.evaluator.program;
        let checks_flag = |caller: FunctionId| {
            program.function(caller).syntax.body.as_ref().is_some_and(|body| mentions_flag(&body.code))
        };
        let is_reached = self
            .facts
            .calls
            .iter()
            .flat_map(|call| &call.completeness_checks)
            .any(|&check| syntax.span.contains(check));
        if is_reached || program.possible_callers(&crates, id).into_iter().any(checks_flag) {
            return;
        }
        let is_sample = self.is_sample(unit);
        let mut arguments = Vec::new();
        for (_, ty) in self.evaluator.parameters(id, &Ty::default()) {
            let name = self.program().type_name(ty.head).unwrap_or_default();
            let is_result = guesses::is_tool_result_type(&name) || (is_sample && ty.head != Head::Text);
            arguments.push(Value::unknown(
                ty,
                if is_result { Origin::CallResult(syntax.name_span, ResultPart::Whole) } else { Origin::Own },
            ));
        }
        let function = function_value(id, Ty::default());
        let mut run =
            self.probe(unit, Scenario::Anything, |evaluator| evaluator.apply(&function, &arguments, syntax.name_span));
        if run.effects.iter().any(|effect| matches!(effect, Effect::UsedResult(_, ResultUse::TestedComplete, _))) {
            run.effects.retain(|effect| !matches!(effect, Effect::UsedResult(call, ..) if *call != syntax.name_span));
            self.add_calls(unit, id, &run);
        }
    }
}

/// Whether the method's name stands in the code other than in a test for it.
fn may_send_method(code: &str) -> bool {
    const METHOD: &str = "tools/call\"";
    occurrences(code, METHOD).any(|at| {
        let (before, after) =
            (code[..at].trim_end_matches('"').trim_end(), code[at + METHOD.len()..].trim_start_matches([')', ' ']));
        !(before.ends_with("==") || before.ends_with("!=") || after.starts_with("=>") || after.starts_with('|'))
    })
}

fn is_called(code: &str, method: &str) -> bool {
    occurrences(code, method)
        .any(|at| code[..at].ends_with(['.', ':']) && code[at + method.len()..].starts_with(['(', ':']))
}
