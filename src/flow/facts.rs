//! What the analysis finds out. Lints see this, and never the syntax tree.

use std::any::Any;

use crate::protocol::{Channel, Revision};
use crate::sdk::{InUse, Remedy};
use crate::source::{FileId, Name, Problem, Sources, Span};
use crate::value::{Blame, Origin, Step, StepKind};
use crate::workspace::{PackageId, Target};

#[derive(Default)]
pub struct Analysis {
    pub sources: Sources,
    /// Files that could not be read or parsed.
    pub problems: Vec<Problem>,
    pub units: Vec<Unit>,
    pub servers: Vec<Server>,
    pub tools: Vec<Tool>,
    pub replies: Vec<Reply>,
    pub silences: Vec<Silence>,
    pub codes: Vec<CodeSite>,
    pub calls: Vec<ClientCall>,
    /// The calls and macros at which a limit cut the analysis short.
    pub cuts: Vec<Span>,
    /// Freeing the syntax trees takes a twentieth of a run, so it is left to whoever drops this.
    pub(super) _workings: Option<Box<dyn Any>>,
}

/// A crate, or a loose file, that holds MCP code.
pub struct Unit {
    /// `None` for a loose file outside any package.
    pub package: Option<PackageId>,
    pub target: Target,
    pub files: Vec<FileId>,
    /// `None` if it speaks the protocol by hand. A sample has [`InUse::CUSTOMARY`].
    pub sdk: Option<InUse>,
    /// The newest that its SDK speaks or its source names.
    pub revision: Revision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ToolId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ServerId(pub usize);

/// A server to which code can be added that sees the outcome of each of its tools.
#[derive(Clone)]
pub struct Server {
    pub sdk: InUse,
    pub entrance: Entrance,
    /// The SDK's items that are imported there, each with the name that it has there.
    pub imported: Vec<(Name, &'static str)>,
    pub globs: Vec<Vec<Name>>,
    pub is_result_shadowed: bool,
}

/// Where a server's `call_tool` comes from. A `block` reaches from `impl` to the closing brace.
#[derive(Clone)]
pub enum Entrance {
    /// An attribute on the handler's impl writes it.
    Generated {
        block: Span,
        attribute: Span,
        router: Option<Span>,
        has_other_options: bool,
    },
    /// A flag on the impl with the tools writes the handler's whole impl.
    Implied {
        block: Span,
        attribute: Span,
        flag: Span,
        router: Option<Span>,
    },
    Written(WrittenEntrance),
}

#[derive(Clone)]
pub struct WrittenEntrance {
    /// With its braces.
    pub body: Span,
    pub tail: Span,
    pub is_tail_a_variable: bool,
    /// The SDK's router, if it can be asked when the function starts.
    pub router: Option<Span>,
    /// An expression for the tool's name when the function starts.
    pub requested_name: Option<Name>,
}

pub struct Tool {
    /// `None` stands for all the tools whose names are only known at run time.
    pub name: Option<Name>,
    pub unit: UnitId,
    /// Where it is declared: its function's name, or the name that a dispatcher tests.
    pub span: Span,
    pub sdk: Option<InUse>,
    /// Whether we know the channel of each of its replies.
    pub is_followed: bool,
}

/// One way in which a request is answered. A success is listed only if its content reports a failure,
/// or if it answers an unknown tool.
pub struct Reply {
    pub unit: UnitId,
    /// `None` if no tool has been chosen.
    pub tool: Option<ToolId>,
    pub server: Option<ServerId>,
    pub occasion: Occasion,
    pub channel: Channel,
    /// The codes that a JSON-RPC error may have, as far as we know them.
    pub codes: Vec<Code>,
    pub extent: Extent,
    pub blame: Blame,
    /// Where the failure comes from, if it is not the code's own decision.
    pub cause: Option<Origin>,
    /// What the message or the content may read.
    pub wordings: Vec<Wording>,
    /// Whether `data` or structured content says more than the text.
    pub has_details: bool,
    pub exposures: Vec<Exposure>,
    /// From the cause to the reply.
    pub way: Vec<Step>,
    pub escape: Escape,
    /// The call or literal that makes the error or the result. For a success, only if it makes no true one too.
    pub made: Option<Span>,
    /// Whether the SDK's router chose the tool.
    pub is_routed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    ToolCall,
    /// A call of a tool that does not exist, answered by the workspace's code where that can choose the code.
    UnknownTool,
    /// Any other answer to a call of such a tool.
    RefusedTool,
    OtherRequest,
}

/// How much of a reply is about a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It is a true success that mentions a failure, as of one item in a batch.
    Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code {
    pub number: i64,
    pub written: Span,
}

/// The place that decides a reply's channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Escape {
    /// The `?`, `return` or tail by which it leaves the tool's function.
    Tool(Span),
    /// Hand-written code that treats the failures of all tools alike.
    Conversion(Span),
}

/// One text that a client may see.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Wording {
    pub parts: Vec<Part>,
    /// It only stands in for an upstream message that is absent.
    pub is_fallback: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// With the span of the whole string literal.
    Literal(Name, Span),
    /// Something that is only known at run time.
    Value(Origin),
}

/// Something in client-visible text that may not belong there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Exposure {
    pub kind: Exposed,
    /// The placeholder or call that puts it into the text.
    pub span: Span,
    /// Where the exposed error starts, which need not be where the reply's way does.
    pub source: Option<Span>,
    pub display: DisplayForm,
}

/// What is known of the `Display` form of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DisplayForm {
    Missing,
    Likely,
    Known,
    /// It shows its causes only with `{:#}`.
    Chain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exposed {
    /// The `Debug` form of an error or of a list of errors.
    DebugOfError,
    Backtrace,
    /// A password, key or connection string of the server's.
    Secret,
    /// A driver's error about the server's own query or connection.
    DatabaseError,
    /// A path that the caller did not supply.
    ServerPath,
}

/// A way in which a call of a tool may get no reply.
pub struct Silence {
    pub unit: UnitId,
    pub tool: ToolId,
    pub kind: SilenceKind,
    /// The `unwrap`, the macro, the slice or the `?`.
    pub span: Span,
    /// Where the failure starts, if that is elsewhere.
    pub source: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SilenceKind {
    /// A panic that nothing catches, on a value from the arguments or from I/O.
    Panic(PanicKind, Origin),
    /// The tool's `Err` leaves the request loop.
    EndsServer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PanicKind {
    /// `unwrap` or `expect`.
    Unwrap,
    /// `panic!`, `todo!` or `unimplemented!`.
    Macro,
    /// A string is cut at a fixed byte offset.
    Slice,
}

/// A number in JSON-RPC's own range, other than the standard ones, that the program may send as an error's code.
pub struct CodeSite {
    pub unit: UnitId,
    pub code: Code,
    /// Where errors are made with it. Empty for a constant or a table that nothing is seen to use.
    pub uses: Vec<Span>,
    /// What tells its meaning: the names of its constant, variant or function, and the messages that go with it.
    pub descriptions: Vec<String>,
}

/// A client's call of a tool, and what it does with the result.
pub struct ClientCall {
    pub unit: UnitId,
    pub span: Span,
    /// The checks that the call is complete.
    pub completeness_checks: Vec<Span>,
    /// Where the content is used.
    pub content_uses: Vec<Span>,
    /// It returns true, or logs or counts a success.
    pub claims_success: bool,
    pub reads_is_error: bool,
    /// The whole result also goes to code outside the workspace, which may look at `isError`.
    pub is_handed_on: bool,
}

impl Analysis {
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.0]
    }

    pub fn tool(&self, id: ToolId) -> &Tool {
        &self.tools[id.0]
    }

    /// The SDK that sends `reply`.
    pub fn sdk_of(&self, reply: &Reply) -> Option<&InUse> {
        reply.tool.map_or(&self.unit(reply.unit).sdk, |tool| &self.tool(tool).sdk).as_ref()
    }

    /// How the code behind `reply` can report a failure to the model.
    pub fn remedy(&self, reply: &Reply) -> Remedy {
        self.sdk_of(reply).map_or(Remedy::HAND_WRITTEN, InUse::remedy)
    }
}

impl DisplayForm {
    /// What can be written for a value that may have either form.
    pub fn or(self, other: Self) -> Self {
        if self.min(other) >= DisplayForm::Known { self.max(other) } else { self.min(other) }
    }
}

impl Reply {
    /// Where its JSON-RPC error is first made, before an SDK or a dispatcher rewords it.
    pub fn conversion(&self) -> Option<Span> {
        self.way.iter().find(|step| step.kind == StepKind::Converted).map(|step| step.span)
    }
}

impl Escape {
    pub fn span(self) -> Span {
        let (Escape::Tool(span) | Escape::Conversion(span)) = self;
        span
    }
}

impl Wording {
    pub fn is_constant(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Literal(..)))
    }

    /// Whether a literal holds one of these.
    pub fn holds(&self, stems: &[&str]) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part, Part::Literal(text, _) if stems.iter().any(|stem| text.contains(stem))))
    }

    /// The text, with `…` for each value.
    pub fn outline(&self) -> String {
        self.parts.iter().map(|part| if let Part::Literal(text, _) = part { text.as_str() } else { "…" }).collect()
    }
}
