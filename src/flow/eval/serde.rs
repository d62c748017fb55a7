//! Serializing and parsing.

use super::Evaluator;
use super::call::Call;
use super::library::by_machinery;
use crate::flow::wire;
use crate::program::{Head, Ty};
use crate::value::{Alt, Origin, Record, Shape, Tag, Unknown, Value};

impl Evaluator {
    pub(super) fn serialized(&mut self, value: &Value, call: Call, write: impl Fn(&mut Self, &Alt) -> Alt) -> Value {
        let written = value.map(|alt| write(self, alt));
        let cannot_fail = |alt: &Alt| alt.tag() == Some(Tag::SdkResult) || alt.ty().is_json();
        if value.iter().all(cannot_fail) {
            return written.wrapped(Tag::Ok);
        }
        by_machinery(written, Ty::external("serde_json", "Error"), call.span)
    }

    pub(super) fn as_json(&mut self, alt: &Alt) -> Alt {
        match (&alt.shape, wire::entries(&self.program, alt)) {
            (Shape::Record(record @ Record { tag: Tag::Variant(..), .. }), fields) if !fields.is_empty() => {
                alt.with_shape(Shape::Record(Record { tag: Tag::Json, fields: fields.into(), span: record.span }))
            }
            (Shape::Unknown(unknown), _) => {
                alt.with_shape(Shape::Unknown(Unknown { ty: Ty::external("serde_json", "Value"), ..unknown.clone() }))
            }
            _ => alt.clone(),
        }
    }

    /// The `Result` of parsing the first argument as a `ty`.
    pub(super) fn decoded(&mut self, ty: Ty, call: Call) -> Value {
        self.decoded_or(ty, Ty::default(), call)
    }

    pub(super) fn decoded_or(&mut self, ty: Ty, error: Ty, call: Call) -> Value {
        let input = call.argument(0);
        if input.iter().any(|alt| alt.tag() == Some(Tag::SdkResult)) {
            return by_machinery(input, error, call.span);
        }
        let result = Ty::new(Head::Result, [ty, error]);
        match (self.frame.pending_call, input.origin()) {
            (Some(request), Origin::Own | Origin::Io) => self.call_result(result, request),
            (_, Origin::Own) if input.iter().all(|alt| alt.tag() == Some(Tag::Json)) => {
                Shape::Unknown(Unknown { failure: Some(Origin::Machinery), ..Unknown::of(result, Origin::Own) }).into()
            }
            (_, origin @ (Origin::Request | Origin::ToolName | Origin::CallResult(..))) => {
                Value::unknown(result, origin)
            }
            (_, origin) => Value::unknown(result, origin.derived()),
        }
    }
}
