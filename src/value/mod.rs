//! The shapes that evaluation works with. A [`Value`] is the set of things that an expression may be.

mod history;
mod origin;
mod shape;

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashSet, FxHasher};

use crate::program::Ty;
use crate::source::{Name, Span};

pub use history::{History, Role, Step, StepKind};
pub use origin::{Blame, Origin, ResultPart};
pub use shape::*;

/// Past this many alternatives, those that say least are dropped.
const MAX_ALTERNATIVES: usize = 64;
/// Past this depth of nesting, a shape becomes unknown.
const MAX_DEPTH: u8 = 20;

#[derive(Clone, Default)]
pub enum Value {
    /// The expression does not finish: it returns, breaks or panics.
    #[default]
    Never,
    One(Alt),
    Many(Rc<[Alt]>),
}

/// One thing that a value may be.
#[derive(Clone)]
pub struct Alt(Rc<AltData>);

pub struct AltData {
    pub shape: Shape,
    pub history: History,
    pub interest: Interest,
    /// Of a shape with parts: whether any of them comes from the caller or from I/O.
    pub origin: Origin,
    /// Whether it is, or holds, the whole result of a client's call.
    pub holds_result: bool,
    /// Equal for alternatives that are the same in every respect.
    pub identity: u64,
    /// Equal also for those that differ only in the middle of the way they took.
    likeness: u64,
    depth: u8,
}

/// How much an alternative, or something in it, matters to the lints.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Plain,
    /// It steers evaluation: a function, or a part of the request or of a call's result.
    Steering,
    /// It is, or reports, an outcome.
    Outcome,
    /// It holds something that must not reach a client.
    Exposure,
}

impl Alt {
    pub fn new(shape: Shape, history: History) -> Self {
        let (mut identity, mut likeness) = (FxHasher::default(), FxHasher::default());
        let mut interest = shape.own_interest().max(history.interest());
        let mut origin = shape.unknown().map_or(Origin::Own, |unknown| unknown.origin);
        let has_parts = !matches!(shape, Shape::Unknown(_) | Shape::Closure(_));
        let mut depth = 0;
        let mut holds_result = matches!(origin, Origin::CallResult(_, ResultPart::Whole));
        shape.hash_own(&mut identity);
        likeness.write_u64(identity.finish());
        shape.for_each_part(|part| {
            identity.write_usize(part.len());
            for alt in part.iter() {
                identity.write_u64(alt.identity);
                likeness.write_u64(alt.likeness);
                interest = interest.max(alt.interest);
                holds_result |= alt.holds_result;
                if has_parts {
                    origin = origin.max(alt.origin.derived());
                }
                depth = depth.max(alt.depth + 1);
            }
        });
        if depth > MAX_DEPTH {
            return Alt::new(Shape::Unknown(Unknown::of(shape.ty(), origin)), history);
        }
        history.hash_into(&mut identity, &mut likeness);
        Alt(Rc::new(AltData {
            shape,
            history,
            interest,
            origin,
            holds_result,
            identity: identity.finish(),
            likeness: likeness.finish(),
            depth,
        }))
    }

    /// A shape that takes its history from the failure among its parts, if there is one.
    pub fn derived(shape: Shape) -> Self {
        let mut parts = Vec::new();
        if !shape.tag().is_some_and(Tag::is_wrapper) {
            shape.for_each_part(|part| parts.extend(part.iter().filter(|alt| alt.history.role.is_failure()).cloned()));
        }
        let history = History::inherited(parts.iter());
        Alt::new(shape, history)
    }

    pub fn with_history(&self, history: History) -> Self {
        Alt::new(self.shape.clone(), history)
    }

    pub fn with_shape(&self, shape: Shape) -> Self {
        Alt::new(shape, self.history.clone())
    }

    /// The payload of `Ok`, `Err` or `Some`, if this is that wrapper.
    pub fn payload(&self, wrapper: Tag) -> Option<&Value> {
        self.record().filter(|record| record.tag == wrapper)?.fields.first().map(|(_, value)| value)
    }

    /// What tells apart alternatives that must all survive when a set is cut down.
    fn class(&self) -> impl Hash + Eq + use<> {
        (std::mem::discriminant(&self.shape), self.tag(), self.history.cause, self.history.last_exit())
    }
}

impl Deref for Alt {
    type Target = AltData;

    fn deref(&self) -> &AltData {
        &self.0
    }
}

impl Deref for AltData {
    type Target = Shape;

    fn deref(&self) -> &Shape {
        &self.shape
    }
}

impl Value {
    pub fn unknown(ty: Ty, origin: Origin) -> Self {
        Shape::Unknown(Unknown::of(ty, origin)).into()
    }

    pub fn opaque() -> Self {
        thread_local!(static OPAQUE: Value = Value::unknown(Ty::default(), Origin::Own));
        OPAQUE.with(Value::clone)
    }

    pub fn unit() -> Self {
        thread_local!(static UNIT: Value = Value::tuple([]));
        UNIT.with(Value::clone)
    }

    /// This, or an unknown value if this never comes about.
    pub fn or_opaque(self) -> Self {
        if self.is_empty() { Value::opaque() } else { self }
    }

    pub fn literal(text: Name, span: Span) -> Self {
        Shape::Text(Rc::new([Piece::Literal(text, span)])).into()
    }

    pub fn record(tag: Tag, fields: impl IntoIterator<Item = (Name, Value)>, span: Span) -> Self {
        Shape::Record(Record { tag, fields: fields.into_iter().collect(), span }).into()
    }

    pub fn tuple(parts: impl IntoIterator<Item = Value>) -> Self {
        let fields = parts.into_iter().enumerate().map(|(index, part)| (crate::syntax::position(index), part));
        Value::record(Tag::Tuple, fields, Span::default())
    }

    pub fn none() -> Self {
        Value::record(Tag::None, [], Span::default())
    }

    /// A list of which only the kind of item is known.
    pub fn list_of(item: Value) -> Self {
        Shape::List(List { items: Rc::new([item]), is_exact: false }).into()
    }

    /// `Ok`, `Err` or `Some` around this. What is put in an `Err` thereby becomes an error.
    pub fn wrapped(self, wrapper: Tag) -> Self {
        if self.is_empty() {
            return self;
        }
        let as_error = |alt: &Alt| match alt.history.role {
            Role::Error | Role::Fallback => alt.clone(),
            _ => alt.with_history(History { role: Role::Error, ..alt.history.clone() }),
        };
        let payload = if wrapper == Tag::Err { self.map(as_error) } else { self };
        Value::record(wrapper, [(crate::syntax::position(0), payload)], Span::default())
    }

    pub fn map(&self, change: impl FnMut(&Alt) -> Alt) -> Value {
        match self {
            Value::Never => Value::Never,
            Value::One(alt) => Value::One({ change }(alt)),
            Value::Many(alts) => alts.iter().map(change).collect(),
        }
    }

    pub fn flat_map(&self, mut change: impl FnMut(&Alt) -> Value) -> Value {
        match self {
            Value::One(alt) => change(alt),
            _ => Value::union(self.iter().map(change)),
        }
    }

    pub fn filter(&self, mut keep: impl FnMut(&Alt) -> bool) -> Value {
        match self {
            Value::One(alt) if keep(alt) => self.clone(),
            Value::Many(alts) => alts.iter().filter(|alt| keep(alt)).cloned().collect(),
            _ => Value::Never,
        }
    }

    pub fn or(self, other: Value) -> Value {
        match (self, other) {
            (only, Value::Never) | (Value::Never, only) => only,
            (first, second) if first.is_same(&second) => first,
            (first, second) => first.iter().chain(second.iter()).cloned().collect(),
        }
    }

    pub fn union(values: impl IntoIterator<Item = Value>) -> Value {
        let mut values = values.into_iter().filter(|value| !value.is_empty());
        let first = values.next().unwrap_or_default();
        let Some(second) = values.next() else { return first };
        let mut alts = [&first[..], &second[..]].concat();
        values.for_each(|value| alts.extend_from_slice(&value));
        alts.into_iter().collect()
    }

    pub fn is_same(&self, other: &Value) -> bool {
        matches!((self, other), (Value::Many(a), Value::Many(b)) if Rc::ptr_eq(a, b))
            || self.len() == other.len() && self.iter().zip(other.iter()).all(|(a, b)| a.identity == b.identity)
    }

    pub fn interest(&self) -> Interest {
        self.iter().map(|alt| alt.interest).max().unwrap_or(Interest::Plain)
    }

    /// The most telling of the places that this may come from.
    pub fn origin(&self) -> Origin {
        self.iter().map(|alt| alt.origin).max().unwrap_or_default()
    }

    pub fn only(&self) -> Option<&Alt> {
        if let Value::One(alt) = self { Some(alt) } else { None }
    }

    /// Changes the history of each outcome, looking through `Ok`, `Err`, `Some` and tuples.
    pub fn retraced(&self, change: &impl Fn(&Alt) -> Option<History>) -> Value {
        self.map(|alt| match alt.record() {
            Some(record) if record.tag.is_wrapper() => {
                let fields: Rc<[_]> = record.fields.iter().map(|(name, part)| (*name, part.retraced(change))).collect();
                let is_same = fields.iter().zip(record.fields.iter()).all(|(new, old)| new.1.is_same(&old.1));
                if is_same { alt.clone() } else { alt.with_shape(Shape::Record(Record { fields, ..record.clone() })) }
            }
            _ => change(alt).map_or_else(|| alt.clone(), |history| alt.with_history(history)),
        })
    }

    /// Notes that the outcomes in this value went through `span`.
    pub fn stepped(&self, kind: StepKind, span: Span) -> Value {
        if self.interest() < Interest::Outcome {
            return self.clone();
        }
        let is_outcome = |alt: &Alt| alt.interest >= Interest::Outcome && alt.tag() != Some(Tag::None);
        self.retraced(&|alt| is_outcome(alt).then(|| alt.history.then(kind, span)))
    }
}

impl Deref for Value {
    type Target = [Alt];

    fn deref(&self) -> &[Alt] {
        match self {
            Value::Never => &[],
            Value::One(alt) => std::slice::from_ref(alt),
            Value::Many(alts) => alts,
        }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        self.iter().for_each(|alt| state.write_u64(alt.identity));
    }
}

impl From<Alt> for Value {
    fn from(alt: Alt) -> Self {
        Value::One(alt)
    }
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Value::One(Alt::derived(shape))
    }
}

impl FromIterator<Alt> for Value {
    fn from_iter<I: IntoIterator<Item = Alt>>(alts: I) -> Self {
        let mut alts: Vec<Alt> = alts.into_iter().collect();
        if alts.len() > 1 {
            merge_wrappers(&mut alts);
            drop_repeats(&mut alts);
        }
        if alts.len() > MAX_ALTERNATIVES {
            cut_down(&mut alts);
        }
        match alts.len() {
            0 | 1 => alts.pop().map_or(Value::Never, Value::One),
            _ => Value::Many(alts.into()),
        }
    }
}

fn drop_repeats(alts: &mut Vec<Alt>) {
    const FEW: usize = 24;
    if alts.len() > FEW {
        let mut seen = FxHashSet::with_capacity_and_hasher(alts.len(), Default::default());
        return alts.retain(|alt| seen.insert(alt.likeness));
    }
    let (mut seen, mut count) = ([0; FEW], 0);
    alts.retain(|alt| {
        let is_new = !seen[..count].contains(&alt.likeness);
        seen[count] = alt.likeness;
        count += usize::from(is_new);
        is_new
    });
}

/// Makes one `Ok` of all `Ok`s, and likewise for `Err` and `Some`.
fn merge_wrappers(alts: &mut Vec<Alt>) {
    let mut counts = [0; 3];
    for record in alts.iter().filter_map(|alt| alt.record()) {
        match record.tag {
            Tag::Ok => counts[0] += 1,
            Tag::Err => counts[1] += 1,
            Tag::Some => counts[2] += 1,
            _ => {}
        }
    }
    for (wrapper, count) in [Tag::Ok, Tag::Err, Tag::Some].into_iter().zip(counts) {
        if count > 1 {
            let payload = Value::union(alts.iter().filter_map(|alt| alt.payload(wrapper).cloned()));
            alts.retain(|alt| alt.tag() != Some(wrapper));
            alts.extend_from_slice(&payload.wrapped(wrapper));
        }
    }
}

fn cut_down(alts: &mut Vec<Alt>) {
    let mut classes = FxHashSet::default();
    let mut ranked: Vec<_> =
        alts.drain(..).map(|alt| ((classes.insert(alt.class()), alt.interest, alt.brevity()), alt)).collect();
    ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    // Branches that test for a dropped plain value must stay reachable.
    let dropped_plain = ranked[MAX_ALTERNATIVES - 1..].iter().find(|(_, alt)| alt.interest == Interest::Plain);
    let stand_in = dropped_plain.map(|(_, alt)| Alt::derived(Shape::Unknown(Unknown::of(alt.ty(), Origin::Own))));
    alts.extend(ranked.into_iter().take(MAX_ALTERNATIVES - 1).map(|(_, alt)| alt).chain(stand_in));
}
