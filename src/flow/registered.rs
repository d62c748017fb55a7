//! Finds the tools that code hands to an SDK at run time.

use indexmap::IndexMap;

use super::entries::{Declared, Entries, Handler};
use super::eval::{Effect, Registration, tool_name};
use super::survey::Survey;
use super::{UnitId, guesses};
use crate::program::{FunctionId, Head, Resolved};
use crate::sdk::InUse;
use crate::source::{Name, Span};
use crate::value::{Interest, Shape, Value};

/// How far up a name or a handler is looked for, when a helper does the registering.
const MAX_CLIMB: usize = 2;

impl Survey {
    pub fn find_registered(&mut self, unit: UnitId, entries: &mut Entries) {
        let krate = self.crates[unit.0].id;
        for sdk in self.crates[unit.0].sdks.clone().iter() {
            let words = sdk.sdk.registering_words();
            let mut functions =
                self.program().functions_where(&[krate], |code| words.iter().any(|word| code.mentions(word)));
            let mut found: IndexMap<(Option<Name>, Span), Registration> = IndexMap::new();
            for _ in 0..=MAX_CLIMB {
                let mut callers = Vec::new();
                for id in functions {
                    let registrations = self.registrations(unit, id);
                    if registrations.iter().any(|it| tool_name(&it.name).is_none()) {
                        callers.extend(self.program().possible_callers(&[krate], id));
                    }
                    found.extend(
                        registrations.into_iter().map(|it| ((tool_name(&it.name).map(|(name, _)| name), it.span), it)),
                    );
                }
                callers.sort();
                callers.dedup();
                functions = callers;
            }
            let named_sites: rustc_hash::FxHashSet<Span> =
                found.keys().filter_map(|(name, span)| name.and(Some(*span))).collect();
            for ((name, span), registration) in found {
                if name.is_some() || !named_sites.contains(&span) {
                    self.add_registration(unit, sdk, &registration, entries);
                }
            }
        }
    }

    /// The handlers that the crate puts into tables of its own, with their names.
    pub fn find_stored(&mut self, unit: UnitId) -> IndexMap<(Name, Span), Value> {
        let crates = self.dependents(unit);
        let program = &self.evaluator.program;
        let adts = crates.iter().flat_map(|&id| &program.krate(id).adts).map(|&id| program.adt(id));
        let records: Vec<Name> =
            adts.filter(|adt| guesses::is_tool_record(&adt.syntax)).map(|adt| adt.syntax.name).collect();
        let mut functions = program.functions_where(&crates, |code| {
            (code.mentions("insert") && code.text().contains("::new("))
                || records.iter().any(|name| code.mentions(name))
        });
        let mut found = IndexMap::new();
        for _ in 0..=MAX_CLIMB {
            for id in std::mem::take(&mut functions) {
                let mut is_helper = false;
                for effect in self.probe_function(unit, id).effects {
                    match effect {
                        Effect::Stored(Some(name), handler) => drop(found.insert(name, handler)),
                        Effect::Stored(None, _) => is_helper = true,
                        _ => {}
                    }
                }
                if is_helper {
                    functions.extend(self.program().possible_callers(&crates, id));
                }
            }
        }
        found
    }

    fn registrations(&mut self, unit: UnitId, id: FunctionId) -> Vec<Registration> {
        let registered = |effect| if let Effect::Registered(found) = effect { Some(found) } else { None };
        self.probe_function(unit, id).effects.into_iter().filter_map(registered).collect()
    }

    fn add_registration(&mut self, unit: UnitId, sdk: &InUse, registration: &Registration, entries: &mut Entries) {
        let named = tool_name(&registration.name);
        let name = named.map(|(name, _)| name);
        let sdk = Some((sdk.clone(), registration.delivery));
        let Some(function) = registration.handler.first() else { return };
        let handler = match &function.shape {
            Shape::Function(Resolved::Function(id, _)) => {
                let handler = Handler { function: registration.handler.clone(), ..self.handler(unit, *id, sdk) };
                let is_declared =
                    |known: &Declared| known.handler.extent == handler.extent && (name.is_none() || known.name == name);
                if entries.tools.iter().any(is_declared) {
                    return;
                }
                handler
            }
            Shape::Closure(closure) => Handler {
                unit,
                function: registration.handler.clone(),
                owner: Head::Unknown,
                receiver: None,
                name_span: named.map_or(registration.span, |(_, span)| span),
                extent: closure.syntax.span,
                sdk,
            },
            // A value of a type with the SDK's tool trait, which gets its name only here.
            _ => {
                let head = function.ty().head;
                let Some(known) =
                    entries.tools.iter_mut().find(|known| head != Head::Unknown && known.handler.owner == head)
                else {
                    return;
                };
                let receiver = (function.interest == Interest::Steering).then(|| registration.handler.clone());
                if entries.registered_types.insert(head) {
                    (known.name, known.handler.receiver) = (name.or(known.name), receiver);
                    return;
                } else if name.is_none() || known.name == name {
                    return;
                }
                Handler { receiver, ..known.handler.clone() }
            }
        };
        entries.tools.push(Declared { name, handler });
    }
}
