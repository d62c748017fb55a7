//! Panics on values from the arguments or from I/O. Nearly all unwraps are safe, so any sign of a check excuses one.

use super::call::Call;
use super::mark::Mark;
use super::wrappers::{Sides, is_lookup};
use super::{Effect, Evaluator};
use crate::flow::{PanicKind, guesses, phrases};
use crate::program::{Head, Ty};
use crate::source::{Name, Span};
use crate::syntax::{Code, Expr, ExprKind};
use crate::value::{Alt, Origin, Tag, Value};

const MAX_CALLS: u8 = 5;
/// For a `panic!` that answers no failure.
const BARE_MACRO_CALLS: u8 = 2;

#[derive(Clone, Copy, Hash)]
pub struct Panic {
    pub kind: PanicKind,
    /// `None` until a branch around it shows a cause.
    pub origin: Option<Origin>,
    pub span: Span,
    pub source: Option<Span>,
    /// It lies in code that the tool's name chose.
    pub is_dispatched: bool,
    /// The variable, field or key whose check would excuse it.
    subject: Option<Name>,
    calls: u8,
}

impl Panic {
    /// Further from the tool than this many calls, it most likely guards a library's own invariant.
    fn reach(&self) -> u8 {
        if self.kind == PanicKind::Macro && self.source.is_none() { BARE_MACRO_CALLS } else { MAX_CALLS }
    }

    pub(super) fn mark(&mut self, mark: &Mark) {
        self.is_dispatched |= mark.is_dispatch;
        self.calls = if mark.is_dispatch { self.calls.min(1) } else { self.calls };
        if let (None, Some(failure)) = (self.origin, &mark.failure) {
            (self.origin, self.source) = (failure.cause.and_then(outside), failure.first_span());
        }
    }
}

/// The origin, if it lies outside the server's control.
fn outside(origin: Origin) -> Option<Origin> {
    matches!(origin.derived(), Origin::Argument | Origin::Io).then(|| origin.derived())
}

/// Whether an offset is a constant, or the lesser of one and something else.
fn is_fixed(offset: &Expr) -> bool {
    match &offset.kind {
        ExprKind::Int(number) => *number > 1,
        ExprKind::Method(call) if call.name == "min" => is_fixed(&call.receiver) || call.arguments.iter().any(is_fixed),
        ExprKind::Call(callee, arguments) => {
            matches!(&callee.kind, ExprKind::Path(path) if path.last() == "min") && arguments.iter().any(is_fixed)
        }
        _ => offset.as_identifier().is_some_and(|name| name.starts_with(char::is_uppercase)),
    }
}

impl Evaluator {
    pub(super) fn note_unwrap(&mut self, sides: &Sides, call: Call) {
        let Some(&receiver) = call.places.first() else { return };
        let is_option = is_lookup(receiver) || sides.bad.iter().any(|alt| alt.tag() == Some(Tag::None));
        let failures = sides.errors().or(sides.bad.filter(|alt| alt.tag() == Some(Tag::None)));
        let cause = |alt: &Alt| Some((outside(alt.history.cause?)?, alt.history.first_span()));
        let Some((origin, source)) = failures.iter().find_map(cause) else { return };
        let states_invariant = || {
            let message = call.argument(1).only().and_then(|alt| alt.as_literal());
            message.is_some_and(|(text, _)| phrases::states_invariant(&text))
        };
        let can_fail = if is_option { self.may_be_none(receiver, origin) } else { self.may_be_err(receiver, source) };
        if can_fail && !states_invariant() {
            self.note_panic(
                PanicKind::Unwrap,
                Some(origin),
                receiver.subject(),
                call.span,
                source.filter(|_| !is_option),
            );
        }
    }

    fn may_be_none(&self, option: &Expr, origin: Origin) -> bool {
        let root = option.root_local().and_then(|name| self.frame.slot(name));
        // Of an object that the server has built, it knows the keys and their types.
        if root.is_some_and(|slot| self.frame.locals[slot].1.iter().any(|alt| alt.tag() == Some(Tag::Json))) {
            return false;
        }
        match &option.without_adapters().kind {
            ExprKind::Method(method) => match (method.name.as_str(), &method.arguments[..], &method.receiver.kind) {
                ("get", [key], _) => matches!(key.kind, ExprKind::Text(_)),
                ("next", _, ExprKind::Method(items)) => !items.name.contains("split") && self.frame.tests.is_empty(),
                ("first" | "last", ..) => self.frame.tests.is_empty(),
                (name, ..) => guesses::is_lookup(name),
            },
            // In a branch, whatever chose that branch may have been derived from the option.
            ExprKind::Field(..) | ExprKind::Path(_) => origin == Origin::Argument && self.frame.branches == 0,
            _ => false,
        }
    }

    /// Of external code we know no types, so what looks like a `Result` may be an option that is never empty.
    fn may_be_err(&mut self, result: &Expr, source: Option<Span>) -> bool {
        let called = result.without_adapters();
        if let ExprKind::Method(method) = &called.kind
            && method.name == "parse"
        {
            let written = self.program.resolve_types(&self.frame.scope, &method.type_arguments);
            return self.parsing_can_fail(&written.first().cloned().unwrap_or_else(|| self.frame.expected.clone()));
        }
        let text = |span| self.program.sources.text(span);
        let is_awaited = text(result.span).trim_end().ends_with(".await");
        source.is_some_and(|source| {
            guesses::names_fallible_call(text(source)) || (is_awaited && result.span.contains(source))
        })
    }

    fn parsing_can_fail(&mut self, target: &Ty) -> bool {
        match target.head {
            Head::Adt(_) => self.program.associated_type(target, "Err".into()).external_name() != Some("Infallible"),
            head => head != Head::Text && !target.is_path() && target.is_known(),
        }
    }

    pub(super) fn note_panic_macro(&mut self, name: Name, span: Span) {
        if name == "unreachable" || phrases::states_invariant(self.program.sources.text(span)) {
            return;
        }
        let test = self.frame.tests.last().filter(|_| self.frame.branches > 0);
        let tested = test.map_or("", |&test| self.program.sources.text(test));
        let read = self.frame.locals.iter().filter(|(name, _)| Code::has_word(tested, name));
        let origin = read.map(|(_, value)| value.origin()).find(|&origin| origin == Origin::Argument);
        self.note_panic(PanicKind::Macro, origin, None, span, None);
    }

    pub(super) fn note_slice(&mut self, base: &Expr, text: &Value, range: &Expr, span: Span) {
        let ExprKind::Range { start, end, .. } = &range.kind else { return };
        // A start is mostly the length of a prefix that some test has shown.
        let has_fixed_bound = match (start.as_deref().is_some_and(is_fixed), end.as_deref().is_some_and(is_fixed)) {
            (true, false) => self.frame.tests.is_empty(),
            (false, true) => true,
            // Two bounds pick a field of a fixed format, such as a date's.
            _ => false,
        };
        if has_fixed_bound {
            self.note_cut(base, text, span);
        }
    }

    pub(super) fn note_truncation(&mut self, call: Call) {
        if let [base, length] = call.places
            && is_fixed(length)
        {
            self.note_cut(base, &call.arguments[0], call.span);
        }
    }

    /// Notes that `base`, whose value is `text`, is cut at a fixed byte offset.
    fn note_cut(&mut self, base: &Expr, text: &Value, span: Span) {
        let is_free_text = |alt: &&Alt| alt.unknown().is_some() && alt.ty().head == Head::Text;
        let Some(origin) = text.iter().filter(is_free_text).find_map(|alt| outside(alt.origin)) else { return };
        if base.subject().is_none_or(|name| guesses::is_ascii_by_name(&name)) {
            return;
        }
        // A test of the length does not keep the cut out of the middle of a character.
        if !self.frame.tests.iter().any(|&test| guesses::fixes_char_boundary(self.program.sources.text(test))) {
            self.note_panic(PanicKind::Slice, Some(origin), None, span, None);
        }
    }

    fn note_panic(
        &mut self,
        kind: PanicKind,
        origin: Option<Origin>,
        subject: Option<Name>,
        span: Span,
        source: Option<Span>,
    ) {
        let source = source.filter(|source| !span.contains(*source));
        let panic =
            Panic { kind, origin, span: self.frame.site(span), source, is_dispatched: false, subject, calls: 0 };
        if !self.is_ruled_out(&panic) {
            self.effects.push(Effect::Panic(panic));
        }
    }

    /// A callee's panic, as its caller sees it.
    pub(super) fn passed_up(&self, panic: &Panic) -> Option<Panic> {
        let is_kept = panic.origin.is_some()
            && (panic.is_dispatched || (panic.calls < panic.reach() && !self.is_ruled_out(panic)));
        is_kept.then_some(Panic { calls: panic.calls.saturating_add(1), ..*panic })
    }

    /// Whether the function in hand has tested the panic's subject, or has had the arguments validated.
    fn is_ruled_out(&self, panic: &Panic) -> bool {
        let Some(subject) = panic.subject else { return false };
        let is_validator = |&id| {
            let syntax = &self.program.function(id).syntax;
            guesses::is_validator(&syntax.name) && !syntax.span.contains(panic.span)
        };
        let is_test =
            |test: &Span| !test.contains(panic.span) && Code::has_word(self.program.sources.text(*test), &subject);
        self.frame.tests.iter().any(is_test)
            || (panic.origin == Some(Origin::Argument) && self.frame.callees.iter().any(is_validator))
    }

    /// Notes that a call of `name` ran the code whose effects start at `first`.
    pub(super) fn contain_panics(&mut self, name: &str, first: usize) {
        let is_task = matches!(name, "spawn" | "spawn_blocking" | "spawn_local");
        if !is_task && name != "catch_unwind" {
            return;
        }
        let inner = self.effects.split_off(first.min(self.effects.len()));
        // A future may have been made earlier, and a router's tools are run apart from it.
        let covers_more = !is_task || inner.iter().any(|effect| matches!(effect, Effect::Routed(..)));
        self.effects.extend(inner.into_iter().filter(|effect| !matches!(effect, Effect::Panic(_))));
        self.effects.extend(covers_more.then_some(Effect::CatchesPanics));
    }
}
