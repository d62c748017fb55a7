//! Finds the functions that an SDK runs for a request.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::eval::{Delivering, Effect, Evaluator, Scenario, tool_name};
use super::parameters::Given;
use super::survey::{Survey, function_value};
use super::{ServerId, UnitId, guesses};
use crate::program::{FunctionId, Head, ImplId, Member, Resolved, Ty};
use crate::sdk::{Delivery, Entry, InUse, Naming};
use crate::source::{Name, Span};
use crate::syntax::{Attribute, Path, parse_arguments};
use crate::value::{Shape, Value};

#[derive(Default)]
pub(super) struct Entries {
    pub tools: Vec<Declared>,
    /// Each serves all the tools of a server.
    pub dispatchers: Vec<Handler>,
    /// These serve other requests than `tools/call`.
    pub others: Vec<Handler>,
    /// The servers whose dispatcher a macro writes, with their types.
    pub generated: Vec<(UnitId, Head, ServerId)>,
    /// The types with a tool trait that were seen being registered under a name.
    pub registered_types: FxHashSet<Head>,
}

/// A tool that an SDK routes to.
pub(super) struct Declared {
    pub name: Option<Name>,
    pub handler: Handler,
}

#[derive(Clone)]
pub(super) struct Handler {
    pub unit: UnitId,
    pub function: Value,
    /// The type whose impl holds it.
    pub owner: Head,
    /// Its `self`, where the registration shows what that holds.
    pub receiver: Option<Value>,
    pub name_span: Span,
    pub extent: Span,
    /// `None` if it writes its responses itself.
    pub sdk: Option<(InUse, &'static Delivery)>,
}

impl Handler {
    /// Runs it, and then what its SDK does with the value.
    pub fn call(&self, evaluator: &mut Evaluator, given: Given) -> Value {
        let value = evaluator.call_method_entry(&self.function, self.receiver.as_ref(), given, self.name_span);
        let Some((sdk, delivery)) = &self.sdk else { return value };
        let (output, spelling) = match self.function.only().map(|alt| &alt.shape) {
            Some(Shape::Function(Resolved::Function(id, self_ty))) => {
                let spelling = evaluator.program.function(*id).syntax.output.spelling();
                (evaluator.program.signature(*id, self_ty, &[]).output.clone(), spelling)
            }
            Some(Shape::Closure(closure)) => {
                let written = &closure.syntax.output;
                (evaluator.program.resolve_type(&closure.scope, written), written.spelling())
            }
            _ => Default::default(),
        };
        let how = Delivering { delivery, release: sdk.release(), output, spelling: &spelling, span: self.name_span };
        evaluator.deliver(&value, &how)
    }

    pub fn in_use(&self) -> Option<InUse> {
        self.sdk.as_ref().map(|(sdk, _)| sdk.clone())
    }
}

impl Survey {
    pub fn handler(&mut self, unit: UnitId, id: FunctionId, sdk: Option<(InUse, &'static Delivery)>) -> Handler {
        let owner = self.program().owner_type(id).head;
        let syntax = self.program().function(id).syntax.clone();
        let function = function_value(id, Ty::default());
        Handler { unit, function, owner, receiver: None, name_span: syntax.name_span, extent: syntax.span, sdk }
    }

    pub fn find_declared(&mut self, unit: UnitId, entries: &mut Entries) {
        if self.crates[unit.0].may_be_sample && entries.dispatchers.iter().all(|known| known.unit != unit) {
            self.crates[unit.0].sdks = Rc::new([InUse::CUSTOMARY]);
            self.facts.units[unit.0].sdk = Some(InUse::CUSTOMARY);
        }
        let krate = self.crates[unit.0].id;
        let functions = self.program().krate(krate).functions.clone();
        let impls = self.program().krate(krate).impls.clone();
        let (mut taken, mut tool_types) = (FxHashSet::default(), FxHashSet::default());
        for sdk in self.crates[unit.0].sdks.clone().iter() {
            for entry in sdk.sdk.entries {
                match *entry {
                    Entry::Attribute { name, naming, delivery } => {
                        for &id in &functions {
                            let function = self.program().function(id);
                            let attribute = function.syntax.attributes.find(name);
                            let Some(attribute) =
                                attribute.filter(|it| self.is_sdk_attribute(id, it, sdk) && taken.insert(id))
                            else {
                                continue;
                            };
                            let name = Some(self.declared_name(unit, id, Some((attribute, naming)), sdk));
                            entries.tools.push(Declared {
                                name,
                                handler: self.handler(unit, id, Some((sdk.clone(), delivery))),
                            });
                        }
                    }
                    Entry::EveryMethod { attribute, renamed_by, delivery } => {
                        let marked = impls.iter().map(|&id| self.evaluator.program.impl_def(id));
                        let marked: Vec<_> =
                            marked.filter(|it| it.syntax.attributes.find(attribute).is_some()).collect();
                        for &(_, member) in marked.iter().flat_map(|it| &it.members) {
                            let Member::Function(id) = member else { continue };
                            let function = self.program().function(id);
                            let renaming = function.syntax.attributes.find(renamed_by).map(|it| (it, Naming::NameKey));
                            let name = Some(self.declared_name(unit, id, renaming, sdk));
                            entries.tools.push(Declared {
                                name,
                                handler: self.handler(unit, id, Some((sdk.clone(), delivery))),
                            });
                        }
                    }
                    Entry::ToolTrait { traits, method, named_by, delivery } => {
                        for (id, _) in
                            self.sdk_trait_methods(&impls, sdk, traits).into_iter().filter(|(_, name)| *name == method)
                        {
                            let owner = self.program().owner_type(id);
                            if matches!(owner.head, Head::Adt(_)) && !tool_types.insert(owner.head) {
                                continue;
                            }
                            let mut name = None;
                            self.probe(unit, Scenario::Anything, |evaluator| {
                                name = evaluator.named_by(&owner, named_by).map(|(name, _)| name);
                                Value::Never
                            });
                            entries.tools.push(Declared {
                                name,
                                handler: self.handler(unit, id, Some((sdk.clone(), delivery))),
                            });
                        }
                    }
                    Entry::Dispatcher { traits, method, delivery } => {
                        for (id, name) in self.sdk_trait_methods(&impls, sdk, traits) {
                            if (name != method && sdk.sdk.dispatches_by(&name)) || !taken.insert(id) {
                                continue;
                            }
                            let delivery = if name == method { delivery } else { &Delivery::PROTOCOL_ERROR };
                            let handler = self.handler(unit, id, Some((sdk.clone(), delivery)));
                            if name == method { &mut entries.dispatchers } else { &mut entries.others }.push(handler);
                        }
                    }
                    Entry::Customary { delivery } => {
                        self.find_customary(unit, &functions, &taken, (sdk, delivery), entries)
                    }
                }
            }
        }
    }

    /// Other crates have a `#[tool]` too.
    fn is_sdk_attribute(&mut self, function: FunctionId, attribute: &Attribute, sdk: &InUse) -> bool {
        let program = self.program();
        let scope = program.scope_at(program.function(function).home);
        let path = Path { segments: attribute.path.clone(), arguments: Vec::new(), self_ty: None };
        match program.resolve_value(&scope, &path) {
            Resolved::Extern(item) => sdk.may_own(&item.krate),
            Resolved::Function(id, _) => program.function(id).syntax.attributes.find("proc_macro_attribute").is_none(),
            _ => true,
        }
    }

    fn declared_name(
        &mut self,
        unit: UnitId,
        id: FunctionId,
        attribute: Option<(&Attribute, Naming)>,
        sdk: &InUse,
    ) -> Name {
        let function = self.program().function(id);
        let given = attribute.and_then(|(attribute, naming)| match naming {
            Naming::NameKey | Naming::NameKeyOrKebabCase => attribute.value("name"),
            Naming::FirstArgument => attribute.entries().into_iter().next().filter(|code| !code.text().contains('=')),
        });
        let given = given.and_then(|code| parse_arguments(&code));
        let Some([expr]) = given.as_deref() else {
            if attribute.is_some_and(|(_, naming)| naming == Naming::NameKeyOrKebabCase) {
                return function.syntax.name.replace('_', "-").into();
            }
            let written = self.evaluator.program.sources.text(function.syntax.name_span);
            let stays_raw = written.starts_with("r#") && sdk.release() < sdk.sdk.strips_raw_prefix;
            return if stays_raw { written.into() } else { function.syntax.name };
        };
        let scope = self.program().scope_at(function.home);
        let run = self.probe(unit, Scenario::Anything, |evaluator| evaluator.eval_in(scope, expr));
        tool_name(&run.value).map_or(function.syntax.name, |(name, _)| name)
    }

    /// The methods in the impls of these traits of an SDK.
    fn sdk_trait_methods(&mut self, impls: &[ImplId], sdk: &InUse, traits: &[&str]) -> Vec<(FunctionId, Name)> {
        let mut methods = Vec::new();
        for &id in impls {
            let definition = self.program().impl_def(id);
            // Resolving every trait would load every crate that declares one.
            let has_known_name = |name: Name| {
                traits.iter().any(|known| self.evaluator.program.may_stand_for(definition.module, name, known))
            };
            if definition.trait_name().is_some_and(has_known_name)
                && let Head::Extern(krate, name) = self.program().implemented_trait(id).head
                && sdk.may_own(&krate)
                && traits.contains(&name.as_str())
            {
                methods.extend(definition.members.iter().filter_map(|&(name, member)| match member {
                    Member::Function(function) => Some((function, name)),
                    _ => None,
                }));
            }
        }
        methods
    }

    /// In a sample, what looks like a handler and is called by no other.
    fn find_customary(
        &mut self,
        unit: UnitId,
        functions: &[FunctionId],
        taken: &FxHashSet<FunctionId>,
        (sdk, delivery): (&InUse, &'static Delivery),
        entries: &mut Entries,
    ) {
        let krate = self.crates[unit.0].id;
        let program = &self.evaluator.program;
        let looks_so = |id: FunctionId| {
            let syntax = &program.function(id).syntax;
            let gives_result = syntax.output.spelling().iter().any(|name| sdk.is_result_type("", name));
            let is_client = syntax.body.as_ref().is_some_and(|body| body.code.text().contains(".call_tool("));
            taken.contains(&id) || (!is_client && (gives_result || guesses::is_customary_handler(&syntax.name)))
        };
        let is_top = |&id: &FunctionId| {
            !taken.contains(&id) && looks_so(id) && !program.possible_callers(&[krate], id).into_iter().any(looks_so)
        };
        for id in functions.iter().copied().filter(is_top).collect::<Vec<_>>() {
            let name = self.program().function(id).syntax.name;
            let handler = self.handler(unit, id, Some((sdk.clone(), delivery)));
            let run = self.probe(unit, Scenario::AnyTool, |evaluator| handler.call(evaluator, Given::Request));
            if run.effects.iter().any(|effect| matches!(effect, Effect::TestedName(..))) {
                entries.dispatchers.push(handler);
            } else {
                entries.tools.push(Declared { name: Some(name), handler });
            }
        }
    }
}
