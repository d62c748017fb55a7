//! Evaluates handlers and client calls, and says what goes on the wire.

mod eval;
mod facts;
mod guesses;
mod wire;

use std::rc::Rc;

use crate::workspace::Workspace;

pub use facts::*;

/// Needs a deep stack, on this thread and on rayon's.
pub fn analyze(_workspace: Rc<Workspace>) -> Analysis {
    Analysis::default()
}
