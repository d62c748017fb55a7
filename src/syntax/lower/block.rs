use super::Lower;
use crate::syntax::{Block, Expr, ExprKind, If, Let, Statement, Type};

impl Lower<'_> {
    pub(super) fn block(&self, block: &syn::Block) -> Expr {
        Expr { kind: ExprKind::Block(self.statements(&block.stmts)), span: self.span(block.brace_token.span.join()) }
    }

    pub fn statements(&self, statements: &[syn::Stmt]) -> Block {
        let items = self.items(statements.iter().filter_map(|statement| match statement {
            syn::Stmt::Item(item) => Some(item),
            _ => None,
        }));
        let mut block = Block { items: (!items.is_empty()).then(|| items.into()), ..Block::default() };
        // Backwards, so that the `#[cfg]` alternatives of the block's value can be gathered into one.
        let mut in_tail = true;
        for statement in statements.iter().rev() {
            let attributes = self.attributes(attributes_of(statement));
            let is_conditional = attributes.find("cfg").is_some();
            let (expr, has_value) = match statement {
                _ if attributes.is_test_only() => continue,
                syn::Stmt::Item(_) => continue,
                syn::Stmt::Local(_) if attributes.is_fallback() => continue,
                syn::Stmt::Local(local) => {
                    in_tail = false;
                    block.statements.push(Statement::Let(Box::new(self.local(local))));
                    continue;
                }
                syn::Stmt::Expr(expr, semicolon) => (self.expr(expr), semicolon.is_none()),
                syn::Stmt::Macro(call) => (self.macro_expr(&call.mac), call.semi_token.is_none()),
            };
            if in_tail && has_value {
                block.tail = Some(Box::new(match block.tail.take() {
                    Some(later) => either(expr, Some(*later)),
                    None => expr,
                }));
                in_tail = is_conditional;
            } else {
                in_tail = false;
                block.statements.push(Statement::Expr(if is_conditional { either(expr, None) } else { expr }));
            }
        }
        block.statements.reverse();
        block
    }

    fn local(&self, local: &syn::Local) -> Let {
        let initializer = local.init.as_ref();
        Let {
            pattern: self.pattern(&local.pat),
            ty: match &local.pat {
                syn::Pat::Type(typed) => self.ty(&typed.ty),
                _ => Type::Unknown,
            },
            value: initializer.map(|initializer| self.expr(&initializer.expr)),
            otherwise: initializer
                .and_then(|initializer| initializer.diverge.as_ref())
                .map(|(_, expr)| self.expr(expr)),
        }
    }
}

fn either(then: Expr, otherwise: Option<Expr>) -> Expr {
    let span = then.span;
    Expr {
        kind: ExprKind::If(Box::new(If { condition: Expr { kind: ExprKind::Opaque, span }, then, otherwise })),
        span,
    }
}

/// Only the kinds of statement that are written under a `#[cfg]` in practice.
fn attributes_of(statement: &syn::Stmt) -> &[syn::Attribute] {
    match statement {
        syn::Stmt::Local(local) => &local.attrs,
        syn::Stmt::Macro(call) => &call.attrs,
        syn::Stmt::Expr(expr, _) => match expr {
            syn::Expr::Block(expr) => &expr.attrs,
            syn::Expr::Call(expr) => &expr.attrs,
            syn::Expr::If(expr) => &expr.attrs,
            syn::Expr::Macro(expr) => &expr.attrs,
            syn::Expr::Match(expr) => &expr.attrs,
            syn::Expr::MethodCall(expr) => &expr.attrs,
            syn::Expr::Return(expr) => &expr.attrs,
            _ => &[],
        },
        syn::Stmt::Item(_) => &[],
    }
}

/// Wraps each expression in tail position in a `Return`, so that every way out of a body has its own span.
pub fn returning(mut body: Expr) -> Expr {
    wrap_tails(&mut body);
    body
}

fn wrap_tails(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Block(block) if block.label.is_none() => block.tail.iter_mut().for_each(|tail| wrap_tails(tail)),
        ExprKind::If(branch) => std::iter::once(&mut branch.then).chain(&mut branch.otherwise).for_each(wrap_tails),
        ExprKind::Match(choice) => choice.arms.iter_mut().for_each(|arm| wrap_tails(&mut arm.body)),
        ExprKind::Return(_) => {}
        _ => {
            let span = expr.focus();
            let value = std::mem::replace(expr, Expr { kind: ExprKind::Opaque, span });
            expr.kind = ExprKind::Return(Some(Box::new(value)));
        }
    }
}
