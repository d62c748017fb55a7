//! What evaluation notes on the way, beside the value that it gives.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::program::{FunctionId, Head};
use crate::sdk::Delivery;
use crate::source::{Name, Span};
use crate::value::Value;

#[derive(Clone, Hash)]
pub enum Effect {
    /// The request's method was tested for `tools/call`.
    TestedMethod,
    /// The tool's name was tested against this one.
    TestedName(Name, Span),
    /// The tool's name was looked up in something that is only known at run time.
    LookedUpName,
    /// The code at this span was chosen by the tool's name, and called these functions.
    Chose(Span, Rc<[FunctionId]>),
    /// The request went to the SDK's router; for a delegated `call_tool`, to that of this type.
    /// With the expression for the router, if it is called directly.
    Routed(Head, Option<Span>),
    Declined(Refusal),
    Panic(super::Panic),
    CatchesPanics,
    /// The call at this span writes a response.
    Wrote(Span),
    /// A JSON-RPC response was handed to external code.
    Sent(Value),
    Code(CodeUse),
    Registered(Registration),
    /// A handler was put into a table of the workspace's own, under this name.
    Stored(Option<(Name, Span)>, Value),
    /// A handler from such a table was called.
    CalledStoredHandler,
    /// The tool call at the first span had this done with its result, at the second.
    UsedResult(Span, ResultUse, Span),
    /// A log line or a counter says that something succeeded.
    ClaimedSuccess,
    /// A limit kept this call from being followed.
    CutShort(Span),
}

/// A branch that runs because no tool has the requested name.
#[derive(Clone, Copy, Hash)]
pub struct Refusal {
    pub branch: Span,
    /// The expression with which it ends.
    pub ending: Span,
}

/// A number in JSON-RPC's own range that became the code of an error.
#[derive(Clone, Hash)]
pub struct CodeUse {
    pub number: i64,
    pub written: Span,
    /// Where the error is made.
    pub site: Span,
    pub message: Value,
    pub is_sdk_error: bool,
}

#[derive(Clone)]
pub struct Registration {
    pub name: Value,
    pub handler: Value,
    pub delivery: &'static Delivery,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResultUse {
    Called,
    TestedComplete,
    ReadContent,
    ReadIsError,
    /// The whole result went to code that we cannot see.
    HandedOn,
}

impl std::hash::Hash for Registration {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.name, &self.handler, self.span).hash(state);
    }
}

/// Drops repeats. Of the kinds that every caller would otherwise inherit without bound, keeps the first few.
pub(super) fn distinct(effects: impl Iterator<Item = Effect>) -> Vec<Effect> {
    const MAX_SENT: usize = 256;
    const MAX_CUTS: usize = 4;
    let mut seen = FxHashSet::default();
    let (mut sent, mut cuts) = (0, 0);
    let is_within_cap = |effect: &Effect| {
        let (count, cap) = match effect {
            Effect::Sent(_) => (&mut sent, MAX_SENT),
            Effect::CutShort(_) => (&mut cuts, MAX_CUTS),
            _ => return true,
        };
        *count += 1;
        *count <= cap
    };
    effects.filter(|effect| seen.insert(FxBuildHasher.hash_one(effect))).filter(is_within_cap).collect()
}
