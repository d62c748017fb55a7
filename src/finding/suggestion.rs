use std::rc::Rc;

use crate::flow::ToolId;
use crate::source::Span;

/// A change that mends a finding. Findings that one change mends share it.
#[derive(Clone)]
pub struct Suggestion {
    /// An order, in lower case.
    pub message: String,
    pub applicability: Applicability,
    /// They do not overlap, and are made all together or not at all. Their lines end as those of the file do.
    pub edits: Vec<Edit>,
    /// For a change that reaches all the tools of a server.
    pub sparing: Option<Sparing>,
}

/// Gives the same change, except that these tools keep their replies.
pub type Sparing = Rc<dyn Fn(&[ToolId]) -> Option<Suggestion>>;

/// As in rustc. Only the first is applied without a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Applicability {
    MachineApplicable,
    MaybeIncorrect,
    HasPlaceholders,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// Empty for an insertion.
    pub span: Span,
    pub text: String,
}

impl Suggestion {
    pub fn new(message: impl Into<String>, applicability: Applicability, edits: Vec<Edit>) -> Self {
        Suggestion { message: message.into(), applicability, edits, sparing: None }
    }
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Edit { span, text: text.into() }
    }
}
