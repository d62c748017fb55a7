//! Lists, maps and iterators. An iterator is the list of what it yields.

use super::Evaluator;
use super::call::Call;
use super::condition::{Truth, in_range};
use super::foreign::origin_in_crate;
use super::wrappers::{option_sides, result_sides, unguarded};
use crate::program::{Head, Ty};
use crate::value::{Alt, History, Interest, List, Origin, Role, Shape, Tag, Unknown, Value};

impl Evaluator {
    pub(super) fn any_item(&mut self, collection: &Value) -> Value {
        let item = unguarded(collection).flat_map(|alt| match &alt.shape {
            Shape::List(list) if alt.history.role == Role::Error => {
                Value::union(list.items.iter().cloned()).map(|item| item.with_history(alt.history.clone()))
            }
            Shape::List(list) => Value::union(list.items.iter().cloned()),
            Shape::Unknown(unknown) if !unknown.inner.is_empty() => unknown.inner.clone(),
            _ if let Some(payload) = alt.payload(Tag::Some).or(alt.payload(Tag::Ok)) => payload.clone(),
            _ => {
                let ty = alt.ty();
                let origin = if matches!(alt.origin, Origin::Request | Origin::Database | Origin::CallersQuery) {
                    alt.origin
                } else {
                    alt.origin.derived()
                };
                let history = if alt.history.role.is_failure() { alt.history.clone() } else { History::default() };
                let part = |index| {
                    Value::from(Alt::new(Shape::Unknown(Unknown::of(ty.argument(index), origin)), history.clone()))
                };
                if ty.head == Head::Map { Value::tuple([part(0), part(1)]) } else { part(0) }
            }
        });
        item.or_opaque()
    }

    /// The items one by one if they steer evaluation, as those of a table of tools do; else all as one.
    pub(super) fn telling_items(&mut self, collection: &Value) -> Vec<Value> {
        match collection.only().map(|alt| &alt.shape) {
            Some(Shape::List(list))
                if list.is_exact && !list.items.is_empty() && collection.interest() == Interest::Steering =>
            {
                list.items.to_vec()
            }
            _ => vec![self.any_item(collection)],
        }
    }

    /// `None` if `name` is no method of collections.
    pub(super) fn collection_method(&mut self, name: &str, call: Call) -> Option<Value> {
        let (receiver, first, span) = (&call.arguments[0], call.argument(1), call.span);
        if name == "insert" && call.arguments.len() == 3 {
            self.note_stored_handler(&first, &call.arguments[2]);
        }
        let seeks_tool = first.origin() == Origin::ToolName;
        Some(match (name, call.arguments.len() - 1) {
            (
                "iter" | "into_iter" | "iter_mut" | "par_iter" | "to_vec" | "as_slice" | "rev" | "peekable" | "collect",
                0,
            ) => self.coerce(
                receiver,
                &call.types.first().cloned().filter(|ty| ty.head == Head::Result).unwrap_or_default(),
                span,
            ),
            ("values" | "values_mut" | "into_values" | "keys", 0) => {
                let position = if name == "keys" { "0" } else { "1" };
                Value::list_of(self.any_item(receiver).flat_map(|pair| self.field(pair, position.into(), span)))
            }
            // None is ever empty, whatever the data.
            ("chunks" | "chunks_exact" | "chunk_by" | "windows", 1) => Value::list_of(Value::opaque()),
            ("enumerate", 0) => Value::list_of(Value::tuple([Value::opaque(), self.any_item(receiver)])),
            ("zip", 1) => Value::list_of(Value::tuple([self.any_item(receiver), self.any_item(&first)])),
            ("chain", 1) => Value::list_of(self.any_item(receiver).or(self.any_item(&first))),
            ("take" | "skip" | "drain" | "step_by" | "buffer_unordered", 1) => Value::list_of(self.any_item(receiver)),
            ("next" | "first" | "last" | "pop" | "pop_front" | "peek", 0)
            | ("nth" | "min_by_key" | "max_by_key", 1) => maybe(self.any_item(receiver), receiver.origin().derived()),
            ("map" | "filter_map" | "flat_map" | "for_each" | "try_for_each" | "find_map", 1) => {
                let mapped: Vec<Value> = self
                    .telling_items(receiver)
                    .into_iter()
                    .map(|item| self.apply(&first, &[item], span).or_opaque())
                    .collect();
                let all = Value::union(mapped.iter().cloned());
                match name {
                    "map" => Shape::List(List { is_exact: mapped.len() > 1, items: mapped.into() }).into(),
                    "filter_map" => Value::list_of(option_sides(&all).good.or_opaque()),
                    "flat_map" => Value::list_of(self.any_item(&all)),
                    "try_for_each" => result_sides(&all, span).bad.or(Value::unit().wrapped(Tag::Ok)),
                    "find_map" => all.or(Value::none()),
                    _ => Value::unit(),
                }
            }
            ("filter" | "find" | "any" | "all" | "position" | "retain" | "take_while" | "skip_while", 1)
                if is_callable(&first) =>
            {
                self.search(name, call)
            }
            ("contains" | "contains_key", 1) if !receiver.iter().any(|alt| alt.ty().head == Head::Text) => {
                self.contains(receiver, &first, call)
            }
            ("get" | "get_mut" | "remove" | "get_key_value", 1) if seeks_tool => {
                let found = receiver.flat_map(|alt| self.entry(alt, &first, span));
                self.found_by_name(found)
            }
            ("get" | "get_mut" | "remove" | "pointer", 1) if !receiver.iter().any(is_client) => {
                receiver.flat_map(|alt| {
                    let found = self.entry(alt, &first, span);
                    match found.only().and_then(|found| found.unknown()) {
                        Some(unknown) => found.map(|found| {
                            found.with_shape(Shape::Unknown(Unknown::of(
                                Ty::new(Head::Option, [unknown.ty.clone()]),
                                unknown.origin,
                            )))
                        }),
                        None => maybe(found, alt.origin.derived()),
                    }
                })
            }
            ("insert", 2)
                if let (Some((key, _)), Some(place)) =
                    (first.only().and_then(|key| key.as_literal()), call.places.first()) =>
            {
                self.assign_part(place, key, &call.argument(2), span);
                Value::opaque()
            }
            ("push" | "push_back" | "extend" | "append" | "insert", 1 | 2)
                if receiver.iter().all(|alt| matches!(alt.shape, Shape::List(_))) =>
            {
                let last = call.argument(call.arguments.len() - 1);
                let added = if matches!(name, "extend" | "append") { self.any_item(&last) } else { last };
                let old = receiver.flat_map(|alt| {
                    if let Shape::List(list) = &alt.shape {
                        Value::union(list.items.iter().cloned())
                    } else {
                        Value::Never
                    }
                });
                call.places.first().map(|place| self.assign(place, Value::list_of(old.or(added))));
                Value::opaque()
            }
            _ => return None,
        })
    }

    fn contains(&mut self, collection: &Value, item: &Value, call: Call) -> Value {
        let (Some(collection), Some(item)) = (collection.only(), item.only()) else { return Value::opaque() };
        match &collection.shape {
            _ if collection.tag() == Some(Tag::Range) => in_range(collection, item).value(),
            Shape::List(list) if list.is_exact && !list.items.is_empty() => {
                let truths: Vec<Truth> = list
                    .items
                    .iter()
                    .map(|known| known.only().map_or(Truth::Maybe, |known| self.equals(item, known, call.span)))
                    .collect();
                let is_sure = truths.iter().any(|truth| matches!(truth, Truth::Yes | Truth::Dispatch));
                if is_sure || !truths.contains(&Truth::Maybe) { Truth::from(is_sure) } else { Truth::Maybe }.value()
            }
            _ if item.origin == Origin::ToolName => self.look_up_name().value(),
            _ => Value::opaque(),
        }
    }

    /// The methods that take a predicate.
    fn search(&mut self, name: &str, call: Call) -> Value {
        let receiver = &call.arguments[0];
        let is_exact = matches!(receiver.only().map(|alt| &alt.shape), Some(Shape::List(list)) if list.is_exact && !list.items.is_empty());
        let (mut found, mut is_sure) = (Vec::new(), false);
        let first_effect = self.effects.len();
        for item in self.telling_items(receiver) {
            let verdict = self.apply(&call.argument(1), std::slice::from_ref(&item), call.span);
            let is = |truth| verdict.iter().all(|alt| matches!(alt.shape, Shape::Bool(known) if known == truth));
            is_sure |= is(true) && is_exact;
            found.extend((!is(false)).then_some(item));
        }
        let by_name = call.argument(1).iter().any(|alt| matches!(&alt.shape, Shape::Closure(closure) if closure.captured.iter().any(|(_, value)| value.origin() == Origin::ToolName)))
            || self.effects[first_effect..].iter().any(|effect| matches!(effect, super::Effect::LookedUpName));
        // What passes has been tested, as it would have been by an `if`.
        if matches!(name, "filter" | "find" | "take_while" | "retain")
            && let Some(Shape::Closure(predicate)) = call.argument(1).only().map(|alt| &alt.shape)
        {
            self.frame.tests.push(predicate.syntax.body.span);
        }
        self.has_picked |= by_name && name == "find";
        let found = Value::union(found);
        let missing = Value::none_for(by_name.then_some(Origin::ToolName));
        match name {
            "find" if is_sure => found.wrapped(Tag::Some),
            "find" => found.wrapped(Tag::Some).or(missing),
            "any" if by_name && (is_sure || found.is_empty()) => Shape::Bool(is_sure).into(),
            "filter" | "take_while" | "skip_while" => Value::list_of(found.or_opaque()),
            _ => Value::opaque(),
        }
    }
}

/// An `Option` that holds `item`, if anything.
fn maybe(item: Value, origin: Origin) -> Value {
    Shape::Unknown(Unknown { inner: item, ..Unknown::of(Ty::of(Head::Option), origin) }).into()
}

pub(super) fn is_callable(value: &Value) -> bool {
    value.iter().any(|alt| matches!(alt.shape, Shape::Closure(_) | Shape::Function(_)))
}

/// For a client of HTTP or of a database, `get` is I/O.
fn is_client(alt: &Alt) -> bool {
    matches!(alt.ty().head, Head::Extern(krate, _) if origin_in_crate(&krate).is_some())
}
