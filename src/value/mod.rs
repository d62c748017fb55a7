//! The shapes that evaluation works with. A [`Value`] is the set of things that an expression may be.

mod alt;
mod history;
mod merge;
mod origin;
mod shape;

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::program::Ty;
use crate::source::{Name, Span};
use crate::syntax::position;

pub use alt::{Alt, Interest};
pub use history::{History, Role, Step, StepKind};
pub use origin::{Blame, Origin, ResultPart};
pub use shape::*;

#[derive(Clone, Default)]
pub enum Value {
    /// The expression does not finish: it returns, breaks or panics.
    #[default]
    Never,
    One(Alt),
    Many(Rc<[Alt]>),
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
        let fields = parts.into_iter().enumerate().map(|(index, part)| (position(index), part));
        Value::record(Tag::Tuple, fields, Span::default())
    }

    pub fn none() -> Self {
        thread_local!(static NONE: Value = Value::record(Tag::None, [], Span::default()));
        NONE.with(Value::clone)
    }

    /// A `None` that stands for a failure with this cause.
    pub fn none_for(cause: Option<Origin>) -> Self {
        Value::none().map(|none| none.with_history(History { cause, ..History::default() }))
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
        Shape::Record(Record { tag: wrapper, fields: Rc::new([(position(0), payload)]), span: Span::default() }).into()
    }

    pub fn map(&self, mut change: impl FnMut(&Alt) -> Alt) -> Value {
        self.flat_map(|alt| Value::One(change(alt)))
    }

    pub fn flat_map(&self, mut change: impl FnMut(&Alt) -> Value) -> Value {
        if let Value::One(alt) = self {
            return change(alt);
        }
        // Mostly nothing changes, and then nothing need be merged.
        for (index, alt) in self.iter().enumerate() {
            let changed = change(alt);
            if changed.only().is_none_or(|only| !only.is_same(alt)) {
                let mut alts = Vec::with_capacity(self.len());
                alts.extend(self[..index].iter().chain(changed.iter()).cloned());
                self[index + 1..].iter().for_each(|alt| alts.extend_from_slice(&change(alt)));
                return alts.into_iter().collect();
            }
        }
        self.clone()
    }

    pub fn filter(&self, mut keep: impl FnMut(&Alt) -> bool) -> Value {
        self.flat_map(|alt| if keep(alt) { alt.clone().into() } else { Value::Never })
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
        match (self, other) {
            (Value::One(a), Value::One(b)) => a.is_same(b),
            (Value::Many(a), Value::Many(b)) => {
                Rc::ptr_eq(a, b) || (a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is_same(b)))
            }
            _ => self.is_empty() && other.is_empty(),
        }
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
            Some(record) if record.tag.is_wrapper() && record.fields.is_empty() => alt.clone(),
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
