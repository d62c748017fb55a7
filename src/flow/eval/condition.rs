//! Conditions: which ways they can go, and what is known on each.

use super::control::Join;
use super::mark::Mark;
use super::pattern::Split;
use super::wrappers::{option_sides, result_sides};
use super::{Evaluator, Locals};
use crate::program::{Resolved, Ty};
use crate::protocol::DefinedCode;
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind, Operator, Pattern};
use crate::value::{Alt, Blame, History, Origin, Role, Shape, StepKind, Tag, Value};

/// `None` for a way that cannot be taken.
#[derive(Default)]
pub(super) struct Fork {
    pub yes: Option<Branch>,
    pub no: Option<Branch>,
}

pub(super) struct Branch {
    pub locals: Locals,
    pub mark: Mark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Truth {
    Yes,
    /// Yes, and it is the tool's name that matched.
    Dispatch,
    No,
    Maybe,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Truth::Yes } else { Truth::No }
    }
}

impl Branch {
    fn either(first: Option<Branch>, second: Option<Branch>) -> Option<Branch> {
        match (first, second) {
            (Some(mut first), Some(second)) => {
                first.locals.merge(&second.locals);
                Some(Branch { locals: first.locals, mark: first.mark.either(second.mark) })
            }
            (first, second) => first.or(second),
        }
    }
}

impl Fork {
    fn negated(self) -> Fork {
        Fork { yes: self.no, no: self.yes }
    }

    fn either(self, other: Fork) -> Fork {
        Fork { yes: Branch::either(self.yes, other.yes), no: Branch::either(self.no, other.no) }
    }
}

impl Evaluator {
    /// A condition as a value.
    pub(super) fn truth(&mut self, condition: &Expr) -> Value {
        let before = self.frame.locals.clone();
        let fork = self.test(condition);
        let mut join = Join::new(before.len());
        let is_open = fork.yes.is_some() && fork.no.is_some();
        for (branch, truth) in [(fork.yes, true), (fork.no, false)] {
            let Some(branch) = branch else { continue };
            join.add(if is_open { Value::opaque() } else { Shape::Bool(truth).into() }, branch.locals);
        }
        self.resume(join, before)
    }

    /// Leaves the frame's locals unspecified: each branch has its own.
    pub(super) fn test(&mut self, condition: &Expr) -> Fork {
        self.deeper(1, |this| this.test_kind(condition))
    }

    fn test_kind(&mut self, condition: &Expr) -> Fork {
        match &condition.kind {
            ExprKind::Not(inner) => self.test(inner).negated(),
            ExprKind::Binary(Operator::And, left, right) => {
                let first = self.test(left);
                self.frame.tests.push(left.span);
                self.test_further(first, |this| this.test(right))
            }
            ExprKind::Binary(Operator::Or, left, right) => {
                let first = self.test(left).negated();
                self.frame.tests.push(left.span);
                self.test_further(first, |this| this.test(right).negated()).negated()
            }
            ExprKind::Let(pattern, scrutinee) => {
                let value = self.eval(scrutinee);
                self.test_pattern(pattern, &value, scrutinee)
            }
            ExprKind::Macro(call) => match self.program.expand(self.frame.scope.module, call) {
                Some(expansion) => self.test(expansion),
                None => self.test_each_error(condition),
            },
            ExprKind::Method(call) if matches!(call.name.as_str(), "is_ok" | "is_some" | "is_err" | "is_none") => {
                let value = self.eval(&call.receiver);
                let (sides, wrapper) = match call.name.as_str() {
                    "is_ok" | "is_err" => (result_sides(&value, call.receiver.focus()), Tag::Ok),
                    _ => (option_sides(&value), Tag::Some),
                };
                let narrowed = |value: Value| self.narrowed(&call.receiver, &value, call.span);
                let fork = Fork { yes: narrowed(sides.good.wrapped(wrapper)), no: narrowed(sides.bad) };
                if matches!(call.name.as_str(), "is_ok" | "is_some") { fork } else { fork.negated() }
            }
            _ => self.test_each_error(condition),
        }
    }

    /// The `&&` of `first` and what `second` tests.
    fn test_further(&mut self, first: Fork, second: impl FnOnce(&mut Self) -> Fork) -> Fork {
        let Some(yes) = first.yes else { return first };
        self.frame.locals = yes.locals;
        let second = second(self);
        let both = second.yes.map(|branch| Branch { locals: branch.locals, mark: yes.mark.and(branch.mark) });
        Fork { yes: both, no: Branch::either(first.no, second.no) }
    }

    /// A question about an error that may be one of several is put to each, so that each goes its own way.
    fn test_each_error(&mut self, condition: &Expr) -> Fork {
        let is_several_errors =
            |value: &Value| value.len() > 1 && value.iter().all(|alt| alt.history.role == Role::Error);
        let mut slots = condition.operands().into_iter().filter_map(|name: Name| self.frame.slot(name));
        let Some(slot) = slots.find(|&slot| is_several_errors(&self.frame.locals[slot].1)) else {
            return self.test_plain(condition);
        };
        let before = self.frame.locals.clone();
        before[slot].1.iter().fold(Fork::default(), |fork, error| {
            self.frame.locals = before.clone();
            self.frame.locals.set(slot, error.clone().into());
            fork.either(self.test_plain(condition))
        })
    }

    fn test_plain(&mut self, condition: &Expr) -> Fork {
        let (mut yes, mut no) = (None, None);
        let mut note = |truth: Truth, on_yes: Mark, on_no: Mark| {
            let add = |side: &mut Option<Mark>, mark: Mark| {
                *side = Some(side.take().map_or(mark.clone(), |known| known.either(mark)))
            };
            if truth != Truth::No {
                add(&mut yes, Mark { is_dispatch: truth == Truth::Dispatch, ..on_yes });
            }
            if matches!(truth, Truth::No | Truth::Maybe) {
                add(&mut no, on_no);
            }
        };
        let mut is_negated = false;
        match &condition.kind {
            ExprKind::Binary(operator, left, right)
                if !matches!(operator, Operator::Add | Operator::Subtract | Operator::Other) =>
            {
                let (left, right) = (self.eval(left), self.eval(right));
                is_negated = *operator == Operator::NotEqual;
                for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                    let truth = match operator {
                        Operator::Equal | Operator::NotEqual => self.equals(a, b, condition.span),
                        _ => ordered(*operator, a, b),
                    };
                    note(truth, Mark::default(), Mark::default());
                }
            }
            _ => {
                for alt in self.eval(condition).iter() {
                    match &alt.shape {
                        Shape::Bool(truth) => note((*truth).into(), Mark::default(), Mark::default()),
                        Shape::Unknown(flag) if let Some(failure) = flag.failure => {
                            let failed =
                                Mark { failure: Some(History::raised(failure, condition.focus())), ..Mark::default() };
                            note(Truth::Maybe, Mark::default(), failed);
                        }
                        _ if matches!(alt.origin.blame(), Blame::Cancellation | Blame::ToolName) => {
                            note(Truth::Maybe, Mark::caused_by(alt.origin), Mark::default());
                        }
                        _ => note(Truth::Maybe, Mark::default(), Mark::default()),
                    }
                }
            }
        }
        let branch = |mark| Branch { locals: self.frame.locals.clone(), mark };
        let fork = Fork { yes: yes.map(branch), no: no.map(branch) };
        if is_negated { fork.negated() } else { fork }
    }

    pub(super) fn test_pattern(&mut self, pattern: &Pattern, value: &Value, scrutinee: &Expr) -> Fork {
        let split = self.split(pattern, value, scrutinee.focus());
        let no = self.narrowed(scrutinee, &split.rest, pattern.span);
        Fork { yes: (!split.matched.is_empty()).then(|| self.enter(pattern, &split, scrutinee)), no }
    }

    /// The branch in which `pattern` has matched.
    pub(super) fn enter(&mut self, pattern: &Pattern, split: &Split, scrutinee: &Expr) -> Branch {
        let span = self.frame.site(pattern.span);
        let mut branch = self
            .narrowed(scrutinee, &split.matched, span)
            .unwrap_or(Branch { locals: Locals::default(), mark: Mark::default() });
        let handled = |alt: &Alt| (alt.history.role == Role::Error).then(|| alt.history.then(StepKind::Handled, span));
        branch.locals.extend(split.bindings.iter().map(|(name, value)| {
            (*name, value.map(|alt| handled(alt).map_or_else(|| alt.clone(), |history| alt.with_history(history))))
        }));
        branch.mark.is_dispatch = split.is_dispatch;
        if split.matched.origin() == Origin::Cancellation {
            branch.mark = Mark::caused_by(Origin::Cancellation);
        }
        branch
    }

    /// The branch in which `scrutinee` is known to be `value`.
    fn narrowed(&self, scrutinee: &Expr, value: &Value, span: Span) -> Option<Branch> {
        let mut locals = (!value.is_empty()).then(|| self.frame.locals.clone())?;
        if let Some(slot) = scrutinee.borrowed_local().and_then(|name| self.frame.slot(name)) {
            locals.set(slot, value.clone());
        }
        Some(Branch { locals, mark: Mark::of(value, span) })
    }

    pub(super) fn equals(&mut self, a: &Alt, b: &Alt, span: Span) -> Truth {
        let name_of = |alt: &Alt| match &alt.shape {
            Shape::Function(Resolved::Extern(item)) => Some(item.name),
            _ => alt.as_literal().map(|(text, _)| text),
        };
        for (unknown, other) in [(a, b), (b, a)] {
            if unknown.unknown().is_none() {
                continue;
            }
            if let Some(payload) = other.payload(Tag::Some).and_then(Value::only) {
                return self.equals(unknown, payload, span);
            }
            name_of(other).into_iter().for_each(|name| self.note_completeness_test(unknown, name, span));
            if let Some(truth) = self.test_request(unknown, other) {
                return truth;
            }
        }
        match (&a.shape, &b.shape) {
            (Shape::Bool(a), Shape::Bool(b)) => (a == b).into(),
            (Shape::Unknown(_) | Shape::Int(-1.., _), &Shape::Int(code, _)) if is_ordinary_code(a, code..=code) => {
                Truth::No
            }
            _ if let (Some(a), Some(b)) = (code_of(a), code_of(b)) => (a == b).into(),
            _ if let (Some((first, _)), Some((second, _))) = (a.as_literal(), b.as_literal()) => {
                // A text that the tool's name chose, and that now chooses in turn, is the name behind an alias.
                let is_alias = a.history.is_dispatched() && a.history.role == Role::Plain && a.history.cause.is_none();
                if first == second && is_alias { Truth::Dispatch } else { (first == second).into() }
            }
            (Shape::Record(first), Shape::Record(second))
                if first.tag.is_comparable() && second.tag.is_comparable() =>
            {
                match (&first.fields[..], &second.fields[..]) {
                    _ if first.tag != second.tag => Truth::No,
                    ([], []) => Truth::Yes,
                    ([(_, a)], [(_, b)]) if let (Some(a), Some(b)) = (a.only(), b.only()) => self.equals(a, b, span),
                    _ => Truth::Maybe,
                }
            }
            _ => Truth::Maybe,
        }
    }
}

/// Only negative numbers are compared: a counter's first value says nothing about later rounds of a loop.
pub(super) fn code_of(alt: &Alt) -> Option<i64> {
    match alt.shape {
        Shape::Int(number, _) if number < -1 => Some(number),
        _ => None,
    }
}

fn ordered(operator: Operator, a: &Alt, b: &Alt) -> Truth {
    let (Some(a), Some(b)) = (code_of(a), code_of(b)) else { return Truth::Maybe };
    Truth::from(match operator {
        Operator::Less => a < b,
        Operator::LessOrEqual => a <= b,
        Operator::Greater => a > b,
        _ => a >= b,
    })
}

pub(super) fn in_range(range: &Alt, alt: &Alt) -> Truth {
    let bound = |name: &str| code_of(range.record()?.field(name)?.only()?);
    match (code_of(alt), bound("start"), bound("last").or(bound("end").map(|end| end - 1))) {
        (Some(number), Some(start), Some(last)) => (start..=last).contains(&number).into(),
        (None, Some(start), Some(last)) if is_ordinary_code(alt, start..=last) => Truth::No,
        _ => Truth::Maybe,
    }
}

/// An error's code that we do not know is taken to be none of those that the specification defines.
fn is_ordinary_code(alt: &Alt, mut tested: std::ops::RangeInclusive<i64>) -> bool {
    (alt.history.role.is_failure() || matches!(alt.shape, Shape::Int(-1.., _)))
        && tested.all(|code| DefinedCode::find(code).is_some())
}

impl Truth {
    pub fn value(self) -> Value {
        match self {
            Truth::Maybe => Value::unknown(Ty::default(), Origin::Own),
            _ => Shape::Bool(self != Truth::No).into(),
        }
    }
}
