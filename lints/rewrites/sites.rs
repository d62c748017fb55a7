//! Edits of a single call, placeholder or number.

use std::ops::Range;
use std::rc::Rc;

use crate::finding::{Applicability, Edit, Suggestion};
use crate::flow::{Analysis, DisplayForm, Reply};
use crate::protocol::INVALID_PARAMS;
use crate::source::{Sources, Span};
use crate::syntax::scan::{Token, code_tokens, tree_ends};

/// A call of the form `Path::name(arguments)`.
struct Constructor<'a> {
    whole: Span,
    name: Token<'a>,
    owner: &'a str,
    arguments: Span,
}

impl<'a> Constructor<'a> {
    fn at(sources: &'a Sources, whole: Span) -> Option<Self> {
        let tokens: Vec<Token> = code_tokens(sources.text(whole)).collect();
        let open = tokens
            .iter()
            .position(|token| token.text == "(")
            .filter(|&open| tree_ends(&tokens)[open] == tokens.len())?;
        let path_end =
            tokens[..open].iter().position(|token| token.text == "<").map_or(open, |angle| angle.saturating_sub(1));
        let [.., owner, separator, name] = tokens[..path_end] else { return None };
        let last = tokens[..tokens.len() - 1].iter().rfind(|token| token.text != ",")?;
        let arguments = part(whole, tokens[open].end()..last.end());
        (separator.text == "::").then_some(Constructor { whole, name, owner: owner.text, arguments })
    }

    fn renamed(&self, name: &str) -> Edit {
        Edit::new(part(self.whole, self.name.range()), name)
    }
}

fn part(whole: Span, range: Range<usize>) -> Span {
    Span { lo: whole.lo + range.start as u32, hi: whole.lo + range.end as u32, ..whole }
}

fn applicable(message: &str, edits: Vec<Edit>) -> Rc<Suggestion> {
    Rc::new(Suggestion::new(message, Applicability::MachineApplicable, edits))
}

/// For what only a person can choose.
pub fn placeholder(message: &str, span: Span, text: &str) -> Rc<Suggestion> {
    Rc::new(Suggestion::new(message, Applicability::HasPlaceholders, vec![Edit::new(span, text)]))
}

/// The SDK's one error that sets `isError`, in place of one that takes just a message.
pub fn rejection(analysis: &Analysis, reply: &Reply) -> Option<Rc<Suggestion>> {
    let rejection = analysis.sdk_of(reply)?.rejection()?;
    let call = Constructor::at(&analysis.sources, reply.conversion()?)
        .filter(|call| rejection.replaces.contains(&call.name.text))?;
    let arguments = analysis.sources.text(call.arguments);
    let first_line = arguments.trim_start();
    let gap = Some(&arguments[..arguments.len() - first_line.len()]).filter(|gap| gap.contains('\n')).unwrap_or(" ");
    let mut edits = vec![
        call.renamed(rejection.name),
        Edit::new(Span { lo: call.arguments.hi, ..call.arguments }, format!(",{gap}None")),
    ];
    // The variants take a `String`, but the function takes anything that can become one.
    if let Some(message) = arguments.strip_suffix(".into()") {
        edits[1].span.lo = call.arguments.lo + message.len() as u32;
    }
    Some(applicable("reject the call, which sets `isError`", edits))
}

/// Makes a failed result of the success that `reply` is.
pub fn failed_result(analysis: &Analysis, reply: &Reply) -> Option<Rc<Suggestion>> {
    let (sources, made) = (&analysis.sources, reply.made?);
    let twins = analysis.sdk_of(reply).map(|used| used.sdk.failing_twins);
    let edit = match Constructor::at(sources, made).filter(|call| call.owner == "CallToolResult") {
        _ if twins.is_some_and(<[_]>::is_empty) => return None,
        Some(call) => call.renamed(twins?.iter().find(|(success, _)| *success == call.name.text)?.1),
        None => {
            let tokens: Vec<Token> = code_tokens(sources.text(made)).collect();
            let key = tokens.iter().position(|token| matches!(token.text, "is_error" | "\"isError\""))?;
            let value = tokens[key..]
                .iter()
                .take(5)
                .take_while(|token| token.text != ",")
                .find(|token| token.text == "false")?;
            Edit::new(part(made, value.range()), "true")
        }
    };
    Some(applicable("mark the result as failed", vec![edit]))
}

/// `{e}` for `{e:?}`.
pub fn displayed(sources: &Sources, placeholder: Span, form: DisplayForm) -> Option<Rc<Suggestion>> {
    let text = sources.text(placeholder);
    let start = text.strip_suffix(":?}").or(text.strip_suffix(":#?}")).filter(|start| start.starts_with('{'))?;
    let (applicability, end) = match form {
        DisplayForm::Missing => return None,
        DisplayForm::Likely => (Applicability::MaybeIncorrect, "}"),
        DisplayForm::Known => (Applicability::MachineApplicable, "}"),
        DisplayForm::Chain => (Applicability::MachineApplicable, ":#}"),
    };
    Some(Rc::new(Suggestion::new(
        "use the error's `Display` form",
        applicability,
        vec![Edit::new(placeholder, [start, end].concat())],
    )))
}

/// Gives the error that is made at `made` the code -32602. `written` is where its code comes from.
pub fn invalid_params(sources: &Sources, made: Span, written: Span) -> Option<Rc<Suggestion>> {
    const MESSAGE: &str = "use the code for invalid params";
    let text = sources.text(written);
    let edits = match Constructor::at(sources, made).filter(|_| made == written) {
        Some(call)
            if matches!(
                call.name.text,
                "invalid_request" | "internal_error" | "resource_not_found" | "parse_error"
            ) =>
        {
            vec![call.renamed("invalid_params")]
        }
        // Its type argument may be the only use of an import.
        Some(call) if call.name.text == "method_not_found" => {
            let edit = Edit::new(
                Span { lo: made.lo + call.name.start as u32, ..made },
                r#"invalid_params("unknown tool", None)"#,
            );
            let argument = text.split(['<', '>']).nth(1).unwrap_or_default();
            let is_only_use = !argument.contains("::") && sources.file(made.file).text.matches(argument).count() == 2;
            let applicability =
                if is_only_use { Applicability::MaybeIncorrect } else { Applicability::MachineApplicable };
            return Some(Rc::new(Suggestion::new(MESSAGE, applicability, vec![edit])));
        }
        None if text.starts_with('-') => vec![Edit::new(written, INVALID_PARAMS.to_string())],
        None if let Some((path, _)) = text.rsplit_once("ErrorCode::") => {
            vec![Edit::new(written, format!("{path}ErrorCode::INVALID_PARAMS"))]
        }
        _ => return None,
    };
    Some(applicable(MESSAGE, edits))
}
