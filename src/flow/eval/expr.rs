//! Expressions, by kind.

use std::rc::Rc;

use super::display::appended;
use super::wrappers::unguarded;
use super::{Evaluator, Frame};
use crate::program::{ConstantId, Head, Resolved, Ty};
use crate::source::{Name, Span};
use crate::syntax::{self, Expr, ExprKind, MacroCall, Operator, Path};
use crate::value::{Alt, Closure, List, Origin, Piece, Shape, Tag, Value};

impl Evaluator {
    pub(super) fn eval(&mut self, expr: &Expr) -> Value {
        self.fuel = self.fuel.saturating_sub(1);
        self.deeper(1, |this| this.eval_kind(expr))
    }

    fn eval_kind(&mut self, expr: &Expr) -> Value {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Opaque => Value::opaque(),
            ExprKind::Text(text) => Value::literal(*text, span),
            ExprKind::Int(number) => Shape::Int(*number, span).into(),
            ExprKind::Bool(truth) => Shape::Bool(*truth).into(),
            ExprKind::Path(path) => self.path(path, span),
            ExprKind::Call(callee, arguments) => self.call_expr(callee, arguments, span),
            ExprKind::Method(call) => self.method_call(call),
            ExprKind::Field(base, name) => self.eval(base).flat_map(|alt| self.field(alt, *name, span)),
            ExprKind::Index(base, index) => self.index(base, index, span),
            ExprKind::Struct { path, fields, rest } => self.struct_literal(path, fields, rest.as_deref(), span),
            ExprKind::Tuple(parts) => self.eval_all(parts).map_or(Value::Never, Value::tuple),
            ExprKind::List(items) => self
                .eval_all(items)
                .map_or(Value::Never, |items| Shape::List(List { items: items.into(), is_exact: true }).into()),
            ExprKind::Range { start, end, is_inclusive } => self.range(start.as_deref(), end.as_deref(), *is_inclusive),
            ExprKind::JsonObject(entries) => match self.eval_fields(entries) {
                Some(fields) => self.json_object(fields, span),
                None => Value::Never,
            },
            ExprKind::Format(parts) => self.format(parts),
            ExprKind::Negate(operand) => self.eval(operand).map(|alt| match alt.shape {
                Shape::Int(number, _) => alt.with_shape(Shape::Int(number.wrapping_neg(), span)),
                _ => alt.clone(),
            }),
            ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract | Operator::Other), left, right) => {
                let (left, right) = (self.eval(left), self.eval(right));
                arithmetic(*operator, &left, &right, span)
            }
            ExprKind::Not(_) | ExprKind::Binary(..) | ExprKind::Let(..) => self.truth(expr),
            ExprKind::Assign(place, value) => {
                let value = self.eval(value);
                self.assign(place, value)
            }
            ExprKind::Update(place, operand) => {
                let (old, operand) = (self.eval(place), self.eval(operand));
                self.assign(
                    place,
                    arithmetic(
                        Operator::Add,
                        &old.filter(|alt| !matches!(alt.shape, Shape::Int(..))).or_opaque(),
                        &operand,
                        span,
                    ),
                )
            }
            ExprKind::Cast(operand) => self.eval(operand).flat_map(|alt| self.as_number(alt)),
            ExprKind::MutableBorrow(operand) => self.eval(operand),
            ExprKind::Await(operand) => unguarded(&self.eval(operand)),
            ExprKind::Try(operand) => self.try_operator(operand, expr.focus()),
            ExprKind::If(branch) => self.if_expr(branch),
            ExprKind::Match(choice) => self.match_expr(choice),
            ExprKind::Loop(label, body) => self.loop_expr(*label, body),
            ExprKind::For(repeat) => self.for_expr(repeat),
            ExprKind::Block(block) => self.block(block),
            ExprKind::Async(body) => self.async_block(body),
            ExprKind::Closure(closure) => self.capture(closure),
            ExprKind::Return(value) => {
                let value = value.as_deref().map_or_else(Value::unit, |value| self.eval(value));
                self.leave(value, span)
            }
            ExprKind::Break(label, value) => self.break_expr(*label, value.as_deref()),
            ExprKind::Continue(label) => self.continue_expr(*label),
            ExprKind::Macro(call) => self.macro_call(call),
            ExprKind::Panic(name) => {
                self.note_panic_macro(*name, span);
                Value::Never
            }
        }
    }

    /// `None` if one of them does not finish.
    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| Some(self.eval(expr)).filter(|value| !value.is_empty())).collect()
    }

    fn path(&mut self, path: &Path, span: Span) -> Value {
        match path.as_identifier().and_then(|name| self.frame.slot(name)) {
            Some(slot) => self.frame.locals[slot].1.clone(),
            None => {
                let resolved = self.program.resolve_value(&self.frame.scope, path);
                self.item_value(resolved, span)
            }
        }
    }

    pub fn item_value(&mut self, resolved: Resolved, span: Span) -> Value {
        match resolved {
            Resolved::Constant(id) => self.constant(id),
            Resolved::Variant(id, index) if self.program.adt(id).syntax.variants[index].fields.is_empty() => {
                Value::record(Tag::Variant(id, index), [], span)
            }
            Resolved::Extern(item) if item.name == "None" => Value::none(),
            Resolved::Extern(item) if let Some(value) = self.sdk_constant(item, span) => value,
            Resolved::Member(ty, name) if !name.starts_with(char::is_lowercase) => self.trait_constant(&ty, name),
            _ => Shape::Function(resolved).into(),
        }
    }

    pub fn constant(&mut self, id: ConstantId) -> Value {
        if let Some(known) = self.constants.get(&id) {
            return known.clone();
        }
        let constant = self.program.constant(id);
        let scope = self.program.scope_at(constant.home);
        let ty = self.program.resolve_type(&scope, &constant.syntax.ty);
        // Stands in for a constant that is defined by itself, and for a `static` that changes.
        let unknown = Value::unknown(ty.clone(), Origin::Own);
        self.constants.insert(id, unknown.clone());
        if self.is_too_deep() {
            self.program.note_cut(constant.syntax.value.span);
            return unknown;
        }
        let (value, _) = self.in_frame(Frame::new(scope, Vec::new(), Ty::default()), |this| {
            let value = this.eval(&constant.syntax.value);
            this.coerce(&value, &ty, constant.syntax.value.span)
        });
        let is_empty_cell = |alt: &Alt| matches!(alt.tag(), Some(Tag::None)) || matches!(alt.shape, Shape::Bool(_));
        let value = if value.iter().all(is_empty_cell) { unknown } else { value };
        self.constants.insert(id, value.clone());
        value
    }

    fn range(&mut self, start: Option<&Expr>, end: Option<&Expr>, is_inclusive: bool) -> Value {
        let [start, end] =
            [start, end].map(|bound| bound.map_or_else(Value::none, |bound| self.eval(bound).or_opaque()));
        let fields = [("start".into(), start), ((if is_inclusive { "last" } else { "end" }).into(), end)];
        Value::record(Tag::Range, fields, Span::default())
    }

    fn capture(&mut self, closure: &std::sync::Arc<syntax::Closure>) -> Value {
        // Text from a macro may use a variable that the closure's own text does not show.
        let is_used = |(name, _): &&(_, Value)| closure.code.mentions(Name::as_str(name));
        let captured = self.frame.locals.iter().filter(is_used).cloned().collect();
        let closure = Closure { syntax: closure.clone(), scope: self.frame.scope.clone(), captured };
        Alt::new(Shape::Closure(Rc::new(closure)), Default::default()).into()
    }

    fn macro_call(&mut self, call: &MacroCall) -> Value {
        self.note_macro_text(call);
        let Some(expansion) = self.program.expand(self.frame.scope.module, call) else {
            return self.unknown_macro(call);
        };
        let outer = self.frame.macro_call;
        self.frame.macro_call = outer.or(Some(call.span));
        let value = self.eval(expansion);
        self.frame.macro_call = outer;
        value
    }
}

fn arithmetic(operator: Operator, left: &Value, right: &Value, span: Span) -> Value {
    if left.is_empty() || right.is_empty() {
        return Value::Never;
    }
    let number = |value: &Value| match value.only()?.shape {
        Shape::Int(number, _) => Some(number),
        _ => None,
    };
    let exact = match (operator, number(left), number(right)) {
        (Operator::Add, Some(a), Some(b)) => a.checked_add(b),
        (Operator::Subtract, Some(a), Some(b)) => a.checked_sub(b),
        _ => None,
    };
    match exact {
        Some(number) => Shape::Int(number, span).into(),
        None if left.iter().any(|alt| alt.ty().head == Head::Text) => appended(left, Piece::Shown(right.clone(), span)),
        None => Value::unknown(Ty::default(), left.origin().derived().max(right.origin().derived())),
    }
}
