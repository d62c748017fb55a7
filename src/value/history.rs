//! What an alternative remembers: whether it is a failure, its cause, and the spans that it came through.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::{Alt, Blame, Interest, Origin};
use crate::source::Span;

#[derive(Clone, Default)]
pub struct History {
    pub role: Role,
    /// The failure that this value stems from, or in answer to which it was made.
    pub cause: Option<Origin>,
    pub trail: Option<Rc<Link>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Plain,
    /// It has been in an `Err`.
    Error,
    /// It was made of an error, such as its text.
    FromError,
    /// A default for something that was absent.
    Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepKind {
    /// A call failed, or an error was made.
    Raised,
    /// It left a function, by `?` or as its value.
    Exit,
    /// As `Exit`, from inside a loop.
    LoopExit,
    /// A match arm or a mapper took the failure.
    Handled,
    /// It became a JSON-RPC error.
    Converted,
    /// It left the code that is chosen by the tool's name.
    Dispatched,
}

pub struct Link {
    step: Step,
    previous: Option<Rc<Link>>,
    first: Span,
    /// The last two exits up to the dispatcher.
    exits: [Option<Span>; 2],
    is_dispatched: bool,
    hash: u64,
}

impl Role {
    pub fn is_failure(self) -> bool {
        matches!(self, Role::Error | Role::FromError)
    }
}

impl StepKind {
    pub fn is_exit(self) -> bool {
        matches!(self, StepKind::Exit | StepKind::LoopExit)
    }
}

impl History {
    pub fn raised(cause: Origin, span: Span) -> Self {
        History { role: Role::Error, cause: Some(cause), trail: None }.then(StepKind::Raised, span)
    }

    /// The history of what is made of `parts`: that of the failure among them which most needs reporting.
    pub fn inherited<'a>(parts: impl Iterator<Item = &'a Alt>) -> Self {
        match Self::representative(parts.filter(|alt| alt.history.role.is_failure())) {
            Some(history) => History { role: Role::FromError, ..history },
            None => History::default(),
        }
    }

    pub fn representative<'a>(alts: impl Iterator<Item = &'a Alt>) -> Option<History> {
        alts.min_by_key(|alt| Reverse((alt.history.is_dispatched(), alt.history.blame())))
            .map(|alt| alt.history.clone())
    }

    pub fn blame(&self) -> Blame {
        self.cause.map_or(Blame::Work, Origin::blame)
    }

    pub fn then(&self, kind: StepKind, span: Span) -> Self {
        let step = Step { kind, span };
        let previous = self.trail.clone();
        let mut hasher = FxHasher::default();
        (step, previous.as_ref().map(|link| link.hash)).hash(&mut hasher);
        let mut exits = previous.as_ref().map_or([None; 2], |link| link.exits);
        if kind.is_exit() && !self.is_dispatched() {
            exits = [Some(span), exits[0]];
        }
        let is_dispatched = self.is_dispatched() || kind == StepKind::Dispatched;
        let first = self.first_span().unwrap_or(span);
        let link = Link { step, previous, first, exits, is_dispatched, hash: hasher.finish() };
        History { trail: Some(Rc::new(link)), ..*self }
    }

    /// This history, as the sequel of `earlier`.
    pub fn after(&self, earlier: &History) -> Self {
        let start = History { role: self.role, ..earlier.clone() };
        self.steps().into_iter().fold(start, |history, step| history.then(step.kind, step.span))
    }

    /// As [`Self::after`], unless this is made of that failure and so has its steps already.
    pub fn caused_by(&self, failure: &History) -> Self {
        if self.trail.is_some() && self.first_span() == failure.first_span() {
            History { cause: failure.cause, ..self.clone() }
        } else {
            self.after(failure)
        }
    }

    /// From the cause onwards.
    pub fn steps(&self) -> Vec<Step> {
        let links = std::iter::successors(self.trail.as_deref(), |link| link.previous.as_deref());
        let mut steps: Vec<Step> = links.map(|link| link.step).collect();
        steps.reverse();
        steps
    }

    pub fn first_span(&self) -> Option<Span> {
        self.trail.as_ref().map(|link| link.first)
    }

    pub fn last_exit(&self) -> Option<Span> {
        self.trail.as_ref()?.exits[0]
    }

    pub fn is_dispatched(&self) -> bool {
        self.trail.as_ref().is_some_and(|link| link.is_dispatched)
    }

    pub(super) fn interest(&self) -> Interest {
        if self.role.is_failure() || self.cause.is_some() { Interest::Outcome } else { Interest::Plain }
    }

    pub(super) fn hash_into(&self, identity: &mut impl Hasher, likeness: &mut impl Hasher) {
        if self.role == Role::Plain && self.cause.is_none() && self.trail.is_none() {
            return;
        }
        (self.role, self.cause, self.trail.as_ref().map(|link| link.hash)).hash(identity);
        (self.role, self.cause, self.trail.as_ref().map(|link| (link.exits, link.is_dispatched))).hash(likeness);
    }
}
