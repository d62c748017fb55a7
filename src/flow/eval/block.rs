//! Blocks and their statements.

use super::Evaluator;
use super::control::Join;
use crate::program::Ty;
use crate::syntax::{Block, Expr, Let, Pattern, PatternKind, Statement};
use crate::value::{Alt, Interest, Shape, Value};

impl Evaluator {
    pub(super) fn block(&mut self, block: &Block) -> Value {
        let (scope, module) = (self.frame.locals.len(), self.frame.scope.module);
        if let Some(items) = &block.items {
            self.frame.scope.module = self.program.block_module(module, items);
        }
        let value = match block.label {
            None => self.statements(&block.statements, block.tail.as_deref()),
            Some(_) => {
                let before = self.frame.locals.clone();
                let (value, mut exits) = self
                    .breakable(block.label, false, |this| this.statements(&block.statements, block.tail.as_deref()));
                exits.breaks.add(value, std::mem::take(&mut self.frame.locals));
                self.resume(exits.breaks, before)
            }
        };
        self.frame.locals.truncate(scope);
        self.frame.scope.module = module;
        value
    }

    fn statements(&mut self, statements: &[Statement], tail: Option<&Expr>) -> Value {
        for (index, statement) in statements.iter().enumerate() {
            // Each name is looked for among the locals, and a branch that changes one copies them.
            self.fuel = self.fuel.saturating_sub(self.frame.locals.len() / 32);
            if self.fuel == 0 {
                return self.cut_short(Ty::default(), statement.span());
            }
            let goes_on = match statement {
                Statement::Expr(expr) => !self.eval(expr).is_empty(),
                Statement::Let(binding) => {
                    let value = self.initial_value(binding);
                    if let Some(cases) = by_flag(binding, &value).filter(|_| !self.frame.is_split) {
                        return self.for_each_case(&binding.pattern, cases, &statements[index + 1..], tail);
                    }
                    self.let_statement(binding, &value)
                }
            };
            if !goes_on {
                return Value::Never;
            }
        }
        tail.map_or_else(Value::unit, |tail| self.eval(tail))
    }

    /// Runs the rest of a block once for each case, so that a flag stays with the values that came with it.
    fn for_each_case(
        &mut self,
        pattern: &Pattern,
        cases: [Value; 2],
        rest: &[Statement],
        tail: Option<&Expr>,
    ) -> Value {
        let before = self.frame.locals.clone();
        let mut join = Join::new(before.len());
        self.frame.is_split = true;
        for case in cases {
            self.frame.locals = before.clone();
            self.bind(pattern, &case);
            let value = self.deeper(1, |this| this.statements(rest, tail));
            join.add(value, std::mem::take(&mut self.frame.locals));
        }
        self.frame.is_split = false;
        self.resume(join, before)
    }

    fn initial_value(&mut self, binding: &Let) -> Value {
        let Some(initializer) = &binding.value else { return Value::opaque() };
        let ty = self.program.resolve_type(&self.frame.scope, &binding.ty);
        let outer = std::mem::replace(&mut self.frame.expected, ty);
        let value = self.eval(initializer);
        let ty = std::mem::replace(&mut self.frame.expected, outer);
        self.coerce(&value, &ty, initializer.focus())
    }

    /// Returns whether the code after it can run.
    fn let_statement(&mut self, binding: &Let, value: &Value) -> bool {
        let (Some(initializer), Some(otherwise)) = (&binding.value, &binding.otherwise) else {
            self.bind(&binding.pattern, value);
            return !value.is_empty();
        };
        let before = self.frame.locals.clone();
        let fork = self.test_pattern(&binding.pattern, value, initializer);
        self.frame.tests.push(initializer.span);
        if let Some(branch) = fork.no {
            self.run_branch(branch, otherwise);
        }
        let goes_on = fork.yes.is_some();
        self.frame.locals = fork.yes.map_or(before, |branch| branch.locals);
        goes_on
    }
}

/// The tuples that a `let` takes apart, by the value of a flag in them, if that tells a failure from a success.
fn by_flag(binding: &Let, value: &Value) -> Option<[Value; 2]> {
    let PatternKind::Tuple(fields) = &binding.pattern.kind else { return None };
    if binding.otherwise.is_some() || value.len() < 2 || value.interest() < Interest::Outcome {
        return None;
    }
    fields.iter().find_map(|(position, _)| {
        let may_be = |alt: &Alt, truth: bool| {
            let flag = alt.record().and_then(|tuple| tuple.field(position)?.only());
            !flag.is_some_and(|flag| matches!(flag.shape, Shape::Bool(known) if known != truth))
        };
        let cases = [true, false].map(|truth| value.filter(|alt| may_be(alt, truth)));
        cases.iter().all(|case| case.len() < value.len()).then_some(cases)
    })
}
