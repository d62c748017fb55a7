//! Finds what a method call, or a call through a trait, runs.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::call::Call;
use super::condition::Truth;
use super::mark::Mark;
use super::wrappers::unguarded;
use super::{Effect, Evaluator, Scenario};
use crate::flow::{guesses, phrases};
use crate::program::{Extern, FunctionId, Head, Member, Owner, TraitId, Ty};
use crate::source::{Name, name};
use crate::syntax::{Expr, MethodCall};
use crate::value::{Alt, Origin, ResultPart, Value};

/// A call through a trait with more implementors than this is not followed, unless it picks a tool.
const MAX_IMPLEMENTORS: usize = 12;

impl Evaluator {
    pub(super) fn method_call(&mut self, call: &MethodCall) -> Value {
        let first_effect = self.effects.len();
        let receiver = self.eval(&call.receiver);
        let mut arguments = Vec::with_capacity(1 + call.arguments.len());
        let values = std::iter::once(receiver).chain(call.arguments.iter().map(|argument| self.eval(argument)));
        arguments.extend(values.take_while(|value| !value.is_empty()));
        if arguments.len() <= call.arguments.len() {
            return Value::Never;
        }
        let places: Vec<&Expr> = std::iter::once(&call.receiver).chain(&call.arguments).collect();
        let types = self.program.resolve_types(&self.frame.scope, &call.type_arguments);
        if call.name == "fetch_add" || call.name == "inc" {
            self.note_counter(&call.receiver);
        }
        let whole = Call { arguments: &arguments, places: &places, types: &types, span: call.span };
        let value = self.call_method(call.name, whole);
        self.contain_panics(&call.name, first_effect);
        if guesses::is_std_method(call.name) { value } else { self.as_call_result(value, whole) }
    }

    pub(super) fn call_method(&mut self, name: Name, call: Call) -> Value {
        let has_own_type = |alt: &Alt| matches!(alt.ty().head, Head::Adt(_) | Head::Dyn(_));
        if !call.arguments[0].iter().any(has_own_type) && !call.arguments[0].is_empty() {
            return self.call_foreign_method(name, call);
        }
        let mut groups: IndexMap<Option<Ty>, Vec<Alt>, FxBuildHasher> = IndexMap::default();
        for alt in call.arguments[0].iter() {
            let ty = self.type_with_method(alt, name);
            groups.entry(ty).or_default().push(alt.clone());
        }
        let mut values = Vec::new();
        // With several types, each callee would write back only its own part.
        let places = if groups.len() == 1 { call.places } else { &[] };
        for (ty, alts) in groups {
            let mut arguments = call.arguments.to_vec();
            arguments[0] = alts.into_iter().collect();
            values.push(match ty {
                Some(ty) => {
                    arguments[0] = unguarded(&arguments[0]);
                    self.call_member(&ty, name, Call { arguments: &arguments, places, ..call })
                }
                None => self.call_foreign_method(name, Call { arguments: &arguments, places, ..call }),
            });
        }
        Value::union(values)
    }

    /// The receiver's type, if the workspace gives it this method.
    fn type_with_method(&mut self, receiver: &Alt, name: Name) -> Option<Ty> {
        let ty = receiver.ty();
        if !matches!(ty.head, Head::Adt(_) | Head::Dyn(_))
            || (receiver.unknown().is_some_and(|it| it.is_guard()) && guesses::is_std_method(name))
        {
            return None;
        }
        let has_method = |this: &mut Self, ty: &Ty| matches!(this.program.member(ty, name), Some(Member::Function(id)) if this.program.function(id).syntax.has_receiver);
        if matches!(name.as_str(), "fmt" | "into" | "clone" | "eq") {
            return None;
        }
        if has_method(self, &ty) {
            return Some(ty);
        }
        let target = self.program.associated_type(&ty, name!("Target"));
        (matches!(target.head, Head::Adt(_) | Head::Dyn(_)) && has_method(self, &target)).then_some(target)
    }

    /// Calls `ty::name`, where `ty` may be a trait or lack an impl that we can see.
    pub(super) fn call_member(&mut self, ty: &Ty, name: Name, call: Call) -> Value {
        if matches!(name.as_str(), "from" | "try_from") {
            return self.call_from(ty, name, call);
        }
        let receiver = call.arguments.first().and_then(|value| value.only()).map(|alt| alt.ty());
        match (ty.head, self.program.member(ty, name)) {
            (Head::Dyn(_), Some(Member::Function(id)))
                if let Some(known) = receiver
                    .filter(|ty| matches!(ty.head, Head::Adt(_)) && self.program.function(id).syntax.has_receiver) =>
            {
                self.call_through_trait(&known, name, id, call)
            }
            (Head::Dyn(trait_id), Some(Member::Function(id))) => self.call_implementors(trait_id, name, id, call),
            (_, Some(Member::Function(id))) => self.call_function(id, ty, call),
            (Head::Adt(_), _) if matches!(name.as_str(), "default" | "new") => {
                Value::unknown(ty.clone(), call.derived_origin())
            }
            (Head::Adt(_), _) if matches!(name.as_str(), "from_str" | "deserialize") => self.decoded(ty.clone(), call),
            (Head::Text, _) => self.call_external(Extern { krate: "std".into(), owner: "String".into(), name }, call),
            _ => self.call_unknown(name, Origin::Own, call),
        }
    }

    fn call_from(&mut self, ty: &Ty, name: Name, call: Call) -> Value {
        call.argument(0).flat_map(|alt| match self.converted(alt, ty, call.span) {
            Some(converted) => converted,
            None if name == "try_from" => self.decoded(ty.clone(), call),
            None => self.coerce(&alt.clone().into(), ty, call.span),
        })
    }

    /// Calls a trait's method for a type: by its own impl, by a blanket impl, or by default.
    fn call_through_trait(&mut self, ty: &Ty, name: Name, declared: FunctionId, call: Call) -> Value {
        let Owner::Trait(trait_id) = self.program.function(declared).home.owner else {
            return self.call_function(declared, ty, call);
        };
        match self.program.impl_for(trait_id, ty.head).and_then(|id| self.program.impl_def(id).member(&name)) {
            Some(Member::Function(id)) => self.call_function(id, ty, call),
            _ => self.call_function(declared, ty, call),
        }
    }

    fn call_implementors(&mut self, trait_id: TraitId, name: Name, declared: FunctionId, call: Call) -> Value {
        let implementors = self.program.implementors(trait_id);
        let is_tool_trait = guesses::is_tool_trait(&self.program.trait_def(trait_id).syntax.name);
        let takes_request = call.arguments.iter().skip(1).any(|value| value.iter().any(carries_request));
        let picks_tool = is_tool_trait && takes_request && self.scenario().is_tool_call();
        let output = self.program.signature(declared, &Ty::default(), &[]).output.clone();
        if guesses::NAMING_MEMBERS.contains(&name.as_str()) {
            return Value::unknown(output, Origin::Own);
        }
        if implementors.is_empty() || (!picks_tool && implementors.len() > MAX_IMPLEMENTORS) {
            return match self.program.function(declared).syntax.body {
                Some(_) if implementors.is_empty() => self.call_function(declared, &Ty::default(), call),
                _ => Value::unknown(output, call.derived_origin()),
            };
        }
        let mut values = Vec::new();
        for ty in implementors {
            let mut mark = Mark::default();
            if picks_tool {
                let truth = match self.own_name(&ty) {
                    Some((name, span)) => self.test_name(name, span),
                    None if matches!(self.scenario(), Scenario::AnyTool | Scenario::UnnamedTool) => self.look_up_name(),
                    None => Truth::No,
                };
                if truth == Truth::No {
                    continue;
                }
                mark.is_dispatch = truth == Truth::Dispatch || matches!(self.scenario(), Scenario::UnnamedTool);
            }
            let mut arguments = call.arguments.to_vec();
            if self.program.function(declared).syntax.has_receiver {
                arguments[0] = Value::unknown(ty.clone(), Origin::Own);
            }
            let call = Call { arguments: &arguments, places: &[], ..call };
            values.push(self.marked(&mark, call.span, |this| this.call_through_trait(&ty, name, declared, call)));
        }
        Value::union(values)
    }

    /// A method of a type from outside the workspace, or of a type that we do not know.
    fn call_foreign_method(&mut self, name: Name, call: Call) -> Value {
        if let Some(value) = self.sdk_method(name, call) {
            return value;
        }
        let is_sdk_value = matches!(call.arguments[0].origin(), Origin::CallResult(_, ResultPart::Completeness));
        if !guesses::is_std_method(name) && !is_sdk_value {
            match self.guess_method(name, call) {
                Some(id)
                    if matches!(self.program.function(id).home.owner, Owner::Trait(_))
                        && call.arguments[0].iter().all(|alt| !alt.ty().is_known() && alt.unknown().is_some()) =>
                {
                    let ty = self.program.owner_type(id);
                    return self.call_member(&ty, name, call);
                }
                Some(id) => return self.call_function(id, &Ty::default(), call),
                None => {}
            }
        }
        self.library_method(name, call)
    }

    /// The workspace method that this must be: one of an extension trait, or the only one of its name.
    fn guess_method(&mut self, name: Name, call: Call) -> Option<FunctionId> {
        let mut candidates = self.program.methods_named(self.program.crate_of(self.frame.scope.module), name);
        candidates.retain(|&id| self.program.function(id).syntax.parameters.len() == call.arguments.len());
        let receiver = call.arguments[0].first()?;
        let head = receiver.ty().head;
        let is_untyped = head == Head::Unknown && receiver.unknown().is_some();
        let mut fitting = Vec::new();
        for id in candidates {
            let owner = self.program.owner_type(id).head;
            let is_extension = !matches!(owner, Head::Adt(_) | Head::Dyn(_));
            let fits = match owner {
                Head::Unknown => true,
                _ if is_untyped => is_extension || guesses::is_distinctive(&name),
                Head::Adt(_) => {
                    receiver.ty().arguments().first().is_some_and(|inner| inner.head == owner) && head != Head::List
                }
                _ => owner.agrees_with(head) || (receiver.tag().is_some() && self.sdk_tag(owner) == receiver.tag()),
            };
            fitting.extend(fits.then_some((id, owner)));
        }
        match fitting[..] {
            [(only, _)] => Some(only),
            _ => fitting
                .iter()
                .find(|(_, owner)| *owner == if is_untyped { Head::Result } else { head })
                .map(|(id, _)| *id),
        }
    }

    fn note_counter(&mut self, counter: &Expr) {
        if phrases::claims_success(self.program.sources.text(counter.span)) {
            self.effects.push(Effect::ClaimedSuccess);
        }
    }
}

fn carries_request(alt: &Alt) -> bool {
    matches!(alt.origin, Origin::Argument | Origin::Request | Origin::ToolName)
}
