//! Finds servers that use no SDK: the code that tests for `tools/call`, up to where its responses are made.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::entries::Entries;
use super::eval::{Effect, Scenario};
use super::parameters::Given;
use super::survey::Survey;
use super::{UnitId, outcome, silences, wire};
use crate::program::FunctionId;
use crate::protocol::TOOLS_CALL;
use crate::source::Name;
use crate::syntax::{Code, Variant};
use crate::value::{Alt, Tag};

const MAX_CLIMB: usize = 5;
const MAX_CALLERS: usize = 12;

/// How far a function gets with a `tools/call` request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// It never asks for the method.
    Unrelated,
    /// Its callers must make the responses.
    Unanswered,
    /// It makes this many responses, but leaves some failures to its callers.
    Partial(usize),
    /// As `Partial`, in a loop that sends the responses.
    Loop(usize),
    Answered(usize),
}

/// A search upwards from the functions that name the method.
struct Search {
    unit: UnitId,
    leads: Vec<FunctionId>,
    /// From one of the leads to the function in hand.
    path: Vec<FunctionId>,
    reaches: FxHashMap<FunctionId, Reach>,
    callers: FxHashMap<FunctionId, Vec<FunctionId>>,
}

impl Reach {
    fn responses(self) -> usize {
        match self {
            Reach::Unrelated | Reach::Unanswered => 0,
            Reach::Partial(count) | Reach::Loop(count) | Reach::Answered(count) => count,
        }
    }
}

impl Survey {
    pub fn find_hand_written(&mut self, unit: UnitId, entries: &mut Entries) {
        let krate = self.crates[unit.0].id;
        let variants = self.method_variants(unit);
        let says_method = |code: &Code| code.text().contains("tools/call\"") || code.mentions_any(&variants);
        let mut roots = IndexSet::new();
        let leads = self.program().functions_where(&[krate], says_method);
        let (path, reaches, callers) = Default::default();
        let mut search = Search { unit, leads: leads.clone(), path, reaches, callers };
        for &id in &leads {
            let reach = self.following(leads.clone(), |this| this.reach(unit, id, id));
            if reach != Reach::Unrelated {
                search.path = vec![id];
                roots.extend(self.climb(id, reach, &mut search));
            }
        }
        entries.dispatchers.extend(roots.into_iter().map(|id| self.handler(unit, id, None)).collect::<Vec<_>>());
    }

    /// The variants that serde reads from the method's name.
    fn method_variants(&mut self, unit: UnitId) -> Vec<Name> {
        let program = &self.evaluator.program;
        let mut names = Vec::new();
        for krate in &self.crates[..=unit.0] {
            for adt in program.krate(krate.id).adts.iter().map(|&id| program.adt(id)).filter(|adt| adt.syntax.is_enum) {
                let is_renamed = |variant: &&Variant| {
                    variant.attributes.string("serde", "rename").is_some_and(|name| name == TOOLS_CALL)
                };
                names.extend(adt.syntax.variants.iter().filter(is_renamed).map(|variant| variant.name));
            }
        }
        names.sort();
        names
    }

    /// `lead` is the function that tests the method, which is `id` or is called from it.
    fn reach(&mut self, unit: UnitId, id: FunctionId, lead: FunctionId) -> Reach {
        let lead = self.program().function(lead).syntax.span;
        let handler = self.handler(unit, id, None);
        let mut ask = |scenario| {
            let run = self.probe(unit, scenario, |evaluator| handler.call(evaluator, Given::Request));
            let responses = outcome::responses(&self.evaluator.program, &run);
            let is_for_tool = |it: &Alt| {
                it.history.steps().iter().any(|step| lead.contains(step.span))
                    || wire::has_result(&self.evaluator.program, it)
            };
            let answers = responses.iter().any(is_for_tool);
            (run, responses.len(), answers)
        };
        let (unknown, count, answers_unknown) = ask(Scenario::UnknownTool);
        if !unknown.effects.iter().any(|effect| matches!(effect, Effect::TestedMethod)) {
            return Reach::Unrelated;
        } else if count == 0 {
            return Reach::Unanswered;
        }
        // A function may answer an unknown tool and still leave the failures of its tools to its callers.
        let (any, _, answers_tool) = ask(Scenario::AnyTool);
        let sends = any.effects.iter().any(|effect| matches!(effect, Effect::Sent(_)));
        let can_fail = [&unknown, &any].iter().any(|run| run.value.iter().any(|alt| alt.tag() == Some(Tag::Err)));
        match (answers_unknown || answers_tool, can_fail) {
            // Its responses only turn requests away.
            (false, _) => Reach::Unanswered,
            _ if sends && silences::leaves_loop(&any.value) => Reach::Loop(count),
            (_, true) => Reach::Partial(count),
            (_, false) => Reach::Answered(count),
        }
    }

    /// The functions, from `id` upwards, that best show what becomes of its outcomes.
    fn climb(&mut self, id: FunctionId, reach: Reach, search: &mut Search) -> Vec<FunctionId> {
        let mut tops = Vec::new();
        if !matches!(reach, Reach::Answered(_)) && search.path.len() <= MAX_CLIMB {
            let (unit, crates) = (search.unit, self.dependents(search.unit));
            let mut callers =
                search.callers.entry(id).or_insert_with(|| self.program().possible_callers(&crates, id)).clone();
            let file = self.program().function(id).syntax.span.file;
            callers.retain(|caller| !search.path.contains(caller));
            callers.sort_by_key(|&caller| self.evaluator.program.function(caller).syntax.span.file != file);
            for caller in callers.into_iter().take(MAX_CALLERS) {
                search.path.push(caller);
                let leads = [&search.leads[..], &search.path].concat();
                let further = match search.reaches.get(&caller) {
                    // Through another callee it may be related.
                    Some(&known) if known != Reach::Unrelated => known,
                    _ => self.following(leads, |this| this.reach(unit, caller, search.path[0])),
                };
                search.reaches.insert(caller, further);
                let shows_more = further.responses() > reach.responses()
                    || matches!((reach, further), (Reach::Partial(_), Reach::Loop(_)));
                if further != Reach::Unrelated && (reach == Reach::Unanswered || shows_more) {
                    tops.extend(self.climb(caller, further, search));
                }
                search.path.pop();
            }
        }
        // With no response in sight, the first function still shows the tools and their results.
        if tops.is_empty() && (reach != Reach::Unanswered || search.path.len() == 1) {
            tops.push(id);
        }
        tops
    }
}
