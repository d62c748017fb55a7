use crate::source::Span;

/// Where an unknown value, or a failure, comes from. Later ones say more, and win when two are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// The server's own state, or anything that we know nothing about.
    #[default]
    Own,
    /// A lock, a task, a channel or serializing: its failure is a fault of the server itself.
    Machinery,
    /// Workspace code that was not followed.
    Unfollowed,
    /// The JSON-RPC request, outside the tool's name and arguments.
    Request,
    ToolName,
    Cancellation,
    ServerPath,
    Argument,
    Io,
    /// A database, asked with a query that the caller wrote.
    CallersQuery,
    Database,
    Secret,
    Backtrace,
    /// The result of the tool call that a client makes at this span.
    CallResult(Span, ResultPart),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ResultPart {
    /// The `resultType`, or the status of the call's task.
    Completeness,
    Whole,
}

/// Whose failure it is, which decides the channel that it belongs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Blame {
    Unknown,
    Server,
    Cancellation,
    Request,
    ToolName,
    Work,
}

impl Origin {
    pub fn blame(self) -> Blame {
        match self {
            Origin::Unfollowed => Blame::Unknown,
            Origin::Machinery => Blame::Server,
            Origin::Cancellation => Blame::Cancellation,
            Origin::Request => Blame::Request,
            Origin::ToolName => Blame::ToolName,
            _ => Blame::Work,
        }
    }

    /// The origin of what unknown code computes from such a value.
    pub fn derived(self) -> Origin {
        match self {
            Origin::Argument | Origin::Io => self,
            Origin::Database | Origin::CallersQuery => Origin::Io,
            _ => Origin::Own,
        }
    }
}
