//! Loops and labelled blocks. A body runs once, or twice if the first round opens branches.

use super::Evaluator;
use super::control::Join;
use crate::source::Name;
use crate::syntax::{Expr, For};
use crate::value::{Alt, Shape, Tag, Value};

/// Where control goes on after a loop or a labelled block.
pub(super) struct LoopExits {
    label: Option<Name>,
    pub is_loop: bool,
    pub breaks: Join,
    continues: Join,
}

impl Evaluator {
    pub(super) fn breakable(
        &mut self,
        label: Option<Name>,
        is_loop: bool,
        run: impl FnOnce(&mut Self) -> Value,
    ) -> (Value, LoopExits) {
        let scope = self.frame.locals.len();
        let fresh = || LoopExits { label, is_loop, breaks: Join::new(scope), continues: Join::new(scope) };
        self.frame.loops.push(fresh());
        let value = run(self);
        (value, self.frame.loops.pop().unwrap_or_else(fresh))
    }

    /// Runs a loop's body, and leaves the locals as they may be at the start of any round.
    fn rounds(&mut self, label: Option<Name>, mut body: impl FnMut(&mut Self) -> Value) -> Join {
        const MAX_REPEATED_NESTING: usize = 2;
        let mut may_repeat = self.frame.loops.len() < MAX_REPEATED_NESTING;
        loop {
            let mut start = self.frame.locals.clone();
            let (value, mut exits) = self.breakable(label, true, &mut body);
            exits.continues.add(value, std::mem::take(&mut self.frame.locals));
            let end = exits.continues.locals.unwrap_or_else(|| start.clone());
            // A second round sees the branches that a flag or an empty option ruled out in the first.
            let is_flag = |alt: &Alt| matches!(alt.shape, Shape::Bool(_)) || alt.tag() == Some(Tag::None);
            let flipped = start
                .iter()
                .zip(end.iter())
                .any(|(old, new)| old.1.only().is_some_and(is_flag) && !old.1.is_same(&new.1));
            start.merge(&end);
            self.frame.locals = start;
            if !(flipped && std::mem::take(&mut may_repeat)) {
                return exits.breaks;
            }
        }
    }

    pub(super) fn loop_expr(&mut self, label: Option<Name>, body: &Expr) -> Value {
        let mut breaks = self.rounds(label, |this| this.eval(body));
        let any_round = std::mem::take(&mut self.frame.locals);
        if let Some(locals) = &mut breaks.locals {
            locals.merge(&any_round);
        }
        self.resume(breaks, any_round)
    }

    pub(super) fn for_expr(&mut self, repeat: &For) -> Value {
        let collection = self.eval(&repeat.items);
        if collection.is_empty() {
            return Value::Never;
        }
        let mut after = Join::new(self.frame.locals.len());
        for item in self.telling_items(&collection) {
            let breaks = self.rounds(repeat.label, |this| {
                this.bind(&repeat.pattern, &item);
                this.eval(&repeat.body)
            });
            breaks.locals.into_iter().for_each(|locals| after.add(Value::unit(), locals));
        }
        after.add(Value::unit(), self.frame.locals.clone());
        self.resume(after, Default::default())
    }

    fn loop_exits(&mut self, label: Option<Name>) -> Option<&mut LoopExits> {
        self.frame.loops.iter_mut().rfind(|exits| if label.is_some() { exits.label == label } else { exits.is_loop })
    }

    pub(super) fn break_expr(&mut self, label: Option<Name>, value: Option<&Expr>) -> Value {
        let value = value.map_or_else(Value::unit, |value| self.eval(value));
        let locals = self.frame.locals.clone();
        self.loop_exits(label).into_iter().for_each(|exits| exits.breaks.add(value.clone(), locals.clone()));
        Value::Never
    }

    pub(super) fn continue_expr(&mut self, label: Option<Name>) -> Value {
        let locals = self.frame.locals.clone();
        self.loop_exits(label).into_iter().for_each(|exits| exits.continues.add(Value::unit(), locals.clone()));
        Value::Never
    }
}
