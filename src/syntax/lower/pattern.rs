use super::{Lower, member_name, name};
use crate::source::Name;
use crate::syntax::{Expr, Parameter, Path, Pattern, PatternKind, Type, position};

impl Lower<'_> {
    pub fn pattern(&self, pattern: &syn::Pat) -> Pattern {
        let value = |expr: Expr| (expr.span, PatternKind::Value(Box::new(expr)));
        let up_to = |path, last| self.join(self.path_span(path), self.span(last));
        let (span, kind) = match pattern {
            syn::Pat::Ident(binding) => {
                let name = name(&binding.ident);
                let inner = binding.subpat.as_ref().map(|(_, inner)| Box::new(self.pattern(inner)));
                // By convention a capital names a constant or a unit variant.
                let kind = match inner.is_none() && name.starts_with(char::is_uppercase) {
                    true => PatternKind::Record(Path::new(&[&name]), Vec::new()),
                    false => PatternKind::Binding(name, inner),
                };
                (self.span(binding.ident.span()), kind)
            }
            syn::Pat::Lit(literal) => value(self.literal(&literal.lit)),
            syn::Pat::Range(range) => value(self.range(range)),
            syn::Pat::Path(unit) => (
                self.path_span(&unit.path),
                PatternKind::Record(self.path(unit.qself.as_ref(), &unit.path), Vec::new()),
            ),
            syn::Pat::TupleStruct(record) => (
                up_to(&record.path, record.paren_token.span.close()),
                PatternKind::Record(self.path(record.qself.as_ref(), &record.path), self.positional(&record.elems)),
            ),
            syn::Pat::Struct(record) => {
                let fields = record.fields.iter().map(|field| (member_name(&field.member), self.pattern(&field.pat)));
                let path = self.path(record.qself.as_ref(), &record.path);
                (up_to(&record.path, record.brace_token.span.close()), PatternKind::Record(path, fields.collect()))
            }
            syn::Pat::Tuple(tuple) => {
                (self.span(tuple.paren_token.span.join()), PatternKind::Tuple(self.positional(&tuple.elems)))
            }
            syn::Pat::Slice(slice) => (
                self.span(slice.bracket_token.span.join()),
                PatternKind::Slice(slice.elems.iter().map(|element| self.pattern(element)).collect()),
            ),
            syn::Pat::Or(choice) => {
                let cases: Vec<Pattern> = choice.cases.iter().map(|case| self.pattern(case)).collect();
                (cases.first().map_or(self.code.span(), |first| first.span), PatternKind::Or(cases))
            }
            syn::Pat::Paren(inner) => return self.pattern(&inner.pat),
            syn::Pat::Reference(inner) => return self.pattern(&inner.pat),
            syn::Pat::Type(inner) => return self.pattern(&inner.pat),
            syn::Pat::Guard(inner) => return self.pattern(&inner.pat),
            syn::Pat::Rest(rest) => (self.span(rest.dot2_token.spans[0]), PatternKind::Rest),
            syn::Pat::Wild(wild) => (self.span(wild.underscore_token.span), PatternKind::Wild),
            _ => value(self.opaque()),
        };
        Pattern { kind, span }
    }

    /// Fields after a `..` get names that no value has, as their positions are not known here.
    fn positional<'p>(&self, fields: impl IntoIterator<Item = &'p syn::Pat>) -> Vec<(Name, Pattern)> {
        let mut after_rest = false;
        let lower = |(index, field)| {
            let pattern = self.pattern(field);
            after_rest |= matches!(pattern.kind, PatternKind::Rest);
            (if after_rest { "..".into() } else { position(index) }, pattern)
        };
        fields.into_iter().enumerate().map(lower).collect()
    }

    pub(super) fn parameter(&self, pattern: &syn::Pat, ty: Option<&syn::Type>) -> Parameter {
        let ty = ty.or(match pattern {
            syn::Pat::Type(typed) => Some(&*typed.ty),
            _ => None,
        });
        Parameter {
            pattern: self.pattern(pattern),
            ty: ty.map_or(Type::Unknown, |ty| self.ty(ty)),
            is_mutable_borrow: matches!(ty, Some(syn::Type::Reference(borrow)) if borrow.mutability.is_some()),
        }
    }
}
