//! Calls of functions and closures. A function is evaluated once for each shape of its arguments.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::request::Asked;
use super::{Effect, Evaluator, Frame, effect};
use crate::program::{FunctionDef, FunctionId, Head, Resolved, Signature, Ty};
use crate::source::{Crash, Span};
use crate::syntax::{Expr, ExprKind, position};
use crate::value::{Alt, Closure, History, Origin, Role, Shape, Tag, Unknown, Value};

/// Each caller inherits the effects of its callees, so far down a chain few are kept.
const DEEP: usize = 2_000;
const MAX_DEEP_EFFECTS: usize = 64;
/// A closure is taken to know of this many of the latest tests around its call.
const MAX_TESTS_AROUND: usize = 16;

pub(super) struct Summary {
    value: Value,
    /// What each `&mut` argument holds afterwards.
    written: Vec<(usize, Value)>,
    effects: Vec<Effect>,
    asked: Asked,
    picks: bool,
    misses: usize,
}

/// A call as it is written.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The receiver comes first.
    pub arguments: &'a [Value],
    /// The expressions of the arguments, through which a callee can write.
    pub places: &'a [&'a Expr],
    pub types: &'a [Ty],
    pub span: Span,
}

impl<'a> Call<'a> {
    pub fn new(arguments: &'a [Value], span: Span) -> Self {
        Call { arguments, places: &[], types: &[], span }
    }

    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).cloned().unwrap_or_else(Value::opaque)
    }

    /// The origin of what unknown code computes from the arguments.
    pub fn derived_origin(&self) -> Origin {
        self.arguments.iter().map(|value| value.origin().derived()).max().unwrap_or_default()
    }
}

impl Evaluator {
    pub(super) fn call_expr(&mut self, callee: &Expr, arguments: &[Expr], span: Span) -> Value {
        let first_effect = self.effects.len();
        let function = self.eval(callee);
        let Some(values) = self.eval_all(arguments) else { return Value::Never };
        let types = match &callee.kind {
            ExprKind::Path(path) => self.program.resolve_types(&self.frame.scope, &path.arguments),
            _ => Vec::new(),
        };
        let places: Vec<&Expr> = arguments.iter().collect();
        let call = Call { arguments: &values, places: &places, types: &types, span };
        let is_item = matches!(callee.kind, ExprKind::Path(_))
            && callee.as_identifier().is_none_or(|name| self.frame.slot(name).is_none());
        let is_tool = !is_item && self.has_picked && self.scenario().is_tool_call();
        let value = if is_tool { self.call_picked(&function, call) } else { self.call_value(&function, call) };
        if let ExprKind::Path(path) = &callee.kind {
            self.contain_panics(&path.last(), first_effect);
        }
        self.as_call_result(value, call)
    }

    /// Calls a function value, such as a tool's handler.
    pub fn apply(&mut self, function: &Value, arguments: &[Value], span: Span) -> Value {
        self.call_value(function, Call::new(arguments, span))
    }

    pub(super) fn call_value(&mut self, function: &Value, call: Call) -> Value {
        if call.arguments.iter().any(|argument| argument.is_empty()) {
            return Value::Never;
        }
        function.flat_map(|alt| match &alt.shape {
            Shape::Closure(closure) => self.call_closure(closure, call),
            Shape::Function(Resolved::Function(id, self_ty)) => self.call_function(*id, self_ty, call),
            Shape::Function(Resolved::Variant(id, index)) => {
                let fields = call.arguments.iter().enumerate().map(|(index, value)| (position(index), value.clone()));
                self.build_variant(*id, *index, fields.collect(), call.span)
            }
            Shape::Function(Resolved::Member(ty, name)) => self.call_member(ty, *name, call),
            Shape::Function(Resolved::Extern(item)) => self.call_external(*item, call),
            // A handler that is only known at run time.
            _ if alt.ty().head == Head::Function => Value::unknown(alt.ty().argument(0), call.derived_origin()),
            _ => Value::unknown(Ty::default(), call.derived_origin()),
        })
    }

    pub(super) fn cut_short(&mut self, ty: Ty, span: Span) -> Value {
        self.effects.push(Effect::CutShort(span));
        Value::unknown(ty, Origin::Unfollowed)
    }

    fn call_closure(&mut self, closure: &Closure, call: Call) -> Value {
        if self.is_too_deep() {
            return self.cut_short(Ty::default(), call.span);
        }
        let syntax = &closure.syntax;
        let output = self.program.resolve_type(&closure.scope, &syntax.output);
        let around = self.frame.tests.iter().rev().take(MAX_TESTS_AROUND).copied();
        let frame = Frame {
            tests: around.collect(),
            branches: self.frame.branches,
            ..Frame::new(closure.scope.clone(), closure.captured.clone(), output)
        };
        let (value, frame) = self.in_frame(frame, |this| {
            for (index, parameter) in syntax.parameters.iter().enumerate() {
                let ty = this.program.resolve_type(&closure.scope, &parameter.ty);
                let argument = this.coerce(&call.argument(index), &ty, call.span);
                this.bind(&parameter.pattern, &argument);
            }
            this.eval(&syntax.body)
        });
        self.frame.callees.extend(frame.callees);
        Value::union(frame.returns).or(value)
    }

    pub(super) fn call_function(&mut self, id: FunctionId, self_ty: &Ty, call: Call) -> Value {
        let signature = self.program.signature(id, self_ty, call.types);
        if let Some(blurred) = self.blurred_for_procedure(id, &signature, call) {
            let first_effect = self.effects.len();
            let value = self.call_fitted(id, &signature, &blurred, call);
            if self.effects.len() == first_effect {
                return value;
            }
            self.effects.truncate(first_effect);
        }
        match self.narrowed_arguments(id, &signature, call) {
            Some(arguments) => self.call_fitted(id, &signature, &arguments, call),
            None => self.by_signature(id, &signature, call),
        }
    }

    fn by_signature(&mut self, id: FunctionId, signature: &Signature, call: Call) -> Value {
        self.frame.callees.push(id);
        let function = self.program.function(id);
        for ((parameter, ty), place) in
            function.syntax.parameters.iter().zip(signature.parameters.iter()).zip(call.places)
        {
            if parameter.is_mutable_borrow {
                self.assign(place, Value::unknown(ty.clone(), call.derived_origin()));
            }
        }
        Value::unknown(signature.output.clone(), call.derived_origin())
    }

    /// Calls a `From` impl. Its argument is not coerced, which could lead to the same conversion again.
    pub(super) fn call_conversion(&mut self, id: FunctionId, argument: &Alt, span: Span) -> Value {
        let signature = self.program.signature(id, &Ty::default(), &[]);
        let argument = match (argument.unknown(), signature.parameters.first()) {
            (Some(unknown), Some(ty)) if !unknown.ty.is_known() => {
                argument.with_shape(Shape::Unknown(Unknown { ty: ty.clone(), ..unknown.clone() }))
            }
            _ => argument.clone(),
        };
        let arguments = [argument.into()];
        self.call_fitted(id, &signature, &arguments, Call::new(&arguments, span))
    }

    fn call_fitted(&mut self, id: FunctionId, signature: &Signature, arguments: &[Value], call: Call) -> Value {
        let function = self.program.function(id);
        self.frame.callees.push(id);
        let key = FxBuildHasher.hash_one((id, &signature.scope.self_ty, call.types, arguments));
        let known = self
            .summaries
            .get(&key)
            .or_else(|| self.summaries.get(&self.for_kind(key)))
            .or_else(|| self.scenario_summaries.get(&key));
        let summary = match known {
            Some(summary) => summary.clone(),
            None if self.is_too_deep() => return self.cut_short(signature.output.clone(), call.span),
            None if self.is_recursive(id, arguments) => {
                return of_recursion(&signature.output, call);
            }
            None => Crash::catch(|| self.summarize(id, &function, signature, arguments, key)).unwrap_or_else(|crash| {
                let file = self.program.sources.file(function.syntax.name_span.file);
                crash.happened_in(format!("`{}` in {}", function.syntax.name, file.path.display()))
            }),
        };
        self.asked = self.asked.max(summary.asked);
        self.has_picked |= summary.picks;
        self.misses += summary.misses;
        for effect in &summary.effects {
            self.effects.extend(match effect {
                Effect::Panic(panic) => self.passed_up(panic).map(Effect::Panic),
                _ => Some(effect.clone()),
            });
        }
        for (index, written) in &summary.written {
            if let Some(place) =
                call.places.get(*index).filter(|_| !written.is_empty() && !written.is_same(&arguments[*index]))
            {
                self.assign(place, written.clone());
            }
        }
        let is_given_only_name = arguments.len() > usize::from(function.syntax.has_receiver)
            && arguments
                .iter()
                .skip(usize::from(function.syntax.has_receiver))
                .all(|it| it.origin() == Origin::ToolName);
        if is_given_only_name { blamed_on_name(&summary.value) } else { summary.value.clone() }
    }

    /// A wrapper may well be handed a closure that uses the wrapper again.
    fn is_recursive(&self, id: FunctionId, arguments: &[Value]) -> bool {
        let takes_closure =
            arguments.iter().any(|value| value.iter().any(|alt| matches!(alt.shape, Shape::Closure(_))));
        self.active.get(&id).copied().unwrap_or(0) > if takes_closure { 2 } else { 0 }
    }

    fn summarize(
        &mut self,
        id: FunctionId,
        function: &FunctionDef,
        signature: &Signature,
        arguments: &[Value],
        key: u64,
    ) -> Rc<Summary> {
        let first_effect = self.effects.len();
        let outer = (self.asked, self.has_picked, self.misses);
        (self.asked, self.misses) = Default::default();
        let mut borrowed = Vec::new();
        *self.active.entry(id).or_default() += 1;
        let frame = Frame::new(signature.scope.clone(), Vec::new(), signature.output.clone());
        let ((), frame) = self.in_frame(frame, |this| {
            for (index, (parameter, argument)) in function.syntax.parameters.iter().zip(arguments).enumerate() {
                if parameter.is_mutable_borrow && parameter.pattern.as_binding().is_some() {
                    borrowed.push(index);
                    this.frame.borrowed.push((this.frame.locals.len(), Value::Never));
                }
                this.bind(&parameter.pattern, argument);
            }
            let unfollowed = || Value::unknown(signature.output.clone(), Origin::Unfollowed);
            let value = this.program.body(function).map_or_else(unfollowed, |body| this.eval(body));
            this.leave(value, function.syntax.name_span);
        });
        self.active.entry(id).and_modify(|count| *count -= 1);
        let mut effects = effect::distinct(self.effects.drain(first_effect..));
        if self.depth > DEEP && effects.len() > MAX_DEEP_EFFECTS {
            effects.splice(MAX_DEEP_EFFECTS - 1.., [Effect::CutShort(function.syntax.name_span)]);
            effects.shrink_to_fit();
        }
        let summary = Rc::new(Summary {
            value: Value::union(frame.returns),
            written: borrowed.into_iter().zip(frame.borrowed).map(|(index, (_, value))| (index, value)).collect(),
            effects,
            picks: self.has_picked && !outer.1,
            misses: self.misses.min(1),
            // What was cut short by this entry point's fuel may be followed from the next.
            asked: if self.fuel == 0 { Asked::Tool } else { self.asked },
        });
        match summary.asked {
            Asked::Nothing => self.summaries.insert(key, summary.clone()),
            Asked::Kind => self.summaries.insert(self.for_kind(key), summary.clone()),
            Asked::Tool => self.scenario_summaries.insert(key, summary.clone()),
        };
        (self.asked, self.misses) = (outer.0, outer.2);
        summary
    }

    fn for_kind(&self, key: u64) -> u64 {
        FxBuildHasher.hash_one((key, std::mem::discriminant(&self.scenario)))
    }
}

/// A recursive call fails in no way that the call around it does not.
fn of_recursion(output: &Ty, call: Call) -> Value {
    match output.head {
        Head::Result => Value::unknown(output.argument(0), call.derived_origin()).wrapped(Tag::Ok),
        _ => Value::unknown(output.clone(), call.derived_origin()),
    }
}

/// What a function refuses that is given nothing but the tool's name, it refuses for that name.
fn blamed_on_name(value: &Value) -> Value {
    value.retraced(&|alt| {
        let history = &alt.history;
        let is_refusal =
            history.role == Role::Error && !history.is_dispatched() && history.cause.is_none_or(|it| it == Origin::Own);
        is_refusal.then(|| History { cause: Some(Origin::ToolName), ..history.clone() })
    })
}
