//! Text: `format!`, and what `Display` prints for the workspace's types.

use std::rc::Rc;

use super::call::Call;
use super::coerce::continuing;
use super::{Evaluator, Frame};
use crate::program::{AdtId, Head, Scope, Ty};
use crate::source::Span;
use crate::syntax::{Expr, FormatPart, FormatStyle, expand_builtin};
use crate::value::{Alt, History, Piece, Record, Role, Shape, Tag, Unknown, Value};

impl Evaluator {
    pub(super) fn format(&mut self, parts: &[FormatPart]) -> Value {
        let mut pieces = Vec::new();
        for part in parts {
            pieces.push(match part {
                FormatPart::Literal(text, span) => Piece::Literal(*text, *span),
                FormatPart::Placeholder { value, style, span } => match (self.eval(value), style) {
                    (Value::Never, _) => return Value::Never,
                    (value, FormatStyle::Debug) => Piece::Debug(self.with_known_errors(&value), *span),
                    (value, _) => Piece::Shown(self.display(&value, *style, *span), *span),
                },
            });
        }
        Shape::Text(pieces.into()).into()
    }

    /// A value of an error type is an error, even if we did not see it come out of an `Err`.
    fn with_known_errors(&mut self, value: &Value) -> Value {
        value.map(|alt| {
            let ty = alt.ty();
            let head = if matches!(ty.head, Head::List | Head::Option) { ty.argument(0).head } else { ty.head };
            match alt.history.role != Role::Error && self.is_error_type(head) {
                true => alt.with_history(History { role: Role::Error, ..alt.history.clone() }),
                false => alt.clone(),
            }
        })
    }

    pub(super) fn is_error_type(&mut self, head: Head) -> bool {
        match head {
            Head::Extern(_, name) => name.ends_with("Error"),
            Head::Adt(id) => {
                self.program.adt(id).syntax.attributes.has_word("derive", "Error")
                    || self
                        .program
                        .impls_for(head)
                        .into_iter()
                        .any(|id| self.program.impl_def(id).trait_name().is_some_and(|name| name == "Error"))
            }
            _ => false,
        }
    }

    /// What `to_string` gives.
    pub(super) fn text_of(&mut self, value: &Value, span: Span) -> Value {
        self.display(value, FormatStyle::Display, span).map(|alt| match &alt.shape {
            Shape::Text(_) => alt.clone(),
            Shape::Unknown(unknown) if !alt.history.role.is_failure() && unknown.inner.is_empty() => {
                alt.with_shape(Shape::Unknown(Unknown::of(Ty::of(Head::Text), unknown.origin)))
            }
            Shape::Record(record) if record.tag == Tag::Json => shown_as(alt, Piece::Serialized(alt.clone().into())),
            _ => shown_as(alt, Piece::Shown(alt.clone().into(), span)),
        })
    }

    pub(super) fn display(&mut self, value: &Value, style: FormatStyle, span: Span) -> Value {
        value.flat_map(|alt| {
            let Some(record) = alt.record().filter(|_| !self.is_too_deep()) else { return alt.clone().into() };
            let text = match (record.tag, record.field("message"), record.field("source")) {
                (Tag::Variant(id, index), ..) => self.display_variant(alt, record, id, index, span),
                (Tag::Report, Some(message), Some(source)) if style == FormatStyle::Alternate => {
                    let pieces = [message, source].map(|part| Piece::Shown(self.display(part, style, span), span));
                    Some(Shape::Text(pieces.into()).into())
                }
                (Tag::Report | Tag::SdkError, Some(message), _) => Some(self.display(message, style, span)),
                _ => None,
            };
            match text.filter(|text| !text.is_empty()) {
                Some(text) if alt.history.role.is_failure() => text.map(|shown| match shown.history.role {
                    Role::Fallback => shown.clone(),
                    _ => shown.with_history(History { role: Role::FromError, ..alt.history.clone() }),
                }),
                Some(text) => text,
                None => alt.clone().into(),
            }
        })
    }

    fn display_variant(&mut self, alt: &Alt, record: &Record, id: AdtId, index: usize, span: Span) -> Option<Value> {
        let adt = self.program.adt(id);
        let attributes = &adt.syntax.variants[index].attributes;
        let Some(attribute) =
            attributes.find("error").or(attributes.find("display")).or(adt.syntax.attributes.find("error"))
        else {
            return self.display_by_impl(alt, span);
        };
        if attribute.arguments.text().trim() == "transparent" {
            return Some(self.display(&record.fields.first()?.1, FormatStyle::Display, span));
        }
        let template = self.error_formats.entry((id, index)).or_insert_with(|| {
            // Arguments in thiserror's shorthand, such as `.0`, are no expressions.
            let literal_only = || expand_builtin("format", attribute.entries().first()?, attribute.span);
            expand_builtin("format", &attribute.arguments, attribute.span).or_else(literal_only).map(Rc::new)
        });
        let template = template.clone()?;
        let mut locals = record.fields.to_vec();
        locals.push(("self".into(), alt.clone().into()));
        let scope = Scope::of_type(adt.module, alt.ty());
        Some(self.in_frame(Frame::new(scope, locals, Ty::default()), |this| this.eval(&template)).0)
    }

    fn display_by_impl(&mut self, alt: &Alt, span: Span) -> Option<Value> {
        let function = self.program.trait_method(alt.ty().head, "Display", "fmt")?;
        let buffer = Expr::variable("formatter", span);
        let empty: Value = Shape::Text(Rc::new([])).into();
        let frame = Frame::new(self.frame.scope.clone(), vec![("formatter".into(), empty.clone())], Ty::default());
        let ((), frame) = self.in_frame(frame, |this| {
            let call = Call { arguments: &[alt.clone().into(), empty], places: &[&buffer, &buffer], types: &[], span };
            this.call_function(function, &Ty::default(), call);
        });
        let written =
            frame.locals.first()?.1.filter(|text| !matches!(&text.shape, Shape::Text(pieces) if pieces.is_empty()));
        Some(if alt.history.role.is_failure() { continuing(&written, &alt.history) } else { written })
    }
}

/// Text of one piece, which stands for `alt` and keeps its history.
pub(super) fn shown_as(alt: &Alt, piece: Piece) -> Alt {
    let role = if alt.history.role.is_failure() { Role::FromError } else { alt.history.role };
    Alt::new(Shape::Text(Rc::new([piece])), History { role, ..alt.history.clone() })
}

pub(super) fn appended(text: &Value, piece: Piece) -> Value {
    const MAX_PIECES: usize = 24;
    let mut pieces = match text.only().map(|alt| &alt.shape) {
        Some(Shape::Text(pieces)) => pieces.to_vec(),
        _ => vec![Piece::Shown(text.clone(), Span::default())],
    };
    if pieces.len() >= MAX_PIECES {
        pieces = vec![Piece::Shown(Shape::Text(pieces.into()).into(), Span::default())];
    }
    pieces.push(piece);
    Shape::Text(pieces.into()).into()
}
