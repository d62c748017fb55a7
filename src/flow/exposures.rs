//! Finds what a client-visible text holds that may not belong there.

use rustc_hash::FxHashSet;

use super::display_form::display_form;
use super::eval::{is_boxed_error, is_database_type};
use super::{DisplayForm, Exposed, Exposure, phrases, wire};
use crate::program::{Head, Program};
use crate::source::Span;
use crate::value::{Alt, Interest, Origin, Piece, Role, Shape, Tag, Value};

pub(super) fn exposures(program: &mut Program, values: [&Value; 2]) -> Vec<Exposure> {
    let mut search = Search { program, seen: FxHashSet::default(), found: Vec::new() };
    values.into_iter().for_each(|value| search.debugged_errors(value));
    search.seen.clear();
    values.into_iter().for_each(|value| search.written(value, Place::default()));
    search.found
}

struct Search<'p> {
    program: &'p mut Program,
    seen: FxHashSet<u64>,
    found: Vec<Exposure>,
}

/// The placeholders, or objects, through which a value gets into the text.
#[derive(Clone, Copy, Default)]
struct Place {
    outermost: Option<Span>,
    innermost: Option<Span>,
}

impl Place {
    fn within(self, span: Span) -> Place {
        if span == Span::default() {
            self
        } else {
            Place { outermost: self.outermost.or(Some(span)), innermost: Some(span) }
        }
    }
}

impl Search<'_> {
    fn debugged_errors(&mut self, value: &Value) {
        for alt in value.iter().filter(|alt| alt.interest == Interest::Exposure) {
            if !self.seen.insert(alt.identity) || matches!(alt.shape, Shape::Closure(_)) {
                continue;
            }
            if let Shape::Text(pieces) = &alt.shape {
                for piece in pieces.iter() {
                    if let (Piece::Debug(errors, _), Some(span)) = (piece, piece.debugged_error())
                        && !errors.iter().all(is_serializing_error)
                    {
                        let display = display_form(self.program, errors, span);
                        let source = errors.iter().find_map(|error| error.history.first_span());
                        self.found.push(Exposure { kind: Exposed::DebugOfError, span, source, display });
                    }
                }
            }
            alt.for_each_part(|part| self.debugged_errors(part));
        }
    }

    /// Looks only at what is sure to be written: of an error whose `Display` is not known, no field is.
    fn written(&mut self, value: &Value, place: Place) {
        let may_be_callers = value.iter().any(|alt| alt.origin == Origin::Argument);
        for alt in value.iter() {
            // The fix for a driver's error is where the reply is worded, not in each query.
            let span = |kind| if kind == Exposed::DatabaseError { place.outermost } else { place.innermost };
            let kind = exposed(alt).filter(|&kind| kind != Exposed::ServerPath || !may_be_callers);
            self.found.extend(kind.and_then(|kind| {
                Some(Exposure {
                    kind,
                    span: span(kind)?,
                    source: alt.history.first_span(),
                    display: DisplayForm::Known,
                })
            }));
            if !self.seen.insert(alt.identity) {
                continue;
            }
            match &alt.shape {
                Shape::Text(pieces) => pieces.iter().for_each(|piece| self.piece(piece, place)),
                Shape::List(list) => list.items.iter().for_each(|item| self.written(item, place)),
                Shape::Record(record) if record.tag == Tag::Some => {
                    self.written(&wire::present(&alt.clone().into()), place)
                }
                Shape::Record(record) => {
                    for (_, field) in wire::entries(self.program, alt) {
                        self.written(&field, Place { innermost: Some(record.span), ..place });
                    }
                }
                _ => {}
            }
        }
    }

    fn piece(&mut self, piece: &Piece, place: Place) {
        match piece {
            Piece::Shown(value, span) | Piece::Debug(value, span) if piece.debugged_error().is_none() => {
                let is_plain = |alt: &Alt| !matches!(alt.tag(), Some(Tag::Variant(..)));
                self.written(&value.filter(is_plain), place.within(*span));
            }
            Piece::Serialized(value) => self.written(value, place),
            _ => {}
        }
    }
}

/// Writing the server's own data all but never fails, and the error would hold nothing private.
fn is_serializing_error(error: &Alt) -> bool {
    error.origin == Origin::Machinery && matches!(error.ty().head, Head::Extern(krate, _) if krate == "serde_json")
}

fn exposed(alt: &Alt) -> Option<Exposed> {
    let Some(unknown) = alt.unknown() else {
        return alt.as_literal().filter(|(text, _)| phrases::is_system_path(text)).map(|_| Exposed::ServerPath);
    };
    let is_error = alt.history.role == Role::Error;
    match unknown.origin {
        Origin::Backtrace => Some(Exposed::Backtrace),
        Origin::Secret => Some(Exposed::Secret),
        Origin::ServerPath => Some(Exposed::ServerPath),
        Origin::Own if unknown.ty.is_path() => Some(Exposed::ServerPath),
        Origin::CallersQuery => None,
        Origin::Database if is_error && (!unknown.ty.is_known() || is_boxed_error(unknown.ty.head)) => {
            Some(Exposed::DatabaseError)
        }
        _ => (is_error && is_database_type(unknown.ty.head)).then_some(Exposed::DatabaseError),
    }
}
