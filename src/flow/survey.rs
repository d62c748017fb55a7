//! The state of one analysis: the evaluator, and the facts so far.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::codes::FileSubject;
use super::eval::{Effect, Evaluator, Run, Scenario};
use super::parameters::Given;
use super::{Analysis, CodeSite, Tool, ToolId, UnitId};
use crate::program::{CrateId, FunctionId, Program, Resolved, Ty};
use crate::sdk::InUse;
use crate::source::tally::EVALUATIONS;
use crate::source::{Crash, FileId, Name, Span};
use crate::value::{Shape, Value};
use crate::workspace::TargetKind;

pub(super) struct Survey {
    pub evaluator: Evaluator,
    pub facts: Analysis,
    /// One for each unit.
    pub crates: Vec<UnitCrate>,
    /// By where the number is written.
    pub codes: IndexMap<Span, CodeSite>,
    tools: IndexMap<(Option<Name>, Span), Tool>,
    cuts: IndexSet<Span>,
    pub subjects: RefCell<FxHashMap<FileId, FileSubject>>,
}

pub(super) struct UnitCrate {
    pub id: CrateId,
    pub sdks: Rc<[InUse]>,
    /// It is a few typed lines, which may use types that nothing declares.
    pub may_be_sample: bool,
}

impl Survey {
    pub fn new(program: Program) -> Self {
        let (facts, crates, codes, tools, cuts, subjects) = Default::default();
        Survey { evaluator: Evaluator::new(program), facts, crates, codes, tools, cuts, subjects }
    }

    pub fn program(&mut self) -> &mut Program {
        &mut self.evaluator.program
    }

    pub fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.crates.len()).map(UnitId)
    }

    pub fn is_sample(&self, unit: UnitId) -> bool {
        self.crates[unit.0].sdks.iter().any(InUse::is_customary)
    }

    /// Evaluates code that may have nothing to do with MCP.
    pub fn probe(&mut self, unit: UnitId, scenario: Scenario, entry: impl FnOnce(&mut Evaluator) -> Value) -> Run {
        let krate = &self.crates[unit.0];
        self.evaluator.use_sdks(&krate.sdks);
        EVALUATIONS.add_one();
        let tool = match scenario {
            Scenario::Tool(name) | Scenario::RoutedTool(name, _) | Scenario::StoredTool(name, _) => Some(name),
            _ => None,
        };
        Crash::catch(|| self.evaluator.run(krate.id, scenario, entry)).unwrap_or_else(|crash| match tool {
            Some(name) => crash.happened_in(format!("tool `{name}`")),
            None => crash.happened_in(format!("the crate of {}", self.facts.unit(unit).target.root.display())),
        })
    }

    /// Probes a function with arguments of which only the types are known.
    pub fn probe_function(&mut self, unit: UnitId, id: FunctionId) -> Run {
        let span = self.program().function(id).syntax.name_span;
        self.probe(unit, Scenario::Anything, |evaluator| {
            evaluator.call_entry(&function_value(id, Ty::default()), Given::Nothing, span)
        })
    }

    /// Runs `search` with evaluation kept to these functions and to what they hand something of interest.
    pub fn following<T>(
        &mut self,
        leads: impl IntoIterator<Item = FunctionId>,
        search: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.evaluator.leads.replace(leads.into_iter().collect());
        let found = search(self);
        self.evaluator.leads = outer;
        found
    }

    /// Evaluates code that serves an MCP request, so that each error code on its way is emitted.
    pub fn run(&mut self, unit: UnitId, scenario: Scenario, entry: impl FnOnce(&mut Evaluator) -> Value) -> Run {
        let run = self.probe(unit, scenario, entry);
        for effect in &run.effects {
            match effect {
                Effect::Code(usage) => self.add_code_use(unit, usage),
                Effect::CutShort(span) => drop(self.cuts.insert(*span)),
                _ => {}
            }
        }
        run
    }

    /// A tool that two transports or two crates reach is still one tool.
    pub fn add_tool(&mut self, tool: Tool) -> ToolId {
        let is_followed = tool.is_followed;
        let entry = self.tools.entry((tool.name, tool.span));
        let id = ToolId(entry.index());
        entry.or_insert(tool).is_followed &= is_followed;
        id
    }

    pub fn has_tool(&self, name: Name, span: Span) -> bool {
        self.tools.contains_key(&(Some(name), span))
    }

    pub fn tool(&self, id: ToolId) -> &Tool {
        &self.tools[id.0]
    }

    /// The crates whose code can call that of `unit`.
    pub fn dependents(&self, unit: UnitId) -> Vec<CrateId> {
        let own = self.facts.unit(unit);
        let is_library = own.target.kind == TargetKind::Lib;
        let workspace = &self.evaluator.program.workspace;
        let depends = |id| workspace.package(id).dependencies.iter().any(|dependency| dependency.local == own.package);
        let can_call = |&other: &UnitId| {
            let package = self.facts.unit(other).package;
            other == unit || (is_library && (package == own.package || package.is_some_and(depends)))
        };
        self.unit_ids().filter(can_call).map(|id| self.crates[id.0].id).collect()
    }

    pub fn finish(mut self) -> Analysis {
        let program = &mut self.evaluator.program;
        Analysis {
            tools: self.tools.into_values().collect(),
            codes: self.codes.into_values().collect(),
            cuts: self.cuts.into_iter().chain(program.cuts()).collect(),
            sources: mem::take(&mut program.sources),
            problems: mem::take(&mut program.problems),
            _workings: Some(Box::new(self.evaluator)),
            ..self.facts
        }
    }
}

pub(super) fn function_value(id: FunctionId, self_ty: Ty) -> Value {
    Shape::Function(Resolved::Function(id, self_ty)).into()
}
