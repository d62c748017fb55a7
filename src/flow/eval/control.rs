//! Branches and the ways out of a function.

use super::condition::Branch;
use super::mark::Mark;
use super::pattern::failure_groups;
use super::wrappers::{option_sides, result_sides};
use super::{Effect, Evaluator, Locals, Refusal, Scenario};
use crate::program::{Head, Ty};
use crate::source::Span;
use crate::syntax::{Arm, Expr, If, Match};
use crate::value::{Alt, Interest, Origin, Shape, StepKind, Tag, Value};

/// Gathers the branches that meet at one point.
pub(super) struct Join {
    /// How many locals are in scope there.
    scope: usize,
    pub locals: Option<Locals>,
    values: Vec<Value>,
}

impl Join {
    pub fn new(scope: usize) -> Self {
        Join { scope, locals: None, values: Vec::new() }
    }

    pub fn add(&mut self, value: Value, mut locals: Locals) {
        if value.is_empty() {
            return;
        }
        self.values.push(value);
        locals.truncate(self.scope);
        match &mut self.locals {
            None => self.locals = Some(locals),
            Some(known) => known.merge(&locals),
        }
    }
}

impl Evaluator {
    /// Goes on from where the branches meet. If none gets there, `before` keeps the locals in scope.
    pub(super) fn resume(&mut self, join: Join, before: Locals) -> Value {
        self.frame.locals = join.locals.unwrap_or(before);
        Value::union(join.values)
    }

    pub(super) fn if_expr(&mut self, branch: &If) -> Value {
        let before = self.frame.locals.clone();
        let mut join = Join::new(before.len());
        let misses = self.misses;
        let mut fork = self.test(&branch.condition);
        self.frame.tests.push(branch.condition.span);
        if let (Some(only), None) | (None, Some(only)) = (&mut fork.yes, &mut fork.no) {
            only.mark.is_refusal = self.misses != misses;
        }
        if let Some(yes) = fork.yes {
            let value = self.run_branch(yes, &branch.then);
            join.add(value, std::mem::take(&mut self.frame.locals));
        }
        match (fork.no, &branch.otherwise) {
            (Some(no), Some(otherwise)) => {
                let value = self.run_branch(no, otherwise);
                join.add(value, std::mem::take(&mut self.frame.locals));
            }
            (Some(no), None) => join.add(Value::unit(), no.locals),
            (None, _) => {}
        }
        self.resume(join, before)
    }

    pub(super) fn match_expr(&mut self, choice: &Match) -> Value {
        let scrutinee = self.eval(&choice.scrutinee);
        let before = self.frame.locals.clone();
        let mut join = Join::new(before.len());
        self.frame.tests.push(choice.scrutinee.span);
        let is_refusal = scrutinee.origin() == Origin::ToolName && matches!(self.scenario(), Scenario::UnknownTool);
        let mut rest = scrutinee;
        for arm in self.possible_arms(choice, &rest) {
            if rest.is_empty() {
                break;
            }
            let split = self.split(&arm.pattern, &rest, choice.scrutinee.focus());
            rest = split.rest.clone();
            let groups = failure_groups(&split.matched, arm.guard.is_some());
            for group in &groups {
                self.frame.locals = before.clone();
                let regrouped = (groups.len() > 1).then(|| self.split(&arm.pattern, group, choice.scrutinee.focus()));
                let mut branch = self.enter(&arm.pattern, regrouped.as_ref().unwrap_or(&split), &choice.scrutinee);
                branch.mark.is_refusal = is_refusal;
                if !self.run_arm(arm, branch, &mut join) {
                    rest = rest.or(group.clone());
                }
            }
        }
        self.resume(join, before)
    }

    /// Returns whether the arm takes all that its pattern matches.
    fn run_arm(&mut self, arm: &Arm, mut branch: Branch, join: &mut Join) -> bool {
        let mut takes_all = true;
        if let Some(guard) = &arm.guard {
            self.frame.locals = branch.locals;
            let fork = self.test(guard);
            self.frame.tests.push(guard.span);
            takes_all = fork.no.is_none();
            let Some(yes) = fork.yes else { return takes_all };
            branch = Branch { locals: yes.locals, mark: branch.mark.and(yes.mark) };
        }
        let value = self.run_branch(branch, &arm.body);
        join.add(value, std::mem::take(&mut self.frame.locals));
        takes_all
    }

    pub(super) fn run_branch(&mut self, branch: Branch, body: &Expr) -> Value {
        self.frame.locals = branch.locals;
        if self.fuel == 0 {
            return self.cut_short(Ty::default(), body.span);
        }
        let extent = body.extent();
        let (around, first_return) = (self.frame.branches, self.frame.returns.len());
        self.frame.branches = if branch.mark.is_dispatch { 0 } else { around + 1 };
        let value = self.marked(&branch.mark, extent, |this| this.eval(body));
        self.frame.branches = around;
        if branch.mark.is_refusal && self.frame.returns[first_return..].iter().chain([&value]).any(may_be_answer) {
            let (branch, ending) = (self.frame.site(extent), self.frame.site(body.ending().extent()));
            self.effects.push(Effect::Declined(Refusal { branch, ending }));
        }
        value
    }

    /// Runs code, and puts `mark` on all that comes out of it: its value, its returns and what it sends.
    pub(super) fn marked(&mut self, mark: &Mark, extent: Span, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let start = (self.frame.returns.len(), self.effects.len(), self.frame.callees.len());
        self.has_picked &= !mark.is_dispatch;
        let value = run(self);
        if mark.is_blank() {
            return value;
        }
        let extent = self.frame.site(extent);
        for returned in &mut self.frame.returns[start.0..] {
            *returned = mark.apply(returned, extent);
        }
        for effect in &mut self.effects[start.1..] {
            match effect {
                Effect::Sent(sent) => *sent = mark.apply(sent, extent),
                Effect::Panic(panic) => panic.mark(mark),
                _ => {}
            }
        }
        if mark.is_dispatch {
            self.effects.push(Effect::Chose(extent, self.frame.callees[start.2..].into()));
        }
        mark.apply_to_default(&mark.apply(&value, extent))
    }

    /// An `async` block runs at once, with returns of its own.
    pub(super) fn async_block(&mut self, body: &Expr) -> Value {
        let frame = &mut self.frame;
        let outer =
            (std::mem::take(&mut frame.returns), std::mem::take(&mut frame.output), std::mem::take(&mut frame.loops));
        let before = frame.locals.clone();
        let value = self.eval(body);
        let frame = &mut self.frame;
        let returns = std::mem::replace(&mut frame.returns, outer.0);
        (frame.output, frame.loops) = (outer.1, outer.2);
        frame.last_async = Some(body.span);
        let after = std::mem::replace(&mut frame.locals, before);
        if after.len() >= frame.locals.len() {
            frame.locals.merge(&after);
        }
        Value::union(returns).or(value).or_opaque()
    }

    pub(super) fn try_operator(&mut self, operand: &Expr, span: Span) -> Value {
        let value = self.eval(operand);
        let is_option =
            |alt: &Alt| alt.ty().head == Head::Option && alt.unknown().is_none_or(|it| it.failure.is_none());
        let sides = match self.frame.output.head {
            Head::Option => option_sides(&value),
            Head::Unknown if value.iter().any(is_option) => option_sides(&value),
            _ => result_sides(&value, operand.focus()),
        };
        self.leave(sides.bad, span);
        sides.good
    }

    /// Returns `value` from the function in hand.
    pub(super) fn leave(&mut self, value: Value, span: Span) -> Value {
        if value.is_empty() {
            return value;
        }
        // The ways out of a boxed `async` block lie inside it.
        let is_future = self
            .frame
            .last_async
            .take()
            .is_some_and(|block| span.contains(block) && !self.program.sources.text(span).ends_with('?'));
        let span = self.frame.site(span);
        let value = self.coerce(&value, &self.frame.output.clone(), span);
        let frame = &mut self.frame;
        let in_loop = frame.loops.iter().any(|exits| exits.is_loop);
        let value = match value.interest() {
            Interest::Plain | Interest::Steering => value,
            _ if is_future => value,
            _ => value.stepped(if in_loop { StepKind::LoopExit } else { StepKind::Exit }, span),
        };
        frame.returns.push(value);
        for (slot, written) in &mut frame.borrowed {
            *written =
                std::mem::take(written).or(frame.locals.get(*slot).map(|(_, value)| value.clone()).unwrap_or_default());
        }
        Value::Never
    }
}

fn may_be_answer(value: &Value) -> bool {
    value.iter().any(|alt| {
        alt.interest >= Interest::Outcome
            || matches!(alt.shape, Shape::Text(_))
            || alt.tag() == Some(Tag::Json)
            || alt.payload(Tag::Ok).is_some_and(|payload| !payload.is_same(&Value::unit()))
    })
}
