//! Makes a value fit a declared type. `?` and `.into()` convert nothing themselves: it happens here, where the
//! target is known.

use super::Evaluator;
use super::foreign::may_fail_with;
use super::wrappers::{result_sides, unguarded};
use crate::program::{Conversion, Head, Ty};
use crate::source::Span;
use crate::value::{Alt, History, List, Origin, Record, Role, Shape, Tag, Unknown, Value};

impl Evaluator {
    pub(super) fn coerce(&mut self, value: &Value, ty: &Ty, span: Span) -> Value {
        if !ty.is_known() {
            return value.clone();
        }
        value.flat_map(|alt| self.coerce_alt(alt, ty, span))
    }

    fn coerce_alt(&mut self, alt: &Alt, ty: &Ty, span: Span) -> Value {
        let kept = || Value::from(alt.clone());
        match (&alt.shape, ty.head) {
            (Shape::Record(record), Head::Result | Head::Option | Head::Tuple) if record.tag.is_wrapper() => {
                let first = usize::from(record.tag == Tag::Err);
                let parts = record.fields.iter().enumerate();
                let fields: Vec<_> = parts
                    .map(|(index, (name, part))| (*name, self.coerce(part, &ty.argument(first + index), span)))
                    .collect();
                match record.tag {
                    _ if fields.iter().zip(record.fields.iter()).all(|(new, old)| new.1.is_same(&old.1)) => kept(),
                    Tag::Tuple => Shape::Record(Record { fields: fields.into(), ..*record }).into(),
                    wrapper => fields[0].1.clone().wrapped(wrapper),
                }
            }
            (Shape::Unknown(_) | Shape::List(_), Head::Result) => {
                let typed = match alt.unknown() {
                    Some(unknown) if !unknown.ty.is_known() => {
                        alt.with_shape(Shape::Unknown(Unknown { ty: ty.clone(), ..unknown.clone() }))
                    }
                    _ => alt.clone(),
                };
                let sides = result_sides(&typed.into(), span);
                self.coerce(&sides.good.wrapped(Tag::Ok).or(sides.bad), ty, span)
            }
            (Shape::Unknown(unknown), _) if unknown.is_guard() => self.coerce(&unguarded(&kept()), ty, span),
            (Shape::Unknown(unknown), _) => match self.converted(alt, ty, span) {
                Some(converted) => converted,
                None if unknown.ty == *ty || (unknown.ty.is_known() && self.is_more_telling(alt, ty)) => kept(),
                None => alt.with_shape(Shape::Unknown(Unknown { ty: ty.clone(), ..unknown.clone() })).into(),
            },
            (Shape::List(list), Head::List) if ty.argument(0).is_known() && list.items.len() <= 4 => {
                let items = list.items.iter().map(|item| self.coerce(item, &ty.argument(0), span)).collect();
                alt.with_shape(Shape::List(List { items, ..*list })).into()
            }
            // An error that is only a string, in a `Box<dyn Error>` or the like.
            (Shape::Text(_), head) if alt.history.role == Role::Error && is_boxed_error(head) => {
                let fields = [("message".into(), kept())].into();
                alt.with_shape(Shape::Record(Record { tag: Tag::Report, fields, span })).into()
            }
            _ => self.converted(alt, ty, span).unwrap_or_else(kept),
        }
    }

    /// Whether the type that `alt` has says more than the declared one.
    fn is_more_telling(&self, alt: &Alt, declared: &Ty) -> bool {
        match declared.head {
            Head::Dyn(_) => matches!(alt.ty().head, Head::Adt(_)),
            head @ Head::Extern(..) => is_boxed_error(head) && alt.ty().head != Head::Text,
            head => head == alt.ty().head && declared.arguments().is_empty(),
        }
    }

    /// What the workspace's `From` impls make of `alt`, if it is not a `target` yet.
    pub(super) fn converted(&mut self, alt: &Alt, target: &Ty, span: Span) -> Option<Value> {
        let source = alt.ty().head;
        if !matches!(target.head, Head::Adt(_) | Head::Extern(..)) || source.agrees_with(target.head) {
            return None;
        }
        let is_sdk_value = matches!(alt.tag(), Some(Tag::SdkError | Tag::SdkResult));
        if is_sdk_value && self.sdk_tag(target.head) == alt.tag() {
            return None;
        }
        let conversions = self.program.conversions(target.head);
        let is_exact = |from: Head| {
            if is_sdk_value {
                self.sdk_tag(from) == alt.tag()
            } else {
                source != Head::Unknown && from.agrees_with(source)
            }
        };
        let is_foreign_error =
            alt.history.role == Role::Error && !matches!(alt.history.cause, Some(Origin::Unfollowed));
        let (_, conversion) = conversions.iter().find(|(from, _)| is_exact(from.head)).or_else(|| {
            let mut external = conversions.iter().filter(|(from, _)| matches!(from.head, Head::Extern(..)));
            let boxed = external.clone().find(|(from, _)| is_boxed_error(from.head));
            let blanket = conversions.iter().find(|(from, _)| !from.is_known());
            match source {
                _ if !is_foreign_error => None,
                Head::Unknown if !is_sdk_value => blanket.or_else(|| {
                    let fitting = external.clone().find(|(from, _)| may_fail_with(from.head, alt.origin));
                    fitting.or_else(|| external.next().filter(|_| external.next().is_none()))
                }),
                _ => blanket.or(boxed),
            }
        })?;
        let made = match *conversion {
            Conversion::Function(id) => self.call_conversion(id, alt, span),
            Conversion::Variant(id, index, field) => {
                self.build_record(Tag::Variant(id, index), vec![(field, alt.clone().into())], span)
            }
        };
        Some(if alt.history.role.is_failure() { continuing(&made, &alt.history) } else { made })
    }
}

/// Gives what was made of a failure that failure's history, unless it has a cause of its own.
pub(super) fn continuing(made: &Value, failure: &History) -> Value {
    made.retraced(&|alt| {
        let is_linked = alt.history.cause.is_some()
            || (failure.trail.is_some() && alt.history.first_span() == failure.first_span());
        let role = if alt.history.role == Role::Plain { Role::FromError } else { alt.history.role };
        (!is_linked).then(|| History { role, ..alt.history.after(failure) })
    })
}

/// Whether it can hold any error, and shows as that error does.
pub fn is_boxed_error(head: Head) -> bool {
    let Head::Extern(krate, name) = head else { return false };
    matches!((krate.as_str(), name.as_str()), ("anyhow" | "std" | "", "Error") | (_, "Report" | "BoxError"))
}
