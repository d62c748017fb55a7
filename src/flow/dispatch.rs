//! Runs each tool, through the dispatcher that serves it if there is one.
//!
//! A dispatcher is run once for each name that it tests, and once with a name that no tool has. What the runs share
//! happens before a tool is chosen.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Declared, Entries, Handler};
use super::escape::Homes;
use super::eval::{Effect, Refusal, Run, Scenario};
use super::outcome::{Outcome, OutcomeKey, Outcomes};
use super::parameters::Given;
use super::replies::Audience;
use super::survey::Survey;
use super::{Occasion, ServerId, Tool, ToolId, silences};
use crate::program::{FunctionId, Head};
use crate::protocol::Channel;
use crate::source::{Crash, Name, Span};
use crate::value::{Blame, StepKind};

pub(super) struct Dispatcher {
    pub handler: Handler,
    pub server: Option<ServerId>,
    /// With each place at which the name is tested.
    names: IndexMap<Name, Vec<Span>>,
    looks_up_names: bool,
    /// Whether it serves other requests too.
    pub tests_method: bool,
    /// The servers whose routers it hands the request to. Unknown stands for its own.
    routes: Vec<Head>,
    pub for_unknown_tool: Outcomes,
    pub declining: Vec<Refusal>,
    /// What a request may get whichever tool it names.
    shared: FxHashSet<OutcomeKey>,
    /// What only a tool that is looked up at run time gives.
    looked_up: FxHashSet<OutcomeKey>,
}

/// One run of a dispatcher.
pub(super) struct Served {
    pub outcomes: Outcomes,
    run: Run,
}

impl Survey {
    pub fn serve(&mut self, entries: Entries) {
        let dispatchers: Vec<Dispatcher> = entries.dispatchers.into_iter().map(|handler| self.study(handler)).collect();
        let servers: FxHashSet<Head> =
            entries.others.iter().chain(dispatchers.iter().map(|it| &it.handler)).map(|it| it.owner).collect();
        let mut routed: Vec<FxHashSet<Name>> = vec![FxHashSet::default(); dispatchers.len()];
        for tool in &entries.tools {
            let is_unserved =
                !servers.contains(&tool.handler.owner) && self.generated_server(tool, &entries.generated).is_none();
            let is_by_hand = |it: &Dispatcher| {
                it.routes.is_empty()
                    && (it.handler.owner == tool.handler.owner || is_unserved)
                    && tool.name.is_some_and(|name| it.names.contains_key(&name))
            };
            if dispatchers.iter().any(is_by_hand) {
                continue;
            }
            let router = self.router_of(tool, &dispatchers, &servers);
            router.into_iter().for_each(|index| routed[index].extend(tool.name));
            let router = router.map(|index| &dispatchers[index]);
            let server = router.map_or_else(|| self.generated_server(tool, &entries.generated), |it| it.server);
            Crash::catch(|| self.serve_declared(tool, router, server))
                .unwrap_or_else(|crash| crash.happened_in(format!("tool `{}`", tool.name.unwrap_or_default())));
        }
        for (dispatcher, routed) in dispatchers.iter().zip(&routed) {
            self.serve_by_name(dispatcher, routed);
        }
        for handler in
            entries.others.iter().chain(dispatchers.iter().filter(|it| it.tests_method).map(|it| &it.handler))
        {
            let homes = Homes::default();
            let audience = Audience::new(handler.unit, None, Occasion::OtherRequest, &homes);
            let outcomes = self.ask(handler, Scenario::OtherRequest).outcomes.all;
            let errors: Vec<_> = outcomes.iter().filter(|it| it.channel == Channel::ProtocolError).collect();
            self.add_replies(&errors, &audience);
        }
    }

    pub fn ask(&mut self, handler: &Handler, scenario: Scenario) -> Served {
        let run = self.run(handler.unit, scenario, |evaluator| handler.call(evaluator, Given::Request));
        let mut outcomes = match handler.sdk {
            Some(_) => Outcomes::of_delivered(&self.evaluator.program, &run.value),
            None => Outcomes::of_hand_written(&self.evaluator.program, &run),
        };
        // A tool may itself answer another program, such as a language server.
        let is_foreign =
            |made: Span| handler.sdk.is_none() && made.file != handler.extent.file && self.is_other_protocol(made.file);
        outcomes.all.retain(|outcome| !outcome.span.is_some_and(is_foreign));
        Served { outcomes, run }
    }

    fn study(&mut self, handler: Handler) -> Dispatcher {
        let (mut names, mut routes, mut routers) = (IndexMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
        let (mut looks_up_names, mut tests_method) = (false, false);
        for effect in self.ask(&handler, Scenario::AnyTool).run.effects {
            match effect {
                Effect::TestedName(name, span) => names.entry(name).or_default().push(span),
                Effect::LookedUpName => looks_up_names = true,
                Effect::TestedMethod => tests_method = true,
                Effect::Routed(server, router) => {
                    routes.push(server);
                    routers.extend(router);
                }
                _ => {}
            }
        }
        let Served { outcomes: for_unknown_tool, run } = self.ask(&handler, Scenario::UnknownTool);
        let declining = run
            .effects
            .iter()
            .filter_map(|it| if let Effect::Declined(refusal) = *it { Some(refusal) } else { None })
            .collect();
        let shared = for_unknown_tool.keys();
        let looked_up = if looks_up_names {
            self.ask(&handler, Scenario::UnnamedTool).outcomes.keys()
        } else {
            FxHashSet::default()
        };
        let server = self.add_written_server(&handler, &routers);
        Dispatcher {
            handler,
            server,
            names,
            looks_up_names,
            tests_method,
            routes,
            for_unknown_tool,
            declining,
            shared,
            looked_up,
        }
    }

    /// The hand-written `call_tool` through which the outcomes of a declared tool go.
    fn router_of(&self, tool: &Declared, dispatchers: &[Dispatcher], servers: &FxHashSet<Head>) -> Option<usize> {
        let owner = tool.handler.owner;
        let package = |handler: &Handler| self.facts.unit(handler.unit).package;
        let has_router = |it: &Dispatcher| it.routes.contains(&Head::Unknown);
        let is_near = |it: &Dispatcher| {
            it.handler.unit == tool.handler.unit
                || (package(&it.handler).is_some() && package(&it.handler) == package(&tool.handler))
        };
        let find = |test: &dyn Fn(&Dispatcher) -> bool| dispatchers.iter().position(test);
        find(&|it| owner != Head::Unknown && it.routes.contains(&owner))
            .or_else(|| find(&|it| has_router(it) && it.handler.owner == owner))
            .or_else(|| find(&|it| has_router(it) && !servers.contains(&owner) && is_near(it)))
    }

    fn serve_declared(&mut self, tool: &Declared, router: Option<&Dispatcher>, server: Option<ServerId>) {
        let handler = &tool.handler;
        let Run { value, effects } =
            self.run(handler.unit, Scenario::Anything, |evaluator| handler.call(evaluator, Given::Arguments));
        let mut around = Vec::new();
        let mut outcomes = Outcomes::of_delivered(&self.evaluator.program, &value);
        if let Some(router) = router.filter(|_| !value.is_empty()) {
            let served = self.ask(&router.handler, Scenario::RoutedTool(tool.name.unwrap_or_default(), value));
            outcomes = Outcomes { has_gaps: outcomes.has_gaps || served.outcomes.has_gaps, ..served.outcomes };
            around = served.run.effects;
            router.narrow(&mut outcomes, Some(tool.name.unwrap_or_default()));
        }
        let homes = Homes::default().or(handler.extent);
        let audience = Audience { is_routed: true, ..Audience::new(handler.unit, server, Occasion::ToolCall, &homes) };
        let id = self.add_served_tool(handler, tool.name, handler.name_span, &outcomes, audience);
        self.add_panics(id, silences::panics(&effects), [&effects, &around]);
    }

    /// A run for each tool that the dispatcher may serve itself, with the tool's name and where that is written.
    fn ask_by_name(&mut self, dispatcher: &Dispatcher, routed: &FxHashSet<Name>) -> Vec<(Option<Name>, Span, Served)> {
        let handler = &dispatcher.handler;
        let mut runs = Vec::new();
        for (&name, tests) in dispatcher.names.iter().filter(|(name, _)| !routed.contains(name)) {
            let served = self.ask(handler, Scenario::Tool(name));
            // Another transport may have reached the same tool.
            let known = tests.iter().copied().find(|&test| self.has_tool(name, test));
            runs.push((Some(name), known.unwrap_or_else(|| served.deciding_test(tests)), served));
        }
        if dispatcher.looks_up_names || dispatcher.is_proxy() {
            let unnamed = self.ask(handler, Scenario::UnnamedTool);
            let stored = if unnamed.calls_stored_handler() { self.find_stored(handler.unit) } else { IndexMap::new() };
            runs.extend(stored.is_empty().then_some((None, handler.name_span, unnamed)));
            for ((name, span), function) in stored {
                runs.push((Some(name), span, self.ask(handler, Scenario::StoredTool(name, function))));
            }
        }
        runs
    }

    fn serve_by_name(&mut self, dispatcher: &Dispatcher, routed: &FxHashSet<Name>) {
        let (handler, is_proxy) = (&dispatcher.handler, dispatcher.is_proxy());
        let runs = self.ask_by_name(dispatcher, routed);
        let mut reached_by = FxHashMap::default();
        let choices: Vec<Rc<[FunctionId]>> =
            runs.iter().flat_map(|(.., served)| served.choices().map(|(_, callees)| callees.into())).collect();
        let mut callers: FxHashMap<FunctionId, FxHashSet<&[FunctionId]>> = FxHashMap::default();
        for (_, _, served) in &runs {
            served.outcomes.keys().into_iter().for_each(|key| *reached_by.entry(key).or_insert(0) += 1);
        }
        for callees in &choices {
            callees.iter().for_each(|&callee| callers.entry(callee).or_default().extend([&callees[..]]));
        }
        let is_refusal = |outcome: &Outcome| {
            outcome.history.blame() == Blame::ToolName
                || reached_by.get(&outcome.key()).copied().unwrap_or(0) < runs.len()
        };
        let refusals: FxHashSet<_> =
            dispatcher.for_unknown_tool.all.iter().filter(|it| is_refusal(it)).map(Outcome::key).collect();
        self.serve_unknown(dispatcher, &refusals);
        for (name, span, mut served) in runs {
            // Results that one line wraps all look alike, so only errors tell.
            let is_refused = refusals.iter().any(|(channel, ..)| *channel != Channel::Success)
                && refusals.is_subset(&served.outcomes.keys());
            dispatcher.narrow(&mut served.outcomes, name);
            let has = |test: fn(&Outcome) -> bool| served.outcomes.all.iter().any(test);
            let is_dispatched = has(|it| it.history.is_dispatched());
            let is_tool = match name {
                Some(_) if !refusals.is_empty() && !is_refused => true,
                Some(name) if !dispatcher.names.contains_key(&name) => served.calls_stored_handler() || is_dispatched,
                Some(_) => served.choices().next().is_some() && (!is_refused || is_dispatched),
                None => is_proxy || is_dispatched || has(|it| it.channel == Channel::Success),
            };
            if is_tool {
                let homes = self.homes(dispatcher, &served, &callers).or(handler.extent);
                let audience = Audience::new(handler.unit, dispatcher.server, Occasion::ToolCall, &homes);
                let id = self.add_served_tool(handler, name, span, &served.outcomes, audience);
                let effects = &served.run.effects;
                self.add_panics(
                    id,
                    silences::panics(effects).filter(|panic| panic.is_dispatched || is_proxy),
                    [effects, &[]],
                );
                self.add_loop_exits(id, &served.run);
            }
        }
    }

    fn homes(
        &self,
        dispatcher: &Dispatcher,
        served: &Served,
        callers: &FxHashMap<FunctionId, FxHashSet<&[FunctionId]>>,
    ) -> Homes {
        let arms = served.arms();
        let choices = || served.choices().filter(|(arm, _)| arms.contains(arm));
        let own = choices().flat_map(|(_, callees)| callees).filter(|callee| callers[callee].len() == 1);
        let refuses_too = |function: &Span| {
            dispatcher.for_unknown_tool.all.iter().filter_map(|it| it.span).any(|it| function.contains(it))
        };
        let functions = own.map(|&id| self.evaluator.program.function(id).syntax.span);
        Homes {
            functions: functions.filter(|function| !refuses_too(function)).collect(),
            arms: choices().map(|(arm, _)| arm).collect(),
        }
    }

    fn add_served_tool(
        &mut self,
        handler: &Handler,
        name: Option<Name>,
        span: Span,
        outcomes: &Outcomes,
        audience: Audience,
    ) -> ToolId {
        let is_followed = !outcomes.has_gaps
            && outcomes
                .all
                .iter()
                .all(|outcome| outcome.history.blame() != Blame::Unknown || outcome.channel != Channel::ProtocolError);
        let tool = self.add_tool(Tool { name, unit: handler.unit, span, sdk: handler.in_use(), is_followed });
        self.add_replies(&outcomes.all.iter().collect::<Vec<_>>(), &Audience { tool: Some(tool), ..audience });
        tool
    }
}

impl Dispatcher {
    /// Whether it passes on calls of tools that it does not know, so that all it does is some tool's work.
    pub fn is_proxy(&self) -> bool {
        let is_foreign = |outcome: &Outcome| outcome.channel == Channel::Success && outcome.span.is_none();
        let ignores_name = self.names.is_empty() && !self.looks_up_names;
        self.handler.sdk.is_some()
            && self.routes.is_empty()
            && (ignores_name || self.for_unknown_tool.all.iter().any(is_foreign))
    }

    /// Keeps what is the tool's own.
    fn narrow(&self, outcomes: &mut Outcomes, name: Option<Name>) {
        let is_others = |key| self.shared.contains(&key) || (name.is_some() && self.looked_up.contains(&key));
        if name.is_some() || !self.is_proxy() {
            outcomes.all.retain(|outcome| outcome.history.is_dispatched() || !is_others(outcome.key()));
        }
    }
}

impl Served {
    fn calls_stored_handler(&self) -> bool {
        self.run.effects.iter().any(|effect| matches!(effect, Effect::CalledStoredHandler))
    }

    /// The arms out of which its outcomes come.
    fn arms(&self) -> FxHashSet<Span> {
        let steps = self.outcomes.all.iter().flat_map(|outcome| outcome.history.steps());
        steps.filter(|step| step.kind == StepKind::Dispatched).map(|step| step.span).collect()
    }

    /// Of the tests of a name, the one just before such an arm. Others may only pick a hint or a permission.
    fn deciding_test(&self, tests: &[Span]) -> Span {
        let mut arms = self.arms();
        if arms.is_empty() {
            arms.extend(self.choices().map(|(arm, _)| arm));
        }
        let distance = |test: &Span| {
            let after = arms.iter().filter(|arm| arm.file == test.file);
            after.filter_map(|arm| arm.lo.checked_sub(test.hi)).min().unwrap_or(u32::MAX)
        };
        tests.iter().rev().copied().min_by_key(distance).unwrap_or_default()
    }

    /// The arms that the tool's name chose, with the functions that each called.
    fn choices(&self) -> impl Iterator<Item = (Span, &[FunctionId])> {
        self.run.effects.iter().filter_map(|effect| {
            if let Effect::Chose(arm, callees) = effect { Some((*arm, &callees[..])) } else { None }
        })
    }
}
