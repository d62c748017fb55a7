//! What an entry point is called with.

use super::eval::Evaluator;
use super::guesses;
use crate::program::{FunctionId, Head, Resolved, Ty};
use crate::source::{Name, Span};
use crate::value::{Origin, Shape, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Given {
    /// What a tool gets: the caller's arguments, decoded.
    Arguments,
    /// What a dispatcher gets: a request, or its name and arguments.
    Request,
    Nothing,
}

impl Evaluator {
    /// Calls a function or closure as an SDK or a transport would.
    pub(super) fn call_entry(&mut self, handler: &Value, given: Given, span: Span) -> Value {
        self.call_method_entry(handler, None, given, span)
    }

    pub(super) fn call_method_entry(
        &mut self,
        handler: &Value,
        receiver: Option<&Value>,
        given: Given,
        span: Span,
    ) -> Value {
        handler.flat_map(|alt| {
            let parameters: Vec<(Option<Name>, Ty)> = match &alt.shape {
                Shape::Function(Resolved::Function(id, self_ty)) => self.parameters(*id, self_ty),
                Shape::Closure(closure) => {
                    let written = closure.syntax.parameters.iter();
                    written
                        .map(|it| (it.pattern.as_binding(), self.program.resolve_type(&closure.scope, &it.ty)))
                        .collect()
                }
                _ => return Value::unknown(Ty::default(), Origin::Unfollowed),
            };
            let argument = |(name, ty): (Option<Name>, Ty)| {
                let origin = self.origin_of(&name.unwrap_or_default(), &ty, given);
                Value::unknown(ty, origin)
            };
            let mut arguments: Vec<Value> = parameters.into_iter().map(argument).collect();
            arguments.iter_mut().zip(receiver).for_each(|(first, receiver)| *first = receiver.clone());
            self.apply(&alt.clone().into(), &arguments, span)
        })
    }

    pub(super) fn parameters(&mut self, id: FunctionId, self_ty: &Ty) -> Vec<(Option<Name>, Ty)> {
        let signature = self.program.signature(id, self_ty, &[]);
        let function = self.program.function(id);
        let names = function.syntax.parameters.iter().map(|parameter| parameter.pattern.as_binding());
        names.zip(signature.parameters.iter().cloned()).collect()
    }

    fn origin_of(&self, name: &str, ty: &Ty, given: Given) -> Origin {
        let type_name = self.program.type_name(ty.head).unwrap_or_default();
        match given {
            _ if name == "self" || guesses::is_context(name, &type_name) => Origin::Own,
            Given::Nothing => Origin::Own,
            Given::Arguments => Origin::Argument,
            Given::Request => match guesses::request_parameter(name) {
                Some(origin) => origin,
                None if self.may_hold_request(ty, &type_name) => Origin::Request,
                None => Origin::Own,
            },
        }
    }

    fn may_hold_request(&self, ty: &Ty, type_name: &str) -> bool {
        match ty.head {
            Head::Adt(id) => {
                let adt = self.program.adt(id);
                let mut fields = adt.syntax.variants.iter().flat_map(|variant| &variant.fields);
                adt.syntax.is_enum
                    || fields.any(|field| matches!(field.name.as_str(), "method" | "params" | "arguments"))
            }
            Head::Extern(..) => {
                matches!(type_name, "Value" | "Map" | "Json" | "Bytes")
                    || type_name.contains("Request")
                    || type_name.contains("Param")
            }
            Head::Text | Head::Option | Head::List => true,
            _ => false,
        }
    }
}
