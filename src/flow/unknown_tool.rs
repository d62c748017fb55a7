//! Picks, from all that a call of a tool that does not exist may get, the answers that say so.

use rustc_hash::FxHashSet;

use super::dispatch::Dispatcher;
use super::escape::{Homes, Refusals};
use super::eval::Scenario;
use super::outcome::{Outcome, OutcomeKey};
use super::replies::{Audience, blame};
use super::survey::Survey;
use super::{Occasion, Wording, phrases, text};
use crate::protocol::{Channel, METHOD_NOT_FOUND};
use crate::value::{Blame, Origin};

impl Survey {
    /// `unshared` are the outcomes that no known tool has too.
    pub fn serve_unknown(&mut self, dispatcher: &Dispatcher, unshared: &FxHashSet<OutcomeKey>) {
        let (handler, outcomes) = (&dispatcher.handler, &dispatcher.for_unknown_tool);
        let is_only_answer = unshared.len() == 1 && !dispatcher.declining.is_empty() && !dispatcher.is_proxy();
        let can_choose_code = handler.sdk.as_ref().is_none_or(|(sdk, delivery)| delivery.keeps_code(sdk.release()));
        let homes = Homes::default().or(handler.extent);
        for outcome in &outcomes.all {
            let is_unshared = unshared.contains(&outcome.key());
            let is_made_here = outcome.span.is_some() && outcome.history.cause.is_none_or(|cause| cause == Origin::Own);
            let is_answer = (outcome.channel != Channel::Success || !outcomes.has_gaps)
                && (self.denies_tool(outcome) || (is_unshared && is_only_answer && is_made_here))
                && !self.is_for_unknown_method(outcome, dispatcher);
            // An error that starts in the dispatcher itself is no callee's answer.
            let is_own = outcome.history.first_span().is_some_and(|start| handler.extent.contains(start));
            let refusals = Refusals {
                branches: &dispatcher.declining,
                is_presumed: outcome.channel != Channel::ProtocolError || !is_own,
            };
            let (occasion, refusals) = match (is_answer && can_choose_code, is_unshared || is_answer) {
                (true, _) => (Occasion::UnknownTool, Some(refusals)),
                _ if dispatcher.is_proxy() => continue,
                (_, true) => (Occasion::RefusedTool, None),
                _ => (Occasion::ToolCall, None),
            };
            self.add_replies(
                &[outcome],
                &Audience { refusals, ..Audience::new(handler.unit, dispatcher.server, occasion, &homes) },
            );
        }
    }

    /// Whether `outcome` says that there is no such tool, and not that it may not be called.
    fn denies_tool(&self, outcome: &Outcome) -> bool {
        let wordings = text::wordings(&self.evaluator.program, &outcome.text);
        let may_be_policy = || wordings.iter().any(|it| phrases::may_refuse_by_policy(&it.outline()));
        let is_plain_denial = |text: String| phrases::denies_tool(&text) && !phrases::may_refuse_by_policy(&text);
        let is_said_in_details = || {
            let details = text::wordings(&self.evaluator.program, &outcome.details);
            details.iter().map(Wording::outline).any(is_plain_denial)
        };
        blame(outcome, &wordings) == Blame::ToolName && (!may_be_policy() || is_said_in_details())
    }

    /// Where the method is rewritten before it is tested, the branch for unknown methods seems open to a tool call.
    fn is_for_unknown_method(&mut self, outcome: &Outcome, dispatcher: &Dispatcher) -> bool {
        let way = outcome.history.steps();
        let is_declined = way.iter().any(|step| dispatcher.declining.iter().any(|it| it.branch.contains(step.span)));
        let wordings = text::wordings(&self.evaluator.program, &outcome.text);
        dispatcher.tests_method
            && !is_declined
            && outcome.codes.iter().any(|code| code.number == METHOD_NOT_FOUND)
            && !wordings.iter().any(|wording| wording.holds(&["tool", "Tool"]))
            && self
                .ask(&dispatcher.handler, Scenario::OtherRequest)
                .outcomes
                .all
                .iter()
                .any(|other| other.history.steps() == way)
    }
}
