//! Reading and writing fields, keys and elements.

use super::Evaluator;
use super::wrappers::unguarded;
use crate::flow::guesses;
use crate::program::{AdtId, Head, Ty};
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind};
use crate::value::{Alt, History, Interest, Origin, Piece, Record, Role, Shape, Tag, Unknown, Value};

impl Evaluator {
    pub(super) fn field(&mut self, alt: &Alt, name: Name, span: Span) -> Value {
        match &alt.shape {
            Shape::Record(record) if let Some(value) = record.field_near(name, 0) => part_of(alt, value),
            Shape::Unknown(unknown) if unknown.is_guard() => {
                unknown.inner.flat_map(|inner| self.field(inner, name, span))
            }
            // The field of a newtype that evaluation looks through, such as an error code.
            Shape::Int(..) | Shape::Text(_) | Shape::List(_) if name == "0" => alt.clone().into(),
            _ => self.unknown_field(alt, None, name, span),
        }
    }

    pub(super) fn unknown_field(
        &mut self,
        alt: &Alt,
        variant: Option<(AdtId, usize)>,
        name: Name,
        span: Span,
    ) -> Value {
        let owner = match (variant, alt.ty()) {
            (Some((id, _)), ty) if ty.head != Head::Adt(id) => Ty::of(Head::Adt(id)),
            (_, ty) => ty,
        };
        let index = variant.map_or(0, |(_, index)| index);
        let owner = self.with_field(owner, index, name);
        let (ty, key) = match owner.head {
            Head::Adt(id) => {
                (self.program.field_type(&owner, index, name), self.program.adt(id).key_of(index, name).unwrap_or(name))
            }
            _ => (name.parse().map(|position| owner.argument(position)).unwrap_or_default(), name),
        };
        let is_text = ty.head == Head::Text || (ty.head == Head::Option && ty.argument(0).head == Head::Text);
        let origin = match self.part_origin(alt, key, false, span) {
            Origin::Own if is_text && guesses::is_secret_field(&name) => Origin::Secret,
            origin => origin,
        };
        let is_cause = alt.history.role == Role::Error && name == "0" && self.is_error_type(ty.head);
        unknown_part(alt, ty, origin, is_cause)
    }

    /// The type itself, or what it dereferences to if only that can have the field.
    fn with_field(&mut self, owner: Ty, variant: usize, name: Name) -> Ty {
        let Head::Adt(id) = owner.head else { return owner };
        let adt = self.program.adt(id);
        if adt.syntax.is_enum || adt.syntax.variants[variant].fields.iter().any(|field| field.name == name) {
            return owner;
        }
        Some(self.program.associated_type(&owner, "Target".into())).filter(Ty::is_known).unwrap_or(owner)
    }

    /// The value under a key of a JSON object or a map, if it may have one.
    pub(super) fn entry(&mut self, alt: &Alt, key: &Value, span: Span) -> Value {
        match (key.only().and_then(|key| key.as_literal()), alt.record()) {
            (Some((key, _)), Some(record)) if let Some(value) = record.field(&key) => part_of(alt, value),
            (Some((key, _)), None) if alt.ty().head != Head::Map || alt.origin != Origin::Own => {
                let origin = self.part_origin(alt, key, true, span);
                let ty = alt.ty();
                unknown_part(alt, if ty.is_json() { ty } else { ty.argument(1) }, origin, false)
            }
            _ if alt.ty().head == Head::Map => unknown_part(alt, alt.ty().argument(1), alt.origin.derived(), false),
            _ => self.any_item(&alt.clone().into()),
        }
    }

    fn part_origin(&mut self, whole: &Alt, key: Name, is_json: bool, span: Span) -> Origin {
        let in_request = self.request_part(whole, key, is_json);
        in_request.or_else(|| self.result_part(whole, key, span)).unwrap_or(match whole.origin {
            Origin::Database | Origin::CallersQuery | Origin::Unfollowed => whole.origin,
            origin => origin.derived(),
        })
    }

    pub(super) fn index(&mut self, place: &Expr, index: &Expr, span: Span) -> Value {
        let base = unguarded(&self.eval(place));
        self.note_slice(place, &base, index, span);
        let index = self.eval(index);
        match index.first().map(|index| index.tag()) {
            None => Value::Never,
            Some(Some(Tag::Range)) => base.map(|alt| match alt.shape {
                Shape::Text(_) => alt.with_shape(Shape::Text(
                    [Piece::Shown(alt.clone().into(), span), Piece::Shown(Value::opaque(), span)].into(),
                )),
                _ if alt.origin == Origin::Secret => alt.with_shape(Shape::Unknown(Unknown::of(alt.ty(), Origin::Own))),
                _ => alt.clone(),
            }),
            Some(_) => base.flat_map(|alt| self.entry(alt, &index, span)),
        }
    }

    /// Stores `value` in a local, or in a part of one. Gives `()`.
    pub(super) fn assign(&mut self, place: &Expr, value: Value) -> Value {
        if value.is_empty() {
            return value;
        }
        match &place.kind {
            ExprKind::Path(path) => {
                if let Some(slot) = path.as_identifier().and_then(|name| self.frame.slot(name)) {
                    let old = self.frame.locals[slot]
                        .1
                        .only()
                        .map(|alt| alt.ty())
                        .filter(|ty| matches!(ty.head, Head::Adt(_)));
                    let value = self.coerce(&value, &old.unwrap_or_default(), place.span);
                    self.frame.locals.set(slot, value);
                }
            }
            ExprKind::MutableBorrow(inner) => drop(self.assign(inner, value)),
            ExprKind::Field(base, name) => self.assign_part(base, *name, &value, place.span),
            ExprKind::Index(base, key) if let ExprKind::Text(key) = key.kind => {
                self.assign_part(base, key, &value, place.span)
            }
            // `object.as_object_mut().unwrap()` is still the object.
            ExprKind::Method(call)
                if matches!(call.name.as_str(), "as_object_mut" | "as_mut" | "unwrap" | "expect") =>
            {
                self.assign(&call.receiver, value);
            }
            _ => {}
        }
        Value::unit()
    }

    pub(super) fn assign_part(&mut self, base: &Expr, name: Name, value: &Value, span: Span) {
        if base.root_local().and_then(|name| self.frame.slot(name)).is_none() {
            return;
        }
        let first_effect = self.effects.len();
        let old = self.eval(base);
        // Writing to a part is not reading it.
        self.effects.truncate(first_effect);
        let is_telling = matches!(name.as_str(), "is_error" | "isError")
            || (name == "error" && value.interest() >= Interest::Outcome);
        let new = old.flat_map(|alt| {
            let blank = |tag| Record { tag, fields: [].into(), span };
            let record = match (alt.record(), alt.ty().head) {
                (Some(record), _) if !record.tag.is_wrapper() || record.tag == Tag::Tuple => record.clone(),
                (None, Head::Adt(id)) if is_telling => blank(Tag::Variant(id, 0)),
                (None, _) if is_telling => blank(if name == "is_error" { Tag::SdkResult } else { Tag::Json }),
                _ => return alt.clone().into(),
            };
            let changed = record.with_field(name, value.clone());
            match alt.history.role.is_failure() {
                true => alt.with_shape(Shape::Record(changed)).into(),
                false => self.build_record(
                    changed.tag,
                    changed.fields.to_vec(),
                    if is_telling { span } else { changed.span },
                ),
            }
        });
        if !new.is_same(&old) {
            self.assign(base, new);
        }
    }
}

/// A part of a failure stems from that failure too. A report in anything else has come the same way.
fn part_of(whole: &Alt, part: &Value) -> Value {
    if !whole.history.role.is_failure() {
        let is_report = |alt: &Alt| alt.interest >= Interest::Outcome && alt.history.trail.is_none();
        return match &whole.history.trail {
            Some(trail) if !whole.tag().is_some_and(Tag::is_wrapper) => {
                part.retraced(&|alt| is_report(alt).then(|| History { trail: Some(trail.clone()), ..alt.history }))
            }
            _ => part.clone(),
        };
    }
    part.retraced(&|alt| match alt.history.role {
        Role::Fallback => None,
        Role::Error => Some(History { role: Role::Error, ..whole.history.clone() }),
        _ => Some(History { role: Role::FromError, ..whole.history.clone() }),
    })
}

fn unknown_part(whole: &Alt, ty: Ty, origin: Origin, is_cause: bool) -> Value {
    let history = match whole.history.role.is_failure() {
        true => History { role: if is_cause { Role::Error } else { Role::FromError }, ..whole.history.clone() },
        false => History::default(),
    };
    Alt::new(Shape::Unknown(Unknown::of(ty, origin)), history).into()
}
