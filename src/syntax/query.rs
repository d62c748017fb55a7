//! Small questions about the IR.

use rustc_hash::FxHashMap;

use super::{Arm, Expr, ExprKind, Match, Path, Pattern, PatternKind, Statement, Type};
use crate::source::{Name, Span};

impl Expr {
    pub fn variable(name: &str, span: Span) -> Self {
        Expr { kind: ExprKind::Path(Path::new(&[name])), span }
    }

    /// The local that this only borrows, as `x`, `&x` and `x.as_ref()` do.
    pub fn borrowed_local(&self) -> Option<Name> {
        match &self.kind {
            ExprKind::Method(call) if matches!(call.name.as_str(), "as_ref" | "as_deref" | "as_mut") => {
                call.receiver.borrowed_local()
            }
            _ => self.as_identifier(),
        }
    }

    /// The local of which this is a part.
    pub fn root_local(&self) -> Option<Name> {
        match &self.kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::MutableBorrow(base) => base.root_local(),
            ExprKind::Method(call) => call.receiver.root_local(),
            _ => self.as_identifier(),
        }
    }

    /// The key, field or local that this reads, or from which it is computed.
    pub fn subject(&self) -> Option<Name> {
        match &self.kind {
            ExprKind::Field(_, name) | ExprKind::Text(name) => Some(*name),
            ExprKind::Index(_, key) if matches!(key.kind, ExprKind::Text(_)) => key.subject(),
            ExprKind::Method(call)
                if call.name == "get" && matches!(call.arguments[..], [Expr { kind: ExprKind::Text(_), .. }]) =>
            {
                call.arguments[0].subject()
            }
            ExprKind::Method(call) => call.receiver.subject(),
            ExprKind::Call(_, arguments) => arguments.first()?.subject(),
            ExprKind::Index(inner, _) | ExprKind::Await(inner) | ExprKind::Try(inner) => inner.subject(),
            _ => self.as_identifier(),
        }
    }

    /// What this is, without the calls that only borrow, copy or await it.
    pub fn without_adapters(&self) -> &Expr {
        const ADAPTERS: &[&str] = &["as_ref", "as_deref", "as_mut", "clone", "cloned", "copied", "map", "map_err"];
        match &self.kind {
            ExprKind::Method(call) if ADAPTERS.contains(&call.name.as_str()) => call.receiver.without_adapters(),
            ExprKind::Await(inner) => inner.without_adapters(),
            _ => self,
        }
    }

    /// The locals that a condition asks about.
    pub fn operands(&self) -> Vec<Name> {
        match &self.kind {
            ExprKind::Binary(_, left, right) => [left.operands(), right.operands()].concat(),
            ExprKind::Call(_, arguments) => arguments.iter().filter_map(Expr::root_local).collect(),
            ExprKind::Method(call) => {
                std::iter::once(&call.receiver).chain(&call.arguments).filter_map(Expr::root_local).collect()
            }
            ExprKind::Match(choice) => choice.scrutinee.operands(),
            _ => self.root_local().into_iter().collect(),
        }
    }

    /// All the text of this expression. The span of an implicit `Return` is only its last call.
    pub fn extent(&self) -> Span {
        match &self.kind {
            ExprKind::Return(Some(value)) if value.span.contains(self.span) => value.span,
            _ => self.span,
        }
    }

    /// Of a block, the expression with which it ends.
    pub fn ending(&self) -> &Expr {
        match &self.kind {
            ExprKind::Block(block) => match (&block.tail, block.statements.last()) {
                (Some(tail), _) => tail.ending(),
                (None, Some(Statement::Expr(last))) => last.ending(),
                _ => self,
            },
            _ => self,
        }
    }

    pub fn as_identifier(&self) -> Option<Name> {
        match &self.kind {
            ExprKind::Path(path) => path.as_identifier(),
            ExprKind::MutableBorrow(inner) => inner.as_identifier(),
            _ => None,
        }
    }

    /// The part to point at: of a chain of calls, the last one.
    pub fn focus(&self) -> Span {
        match &self.kind {
            ExprKind::Method(call) => call.span,
            ExprKind::Await(inner) => inner.focus(),
            ExprKind::Try(inner) => match inner.focus() {
                focus if self.span.contains(focus) => Span { lo: focus.lo, ..self.span },
                _ => self.span,
            },
            _ => self.span,
        }
    }
}

impl Pattern {
    pub fn as_binding(&self) -> Option<Name> {
        match self.kind {
            PatternKind::Binding(name, None) => Some(name),
            _ => None,
        }
    }
}

impl Statement {
    pub fn span(&self) -> Span {
        match self {
            Statement::Let(binding) => binding.pattern.span,
            Statement::Expr(expr) => expr.span,
        }
    }
}

impl Type {
    /// The last segment of each path in this type, outermost first.
    pub fn spelling(&self) -> Vec<Name> {
        let of_path =
            |path: &Path| std::iter::once(path.last()).chain(path.arguments.iter().flat_map(Type::spelling)).collect();
        match self {
            Type::Path(path) => of_path(path),
            Type::Bounds(bounds) => bounds.iter().flat_map(of_path).collect::<Vec<_>>(),
            Type::Tuple(parts) => parts.iter().flat_map(Type::spelling).collect(),
            Type::Slice(item) => item.spelling(),
            Type::Unknown => Vec::new(),
        }
    }
}

/// The arms of a match, by the string literals that they take.
#[derive(Default)]
pub(super) struct ArmIndex {
    by_literal: FxHashMap<Name, Vec<usize>>,
    others: Vec<usize>,
}

impl Match {
    pub(super) fn new(scrutinee: Expr, arms: Vec<Arm>) -> Self {
        Match { scrutinee, arms, index: Default::default() }
    }

    /// Whether an arm takes the string `text` and only strings.
    pub fn has_arm_for(&self, text: Name) -> bool {
        self.index().by_literal.contains_key(&text)
    }

    /// The arms, in order, but for those that take only other strings than `text`.
    pub fn arms_for(&self, text: Name) -> Vec<&Arm> {
        let index = self.index();
        let mut positions: Vec<usize> =
            index.by_literal.get(&text).into_iter().flatten().chain(&index.others).copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.arms[position]).collect()
    }

    fn index(&self) -> &ArmIndex {
        self.index.get_or_init(|| {
            let mut index = ArmIndex::default();
            for (position, arm) in self.arms.iter().enumerate() {
                match literals(&arm.pattern) {
                    Some(texts) => {
                        texts.into_iter().for_each(|text| index.by_literal.entry(text).or_default().push(position))
                    }
                    None => index.others.push(position),
                }
            }
            index
        })
    }
}

/// The strings that a pattern takes, if it takes nothing else.
fn literals(pattern: &Pattern) -> Option<Vec<Name>> {
    match &pattern.kind {
        PatternKind::Value(expr) => match expr.kind {
            ExprKind::Text(text) => Some(vec![text]),
            _ => None,
        },
        PatternKind::Or(cases) => cases.iter().map(literals).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        PatternKind::Record(path, fields) if path.last() == "Some" => literals(&fields.first()?.1),
        _ => None,
    }
}
