//! One alternative of a value: its shape, its history, and what is worked out from both when it is made.

use std::cell::Cell;
use std::hash::Hasher;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::{History, Origin, ResultPart, Shape, Tag, Unknown, Value};
use crate::program::Resolved;

/// Past this depth of nesting, a shape becomes unknown.
const MAX_DEPTH: u8 = 20;

/// One thing that a value may be.
#[derive(Clone)]
pub struct Alt(Rc<AltData>);

pub struct AltData {
    pub shape: Shape,
    pub history: History,
    pub interest: Interest,
    /// Of a shape with parts: whether any of them comes from the caller or from I/O.
    pub origin: Origin,
    /// Equal for alternatives that are the same in every respect.
    pub identity: u64,
    /// Equal also for those that differ only in the middle of the way they took.
    pub(super) likeness: u64,
    /// Set once a search has found no JSON-RPC response in it.
    pub lacks_responses: Cell<bool>,
    digest: Digest,
}

/// What the shape alone decides, and so need not be worked out again for another history.
#[derive(Clone, Copy)]
struct Digest {
    identity: u64,
    likeness: u64,
    interest: Interest,
    holds_result: bool,
    holds_function: bool,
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
        let mut interest = shape.own_interest();
        let mut origin = shape.unknown().map_or(Origin::Own, |unknown| unknown.origin);
        let has_parts = !matches!(shape, Shape::Unknown(_) | Shape::Closure(_));
        let mut depth = 0;
        let mut holds_result = matches!(origin, Origin::CallResult(_, ResultPart::Whole));
        let mut holds_function = matches!(shape, Shape::Closure(_) | Shape::Function(Resolved::Function(..)));
        shape.hash_own(&mut identity);
        likeness.write_u64(identity.finish());
        shape.for_each_part(|part| {
            identity.write_usize(part.len());
            for alt in part.iter() {
                identity.write_u64(alt.identity);
                likeness.write_u64(alt.likeness);
                interest = interest.max(alt.interest);
                holds_result |= alt.digest.holds_result;
                holds_function |= alt.digest.holds_function;
                if has_parts && alt.origin != Origin::Own {
                    origin = origin.max(alt.origin.derived());
                }
                depth = depth.max(alt.digest.depth + 1);
            }
        });
        if depth > MAX_DEPTH {
            return Alt::new(Shape::Unknown(Unknown::of(shape.ty(), origin)), history);
        }
        let (identity, likeness) = (identity.finish(), likeness.finish());
        Alt::assemble(
            shape,
            origin,
            Digest { identity, likeness, interest, holds_result, holds_function, depth },
            history,
        )
    }

    fn assemble(shape: Shape, origin: Origin, digest: Digest, history: History) -> Self {
        let (mut identity, mut likeness) = (FxHasher::default(), FxHasher::default());
        identity.write_u64(digest.identity);
        likeness.write_u64(digest.likeness);
        history.hash_into(&mut identity, &mut likeness);
        let (identity, likeness, interest) =
            (identity.finish(), likeness.finish(), digest.interest.max(history.interest()));
        Alt(Rc::new(AltData {
            shape,
            history,
            interest,
            origin,
            identity,
            likeness,
            lacks_responses: Cell::new(false),
            digest,
        }))
    }

    /// A shape that takes its history from the failure among its parts, if there is one.
    pub fn derived(shape: Shape) -> Self {
        let mut parts = Vec::new();
        if !shape.tag().is_some_and(Tag::is_wrapper) {
            shape.for_each_part(|part| parts.extend(part.iter().filter(|alt| alt.history.role.is_failure()).cloned()));
        }
        let history = if parts.is_empty() { History::default() } else { History::inherited(parts.iter()) };
        Alt::new(shape, history)
    }

    pub(super) fn is_same(&self, other: &Alt) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.identity == other.identity
    }

    /// Whether it is, or holds, the whole result of a client's call.
    pub fn holds_result(&self) -> bool {
        self.digest.holds_result
    }

    /// Whether it is, or holds, a closure or a function of the workspace.
    pub fn holds_function(&self) -> bool {
        self.digest.holds_function
    }

    pub fn with_history(&self, history: History) -> Self {
        Alt::assemble(self.shape.clone(), self.origin, self.digest, history)
    }

    pub fn with_shape(&self, shape: Shape) -> Self {
        Alt::new(shape, self.history.clone())
    }

    /// The payload of `Ok`, `Err` or `Some`, if this is that wrapper.
    pub fn payload(&self, wrapper: Tag) -> Option<&Value> {
        self.record().filter(|record| record.tag == wrapper)?.fields.first().map(|(_, value)| value)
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
