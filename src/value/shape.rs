use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use super::{Interest, Origin, Role, Value};
use crate::program::{AdtId, Extern, Head, Resolved, Scope, Ty};
use crate::source::{Name, Span, name};
use crate::syntax;

#[derive(Clone)]
pub enum Shape {
    Unknown(Unknown),
    Bool(bool),
    /// With where the number is written.
    Int(i64, Span),
    Text(Rc<[Piece]>),
    List(List),
    Record(Record),
    Function(Resolved),
    Closure(Rc<Closure>),
}

#[derive(Clone)]
pub struct Unknown {
    pub ty: Ty,
    pub origin: Origin,
    /// Why it fails, if it turns out to be a `Result`. By default that is its origin.
    pub failure: Option<Origin>,
    /// What it holds, if it turns out to be a `Result`, an `Option` or a collection.
    pub inner: Value,
}

#[derive(Clone)]
pub enum Piece {
    Literal(Name, Span),
    /// The `Display` form of a value, with the span of its placeholder.
    Shown(Value, Span),
    Debug(Value, Span),
    /// A value as serde writes it.
    Serialized(Value),
}

#[derive(Clone)]
pub struct List {
    pub items: Rc<[Value]>,
    /// Whether it has just these items, in this order.
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Record {
    pub tag: Tag,
    pub fields: Rc<[(Name, Value)]>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tag {
    Ok,
    Err,
    Some,
    None,
    Tuple,
    /// With `start`, and `end` or `last`.
    Range,
    Json,
    Variant(AdtId, usize),
    Extern(Extern),
    /// An error that is only a `message` with a `source`, as anyhow's is.
    Report,
    /// An SDK's error, with `code`, `message` and `data`.
    SdkError,
    /// An SDK's tool result, with `content` and `is_error`.
    SdkResult,
    /// A tool that an SDK's builder is putting together.
    ToolBuilder,
    /// A task, which holds its outcome.
    Task,
}

pub struct Closure {
    pub syntax: Arc<syntax::Closure>,
    pub scope: Scope,
    pub captured: Vec<(Name, Value)>,
}

/// How a text starts that is a reply or a report of how something went.
const OUTCOME_OPENINGS: &[&str] = &["Error:", "# Error", r#"{"error""#, r#"{"success""#, r#"{"ok""#];

impl Unknown {
    pub fn of(ty: Ty, origin: Origin) -> Self {
        Unknown { ty, origin, failure: None, inner: Value::Never }
    }

    /// Whether this is what `lock()` gives: a guard around `inner`, perhaps in a `Result`.
    pub fn is_guard(&self) -> bool {
        self.failure == Some(Origin::Machinery) && self.inner.first().is_some_and(|inner| inner.ty() == self.ty)
    }
}

impl Piece {
    /// Its placeholder, if this is the `Debug` form of an error or of a list of errors.
    pub fn debugged_error(&self) -> Option<Span> {
        fn holds_error(value: &Value) -> bool {
            value.iter().any(|alt| match (&alt.shape, alt.payload(Tag::Some).or(alt.payload(Tag::Err))) {
                (Shape::List(list), _) => list.items.iter().any(holds_error),
                (_, Some(payload)) => holds_error(payload),
                _ => {
                    alt.history.role == Role::Error
                        && alt.ty().head != Head::Text
                        && alt.ty().external_name() != Some("Any")
                }
            })
        }
        let Piece::Debug(value, span) = self else { return None };
        holds_error(value).then_some(*span)
    }
}

impl Tag {
    pub fn of_prelude(name: &str) -> Option<Tag> {
        [("Ok", Tag::Ok), ("Err", Tag::Err), ("Some", Tag::Some), ("None", Tag::None)]
            .into_iter()
            .find(|(known, _)| *known == name)
            .map(|(_, tag)| tag)
    }

    /// Whether records with different tags are sure to be unequal.
    pub fn is_comparable(self) -> bool {
        matches!(self, Tag::Some | Tag::None | Tag::Variant(..))
    }

    /// Wrappers have no history of their own: it stays with what they hold.
    pub fn is_wrapper(self) -> bool {
        matches!(self, Tag::Ok | Tag::Err | Tag::Some | Tag::Tuple)
    }
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// As [`Self::field`], and faster. `likely` is the position to try first.
    pub fn field_near(&self, name: Name, likely: usize) -> Option<&Value> {
        let is_it = |field: &&(Name, Value)| field.0 == name;
        self.fields.get(likely).filter(is_it).or_else(|| self.fields.iter().find(is_it)).map(|(_, value)| value)
    }

    /// Whether its keys mark it as a reply or a report of how something went.
    fn has_outcome_keys(&self) -> bool {
        let marks = |(name, _): &(Name, Value)| match name.as_str() {
            "error" | "isError" | "is_error" | "jsonrpc" | "success" => true,
            "result" => self.field("id").is_some(),
            _ => false,
        };
        self.fields.iter().any(marks)
    }

    pub fn with_field(&self, name: Name, value: Value) -> Record {
        let mut fields = self.fields.to_vec();
        match fields.iter_mut().find(|(known, _)| *known == name) {
            Some(field) => field.1 = value,
            None => fields.push((name, value)),
        }
        Record { fields: fields.into(), ..*self }
    }
}

impl Shape {
    pub fn record(&self) -> Option<&Record> {
        if let Shape::Record(record) = self { Some(record) } else { None }
    }

    pub fn unknown(&self) -> Option<&Unknown> {
        if let Shape::Unknown(unknown) = self { Some(unknown) } else { None }
    }

    pub fn tag(&self) -> Option<Tag> {
        self.record().map(|record| record.tag)
    }

    /// The text and its place, if this is a single literal.
    pub fn as_literal(&self) -> Option<(Name, Span)> {
        let Shape::Text(pieces) = self else { return None };
        match &pieces[..] {
            [Piece::Literal(text, span)] => Some((*text, *span)),
            [Piece::Shown(value, _)] => value.only()?.as_literal(),
            _ => None,
        }
    }

    /// Where this is written, if it is written in one place.
    pub fn span(&self) -> Option<Span> {
        let span = match self {
            Shape::Int(_, span) | Shape::Record(Record { span, .. }) => *span,
            Shape::Text(pieces) => match pieces.first()? {
                Piece::Literal(_, span) | Piece::Shown(_, span) | Piece::Debug(_, span) => *span,
                Piece::Serialized(value) => value.first()?.span()?,
            },
            _ => return None,
        };
        (span != Span::default()).then_some(span)
    }

    pub fn ty(&self) -> Ty {
        Ty::of(match self {
            Shape::Unknown(unknown) => return unknown.ty.clone(),
            Shape::Text(_) => Head::Text,
            Shape::List(_) => Head::List,
            Shape::Function(_) | Shape::Closure(_) => Head::Function,
            Shape::Bool(_) | Shape::Int(..) => Head::Unknown,
            Shape::Record(record) => match record.tag {
                Tag::Ok | Tag::Err => Head::Result,
                Tag::Some | Tag::None => Head::Option,
                Tag::Tuple => Head::Tuple,
                Tag::Variant(id, _) => Head::Adt(id),
                Tag::Json => Head::Extern(name!("serde_json"), name!("Value")),
                Tag::Report => Head::Extern(name!("anyhow"), name!("Error")),
                Tag::Extern(item) if item.owner.starts_with(char::is_uppercase) => Head::Extern(item.krate, item.owner),
                Tag::Extern(item) => Head::Extern(item.krate, item.name),
                Tag::SdkError | Tag::SdkResult | Tag::ToolBuilder | Tag::Task | Tag::Range => Head::Unknown,
            },
        })
    }

    pub fn for_each_part(&self, mut visit: impl FnMut(&Value)) {
        match self {
            Shape::Unknown(unknown) => visit(&unknown.inner),
            Shape::List(list) => list.items.iter().for_each(visit),
            Shape::Record(record) => record.fields.iter().for_each(|(_, value)| visit(value)),
            Shape::Closure(closure) => closure.captured.iter().for_each(|(_, value)| visit(value)),
            Shape::Text(pieces) => {
                for piece in pieces.iter() {
                    if let Piece::Shown(value, _) | Piece::Debug(value, _) | Piece::Serialized(value) = piece {
                        visit(value);
                    }
                }
            }
            Shape::Bool(_) | Shape::Int(..) | Shape::Function(_) => {}
        }
    }

    /// Higher for shorter constant texts, which are the ones that may be vague.
    pub(super) fn brevity(&self) -> usize {
        let message = self.record().and_then(|record| record.field("message").or(record.field("0"))?.only());
        message.map_or(self, |alt| &alt.shape).as_literal().map_or(0, |(text, _)| usize::MAX - text.len())
    }

    pub(super) fn own_interest(&self) -> Interest {
        match self {
            Shape::Text(pieces) if pieces.iter().any(|piece| piece.debugged_error().is_some()) => Interest::Exposure,
            Shape::Text(pieces)
                if let Some(Piece::Literal(start, _)) = pieces.first()
                    && OUTCOME_OPENINGS.iter().any(|it| start.starts_with(it)) =>
            {
                Interest::Outcome
            }
            Shape::Function(_) | Shape::Closure(_) => Interest::Steering,
            Shape::Unknown(unknown) => match unknown.origin {
                Origin::Request | Origin::ToolName | Origin::CallResult(..) => Interest::Steering,
                _ => Interest::Plain,
            },
            Shape::Record(record) if matches!(record.tag, Tag::SdkError | Tag::SdkResult) => Interest::Outcome,
            Shape::Record(record) if !record.tag.is_wrapper() && record.has_outcome_keys() => Interest::Outcome,
            _ => Interest::Plain,
        }
    }

    /// Hashes all but the parts.
    pub(super) fn hash_own(&self, state: &mut impl Hasher) {
        std::mem::discriminant(self).hash(state);
        match self {
            Shape::Unknown(unknown) => (&unknown.ty, unknown.origin, unknown.failure).hash(state),
            Shape::Bool(truth) => truth.hash(state),
            Shape::Int(number, span) => (number, span).hash(state),
            Shape::List(list) => list.is_exact.hash(state),
            Shape::Function(function) => function.hash(state),
            Shape::Closure(closure) => (Arc::as_ptr(&closure.syntax), &closure.scope.self_ty).hash(state),
            Shape::Record(record) => {
                (record.tag, record.span).hash(state);
                record.fields.iter().for_each(|(name, _)| name.hash(state));
            }
            Shape::Text(pieces) => pieces.iter().for_each(|piece| match piece {
                Piece::Literal(text, span) => (text, span).hash(state),
                Piece::Shown(_, span) => span.hash(state),
                Piece::Debug(_, span) => (span, '?').hash(state),
                Piece::Serialized(_) => '{'.hash(state),
            }),
        }
    }
}
