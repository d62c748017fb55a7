//! Builds structs, variants and JSON objects, and notices those that are errors or responses on the wire.

use super::{Bindings, CodeUse, Effect, Evaluator};
use crate::flow::{guesses, wire};
use crate::program::{AdtId, Head, Resolved, Scope, Ty};
use crate::protocol::{CodeRange, TOOLS_CALL};
use crate::sdk::Codes;
use crate::source::{Name, Span};
use crate::syntax::{Expr, Path};
use crate::value::{Alt, History, Origin, Record, Role, Shape, StepKind, Tag, Value};

impl Evaluator {
    pub(super) fn eval_fields(&mut self, fields: &[(Name, Expr)]) -> Option<Bindings> {
        fields
            .iter()
            .map(|(name, expr)| Some((*name, self.eval(expr))).filter(|(_, value)| !value.is_empty()))
            .collect()
    }

    pub(super) fn struct_literal(
        &mut self,
        path: &Path,
        fields: &[(Name, Expr)],
        rest: Option<&Expr>,
        span: Span,
    ) -> Value {
        let Some(mut fields) = self.eval_fields(fields) else { return Value::Never };
        if let Some(rest) = rest.map(|rest| self.eval(rest)) {
            for (name, value) in
                rest.iter().filter_map(|alt| alt.record()).take(1).flat_map(|record| record.fields.iter())
            {
                if fields.iter().all(|(given, _)| given != name) {
                    fields.push((*name, value.clone()));
                }
            }
        }
        match self.program.resolve_value(&self.frame.scope, path) {
            Resolved::Variant(id, index) => self.build_variant(id, index, fields, span),
            Resolved::Extern(item) if let Some(made) = self.sdk_variant(item, &fields, span) => made,
            Resolved::Extern(item) => {
                let tag = self.sdk_tag(Head::Extern(item.krate, item.name)).unwrap_or(Tag::Extern(item));
                self.build_record(tag, fields, span)
            }
            _ => Value::opaque(),
        }
    }

    pub(super) fn json_object(&mut self, mut fields: Bindings, span: Span) -> Value {
        // Under another key, the tool's name is data for whoever gets the object.
        for (_, value) in fields.iter_mut().filter(|(key, value)| value.origin() == Origin::ToolName && *key != "name")
        {
            *value = Value::unknown(Ty::of(Head::Text), Origin::Argument);
        }
        self.build_record(Tag::Json, fields, span)
    }

    pub(super) fn build_variant(&mut self, id: AdtId, index: usize, mut fields: Bindings, span: Span) -> Value {
        // A struct this large is a store of data, and no reply.
        const MAX_FIELDS: usize = 40;
        if fields.len() > MAX_FIELDS {
            return Value::unknown(Ty::of(Head::Adt(id)), Origin::Own);
        }
        for (name, value) in &mut fields {
            let ty = self.program.field_type(&Ty::of(Head::Adt(id)), index, *name);
            *value = self.coerce(value, &ty, span);
        }
        let adt = self.program.adt(id);
        if guesses::is_tool_record(&adt.syntax) {
            let tool = Value::record(Tag::Variant(id, index), fields.clone(), span);
            self.note_stored_handler(&tool, &tool);
        }
        // Each choice for a flattened field gives other keys, such as `result` or `error`.
        let is_flattened = |name: Name| adt.serde().variants[index].fields.contains(&(name, None));
        let Some(at) = fields.iter().position(|(name, value)| value.len() > 1 && is_flattened(*name)) else {
            return self.build_record(Tag::Variant(id, index), fields, span);
        };
        fields[at].1.clone().flat_map(|choice| {
            fields[at].1 = choice.clone().into();
            self.build_record(Tag::Variant(id, index), fields.clone(), span)
        })
    }

    pub(super) fn build_record(&mut self, tag: Tag, fields: Bindings, span: Span) -> Value {
        let alt = Alt::derived(Shape::Record(Record { tag, fields: fields.into(), span }));
        let keys = wire::entries(&self.program, &alt);
        if wire::get(&keys, "method")
            .is_some_and(|method| method.iter().any(|alt| alt.as_literal().is_some_and(|(text, _)| text == TOOLS_CALL)))
        {
            self.frame.pending_call = Some(self.frame.site(span));
        }
        // A bare JSON object with a code may as well be an error's `data`.
        if tag != Tag::Json {
            self.note_code(&alt, span);
        }
        if tag == Tag::SdkError {
            return alt
                .with_history(History { role: Role::Error, ..alt.history.then(StepKind::Converted, span) })
                .into();
        }
        let errors = if wire::is_response(&keys) { wire::errors_in(&self.program, &keys) } else { Vec::new() };
        if errors.is_empty() {
            return alt.into();
        }
        errors.iter().for_each(|error| self.note_code(error, span));
        alt.with_history(History { role: Role::FromError, ..alt.history.then(StepKind::Converted, span) }).into()
    }

    pub(super) fn note_code(&mut self, error: &Alt, site: Span) {
        let keys = wire::entries(&self.program, error);
        let (Some(code), Some(message)) = (wire::get(&keys, "code"), wire::get(&keys, "message")) else { return };
        for alt in code.flat_map(|alt| self.as_number(alt)).iter() {
            if let Shape::Int(number, written) = alt.shape
                && CodeRange::of(number).is_unusual()
            {
                let is_sdk_error = error.tag() == Some(Tag::SdkError);
                if is_sdk_error && self.sdks.iter().all(|used| used.sdk.codes == Codes::DependOnHandler) {
                    continue;
                }
                self.effects.push(Effect::Code(CodeUse {
                    number,
                    written,
                    site,
                    message: message.clone(),
                    is_sdk_error,
                }));
            }
        }
    }

    /// The discriminant of a variant, or the number in a newtype.
    pub fn as_number(&mut self, alt: &Alt) -> Value {
        let Head::Adt(id) = alt.ty().head else { return alt.clone().into() };
        let adt = self.program.adt(id);
        let variants = match alt.record() {
            Some(record) if let [(_, only)] = &record.fields[..] => return only.clone(),
            Some(&Record { tag: Tag::Variant(_, index), .. }) => &adt.syntax.variants[index..=index],
            _ => &adt.syntax.variants[..],
        };
        let frame = super::Frame::new(Scope::of_module(adt.module), Vec::new(), Ty::default());
        let discriminants = variants.iter().filter_map(|variant| variant.discriminant.as_ref());
        if self.is_too_deep() {
            return Value::opaque();
        }
        let (numbers, _) = self.in_frame(frame, |this| Value::union(discriminants.map(|expr| this.eval(expr))));
        if numbers.is_empty() { Value::unknown(Ty::default(), Origin::Own) } else { numbers }
    }
}
