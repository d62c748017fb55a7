//! An abstract interpreter over the IR. It runs every branch that it cannot rule out.

mod block;
mod call;
mod coerce;
mod collections;
mod condition;
mod control;
mod deliver;
mod display;
mod effect;
mod expr;
mod foreign;
mod library;
mod library_methods;
mod locals;
mod loops;
mod mark;
mod method;
mod panics;
mod pattern;
mod place;
mod record;
mod relevance;
mod request;
mod result_use;
mod routing;
mod sdk_call;
mod serde;
mod wrappers;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{AdtId, ConstantId, CrateId, Extern, FunctionId, Program, Scope, Ty};
use crate::sdk::{Api, InUse};
use crate::source::{FileId, Name, Span};
use crate::syntax::Expr;
use crate::value::Value;
use locals::{Bindings, Locals};

pub use coerce::is_boxed_error;
pub use deliver::Delivering;
pub use effect::{CodeUse, Effect, Refusal, Registration, ResultUse};
pub use foreign::is_database_type;
pub use panics::Panic;
pub use request::{Scenario, tool_name};
pub use result_use::{mentions_flag, whole_results};

/// How many expressions one entry point may evaluate, beyond what is remembered from earlier ones.
const FUEL: usize = 2_000_000;
const LEAST_FUEL: usize = 20_000;
/// Bounds the stack. An expression inside another counts one, also across calls.
const MAX_DEPTH: usize = 100_000;
const DEPTH_OF_A_CALL: usize = 4;

pub struct Evaluator {
    pub program: Program,
    /// The SDKs of the crate whose entry points are being run.
    pub sdks: Rc<[InUse]>,
    /// The crates that hold MCP code.
    pub mcp_crates: FxHashSet<CrateId>,
    /// While set, a large function is only followed if it is one of these or is given something of interest.
    pub leads: Option<FxHashSet<FunctionId>>,
    frame: Frame,
    scenario: Scenario,
    asked: request::Asked,
    /// Whether something was just looked up by the tool's name, so that the next function value called is the tool.
    has_picked: bool,
    /// How often the name of a tool that does not exist has been tested.
    misses: usize,
    effects: Vec<Effect>,
    summaries: FxHashMap<u64, Rc<call::Summary>>,
    scenario_summaries: FxHashMap<u64, Rc<call::Summary>>,
    apis: FxHashMap<Extern, Option<Api>>,
    constants: FxHashMap<ConstantId, Value>,
    error_formats: FxHashMap<(AdtId, usize), Option<Rc<Expr>>>,
    files_near_mcp: FxHashMap<FileId, bool>,
    /// How many calls of each function are under way.
    active: FxHashMap<FunctionId, usize>,
    depth: usize,
    fuel: usize,
    /// What the next entry point gets.
    full_tank: usize,
}

/// What came of running an entry point.
pub struct Run {
    pub value: Value,
    pub effects: Vec<Effect>,
}

/// The state of one function, closure or constant.
struct Frame {
    scope: Scope,
    locals: Locals,
    output: Ty,
    returns: Vec<Value>,
    /// The slots of `&mut` parameters, with what they hold at each return.
    borrowed: Vec<(usize, Value)>,
    loops: Vec<loops::LoopExits>,
    /// The outermost call of a macro that is being evaluated.
    macro_call: Option<Span>,
    /// The workspace functions called so far.
    callees: Vec<FunctionId>,
    /// The type of the `let` whose value is being evaluated.
    expected: Ty,
    /// The conditions and scrutinees so far.
    tests: Vec<Span>,
    /// How many branches lie around the code in hand, inside the one that the tool's name chose.
    branches: usize,
    /// A `tools/call` request that this code has built, and whose answer it has yet to read.
    pending_call: Option<Span>,
    /// The `async` block that was evaluated last.
    last_async: Option<Span>,
    /// The code in hand already runs once for each value of a flag.
    is_split: bool,
}

impl Frame {
    fn new(scope: Scope, locals: Bindings, output: Ty) -> Self {
        let (returns, borrowed, loops, callees) = Default::default();
        Frame {
            scope,
            locals: locals.into(),
            output,
            returns,
            borrowed,
            loops,
            callees,
            expected: Ty::default(),
            tests: Vec::new(),
            branches: 0,
            macro_call: None,
            pending_call: None,
            last_async: None,
            is_split: false,
        }
    }

    fn slot(&self, name: Name) -> Option<usize> {
        self.locals.iter().rposition(|(known, _)| *known == name)
    }

    /// A place that the author of this function can edit: inside a macro's definition, that is the call.
    fn site(&self, span: Span) -> Span {
        self.macro_call.filter(|call| !call.contains(span)).unwrap_or(span)
    }
}

impl Evaluator {
    pub fn new(program: Program) -> Self {
        Evaluator {
            program,
            sdks: Rc::new([]),
            mcp_crates: FxHashSet::default(),
            leads: None,
            frame: Frame::new(Scope::default(), Vec::new(), Ty::default()),
            scenario: Scenario::Anything,
            asked: Default::default(),
            has_picked: false,
            misses: 0,
            effects: Vec::new(),
            summaries: FxHashMap::default(),
            scenario_summaries: FxHashMap::default(),
            apis: FxHashMap::default(),
            constants: FxHashMap::default(),
            error_formats: FxHashMap::default(),
            files_near_mcp: FxHashMap::default(),
            active: FxHashMap::default(),
            depth: 0,
            fuel: FUEL,
            full_tank: FUEL,
        }
    }

    pub fn use_sdks(&mut self, sdks: &Rc<[InUse]>) {
        if self.sdks != *sdks {
            self.sdks = sdks.clone();
            self.summaries.clear();
            self.constants.clear();
            self.apis.clear();
        }
    }

    /// Runs an entry point of `krate` with fresh fuel.
    pub fn run(&mut self, krate: CrateId, scenario: Scenario, entry: impl FnOnce(&mut Self) -> Value) -> Run {
        self.scenario_summaries.clear();
        (self.scenario, self.fuel, self.has_picked) = (scenario, self.full_tank, false);
        self.frame = Frame::new(self.program.root_scope(krate), Vec::new(), Ty::default());
        let value = entry(self);
        // Otherwise each tool that reaches the same exponential code would cost as much time and memory again.
        if self.fuel == 0 {
            self.full_tank = (self.full_tank / 2).max(LEAST_FUEL);
            self.summaries.clear();
        }
        Run { value, effects: effect::distinct(self.effects.drain(..)) }
    }

    pub fn eval_in(&mut self, scope: Scope, expr: &Expr) -> Value {
        self.in_frame(Frame::new(scope, Vec::new(), Ty::default()), |this| this.eval(expr)).0
    }

    fn in_frame<T>(&mut self, frame: Frame, run: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let outcome = self.deeper(DEPTH_OF_A_CALL, run);
        (outcome, std::mem::replace(&mut self.frame, outer))
    }

    fn deeper<T>(&mut self, levels: usize, run: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += levels;
        let outcome = run(self);
        self.depth -= levels;
        outcome
    }

    fn is_too_deep(&self) -> bool {
        self.depth >= MAX_DEPTH || self.fuel == 0
    }
}
