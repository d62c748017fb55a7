//! Matches values against patterns.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::condition::{Truth, in_range};
use super::wrappers::{option_sides, result_sides, unguarded};
use super::{Bindings, Evaluator};
use crate::program::{Head, Resolved, Ty};
use crate::source::{Name, Span};
use crate::syntax::{Pattern, PatternKind};
use crate::value::{Alt, Blame, Origin, Role, Shape, Tag, Value};

#[derive(Default)]
pub(super) struct Split {
    /// What may match.
    pub matched: Value,
    /// What may not.
    pub rest: Value,
    pub bindings: Bindings,
    pub is_dispatch: bool,
}

impl Split {
    fn of(alt: &Alt, truth: Truth) -> Split {
        let side = |is_possible: bool| if is_possible { alt.clone().into() } else { Value::Never };
        Split {
            matched: side(truth != Truth::No),
            rest: side(matches!(truth, Truth::No | Truth::Maybe)),
            bindings: Vec::new(),
            is_dispatch: truth == Truth::Dispatch,
        }
    }

    fn absorb(&mut self, other: Split) {
        self.matched = std::mem::take(&mut self.matched).or(other.matched);
        self.rest = std::mem::take(&mut self.rest).or(other.rest);
        self.is_dispatch |= other.is_dispatch;
        for (name, value) in other.bindings {
            match self.bindings.iter_mut().find(|(known, _)| *known == name) {
                Some((_, known)) => *known = std::mem::take(known).or(value),
                None => self.bindings.push((name, value)),
            }
        }
    }
}

impl Evaluator {
    /// Binds a pattern that cannot fail.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Value) {
        if let Some(name) = pattern.as_binding() {
            return self.frame.locals.extend([(name, value.clone().or_opaque())]);
        }
        let mut split = self.split(pattern, value, pattern.span);
        if split.matched.is_empty() {
            split = self.split(pattern, &Value::opaque(), pattern.span);
        }
        self.frame.locals.extend(split.bindings);
    }

    /// `raised` is where a failure is said to arise, if the pattern is the first to show that `value` can be one.
    pub(super) fn split(&mut self, pattern: &Pattern, value: &Value, raised: Span) -> Split {
        let everything = || Split { matched: value.clone(), ..Split::default() };
        match &pattern.kind {
            PatternKind::Wild | PatternKind::Rest => everything(),
            PatternKind::Binding(name, inner) => {
                let mut split = inner.as_ref().map_or_else(everything, |inner| self.split(inner, value, raised));
                split.bindings.push((*name, split.matched.clone()));
                split
            }
            PatternKind::Or(cases) => {
                let (mut all, mut rest) = (Split::default(), value.clone());
                for case in cases {
                    let mut split = self.split(case, &rest, raised);
                    rest = std::mem::take(&mut split.rest);
                    all.absorb(split);
                }
                Split { rest, ..all }
            }
            PatternKind::Value(expr) => {
                let expected = self.eval(expr);
                self.split_by_value(value, &expected, pattern.span)
            }
            PatternKind::Slice(parts) => {
                let item = self.any_item(value);
                let bindings = parts.iter().flat_map(|part| self.split(part, &item, raised).bindings).collect();
                Split { rest: value.clone(), bindings, ..everything() }
            }
            PatternKind::Tuple(fields) => {
                self.split_each(value, |this, alt| this.split_fields(alt, None, fields, raised))
            }
            PatternKind::Record(path, fields) => {
                let resolved = self.program.resolve_value(&self.frame.scope, path);
                self.split_record(resolved, fields, value, pattern.span, raised)
            }
        }
    }

    fn split_each(&mut self, value: &Value, mut one: impl FnMut(&mut Self, &Alt) -> Split) -> Split {
        if let Some(alt) = value.only() {
            return one(self, alt);
        }
        let (mut all, mut matched, mut rest) = (Split::default(), Vec::new(), Vec::new());
        for alt in value.iter() {
            let mut split = one(self, alt);
            matched.push(std::mem::take(&mut split.matched));
            rest.push(std::mem::take(&mut split.rest));
            all.absorb(split);
        }
        Split { matched: Value::union(matched), rest: Value::union(rest), ..all }
    }

    fn split_by_value(&mut self, value: &Value, expected: &Value, span: Span) -> Split {
        self.split_each(value, |this, alt| match expected.only() {
            Some(range) if range.tag() == Some(Tag::Range) => Split::of(alt, in_range(range, alt)),
            Some(constant) => Split::of(alt, this.equals(alt, constant, span)),
            None => Split::of(alt, Truth::Maybe),
        })
    }

    fn split_record(
        &mut self,
        resolved: Resolved,
        fields: &[(Name, Pattern)],
        value: &Value,
        span: Span,
        raised: Span,
    ) -> Split {
        let wrapper = match &resolved {
            Resolved::Extern(item) => Tag::of_prelude(&item.name),
            _ => None,
        };
        match (wrapper, resolved) {
            (Some(tag), _) => {
                let is_result = matches!(tag, Tag::Ok | Tag::Err);
                let sides = if is_result { result_sides(value, raised) } else { option_sides(value) };
                let whole = sides.good.wrapped(if is_result { Tag::Ok } else { Tag::Some }).or(sides.bad);
                self.split_each(&whole, |this, alt| match alt.tag() == Some(tag) {
                    true => this.split_fields(alt, None, fields, raised),
                    false => Split::of(alt, Truth::No),
                })
            }
            (None, Resolved::Constant(id)) => {
                let expected = self.constant(id);
                self.split_by_value(value, &expected, span)
            }
            (None, Resolved::Extern(item)) if let Some(expected) = self.sdk_constant(item, span) => {
                self.split_by_value(value, &expected, span)
            }
            (None, resolved) => self.split_each(&unguarded(value), |this, alt| {
                let truth = this.is_variant(alt, &resolved, span);
                if truth == Truth::No {
                    return Split::of(alt, truth);
                }
                let split = this.split_fields(alt, Some(&resolved), fields, raised);
                let rest = if truth == Truth::Maybe { alt.clone().into() } else { split.rest };
                Split { rest, is_dispatch: split.is_dispatch || truth == Truth::Dispatch, ..split }
            }),
        }
    }

    fn is_variant(&mut self, alt: &Alt, variant: &Resolved, span: Span) -> Truth {
        let name = match variant {
            Resolved::Variant(id, _) if !self.program.adt(*id).syntax.is_enum => return Truth::Yes,
            Resolved::Variant(id, index) => self.program.adt(*id).syntax.variants[*index].name,
            Resolved::Extern(item) => item.name,
            _ => return Truth::Maybe,
        };
        match (alt.tag(), variant) {
            (Some(Tag::Variant(id, index)), Resolved::Variant(wanted, at)) if id == *wanted => (index == *at).into(),
            (Some(Tag::Extern(known)), Resolved::Extern(wanted)) if known.owner == wanted.owner => {
                (known.name == name).into()
            }
            _ => {
                self.note_completeness_test(alt, name, span);
                self.test_request_variant(alt, variant, span).unwrap_or(Truth::Maybe)
            }
        }
    }

    /// Matches the fields of `alt`, which is known to be, or taken as, the right variant.
    fn split_fields(
        &mut self,
        alt: &Alt,
        variant: Option<&Resolved>,
        fields: &[(Name, Pattern)],
        raised: Span,
    ) -> Split {
        let mut whole = Split::of(alt, Truth::Yes);
        let mut refutable = Vec::new();
        for (name, pattern) in
            fields.iter().filter(|(_, pattern)| !matches!(pattern.kind, PatternKind::Wild | PatternKind::Rest))
        {
            let field = match variant {
                Some(&Resolved::Variant(id, index)) if alt.ty().head != Head::Adt(id) || alt.record().is_none() => {
                    self.unknown_field(alt, Some((id, index)), *name, pattern.span)
                }
                Some(Resolved::Extern(item))
                    if alt.origin == Origin::Request
                        && let Some((id, ..)) = self.declared_tool(item.name) =>
                {
                    Value::unknown(Ty::of(Head::Adt(id)), Origin::Argument)
                }
                _ => self.field(alt, *name, pattern.span),
            };
            let split = self.split(pattern, &field, raised);
            if split.matched.is_empty() {
                return Split::of(alt, Truth::No);
            }
            whole.matched = whole.matched.map(|alt| with_part(alt, *name, &split.matched));
            whole.bindings.extend(split.bindings);
            whole.is_dispatch |= split.is_dispatch;
            refutable.extend((!split.rest.is_empty()).then_some((*name, split.rest)));
        }
        whole.rest = match &refutable[..] {
            [] => Value::Never,
            [(name, rest)] => with_part(alt, *name, rest).into(),
            _ => alt.clone().into(),
        };
        whole
    }
}

/// Narrows one field of a record.
fn with_part(alt: &Alt, name: Name, part: &Value) -> Alt {
    match alt.record() {
        Some(record) if record.field(&name).is_some_and(|known| !known.is_same(part)) => {
            alt.with_shape(Shape::Record(record.with_field(name, part.clone())))
        }
        _ => alt.clone(),
    }
}

/// Splits failures that must not share one reply, such as a tool's own and a malformed request.
/// With `one_by_one`, as a guard needs, each error is a group.
pub(super) fn failure_groups(value: &Value, one_by_one: bool) -> Vec<Value> {
    const MAX_GROUPS: usize = 12;
    let Some(errors) = value.only().and_then(|alt| alt.payload(Tag::Err)).filter(|errors| errors.len() > 1) else {
        return match value.only().and_then(|alt| alt.payload(Tag::Ok)) {
            Some(inner) => failure_groups(inner, one_by_one).into_iter().map(|group| group.wrapped(Tag::Ok)).collect(),
            None if value.is_empty() => Vec::new(),
            None => vec![value.clone()],
        };
    };
    let in_dispatcher = errors
        .iter()
        .any(|alt| alt.history.is_dispatched() || matches!(alt.history.blame(), Blame::Request | Blame::ToolName));
    let mut groups: IndexMap<_, Vec<Alt>, FxBuildHasher> = IndexMap::default();
    for alt in errors.iter() {
        let history = &alt.history;
        let is_apart =
            in_dispatcher && !history.is_dispatched() && groups.len() < MAX_GROUPS && history.role == Role::Error;
        let key = (
            history.blame(),
            history.is_dispatched(),
            history.first_span().filter(|_| is_apart),
            one_by_one.then_some(alt.identity),
        );
        groups.entry(key).or_default().push(alt.clone());
    }
    groups.into_values().map(|alts| alts.into_iter().collect::<Value>().wrapped(Tag::Err)).collect()
}
