//! Format strings: pairs each placeholder with its argument.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scan::code_tokens;
use super::{Code, Expr, ExprKind, FormatPart, FormatStyle, Path};
use crate::source::{Name, Span};

/// Builds the text that `format!` makes of `arguments`, which were parsed from `code`.
///
/// A placeholder with no argument names a variable; `{0}` then names the field of a `thiserror` variant.
pub(super) fn format(mut arguments: Vec<Expr>, code: &Code) -> Expr {
    if arguments.is_empty() {
        return Expr { kind: ExprKind::Text(Name::default()), span: code.span() };
    }
    let first = arguments.remove(0);
    let ExprKind::Text(template) = first.kind else { return first };
    let (mut positional, mut named) = (Vec::new(), FxHashMap::default());
    for argument in arguments {
        match argument.kind {
            ExprKind::Assign(name, value) => {
                let value = Arc::new(*value);
                named.insert(name.as_identifier().unwrap_or_default().as_str(), value.clone());
                positional.push(value);
            }
            _ => positional.push(Arc::new(argument)),
        }
    }
    let mut places = Places::new(code, first.span);
    let mut next = 0;
    let part = |segment| match segment {
        Segment::Literal(text) => FormatPart::Literal(text.into(), first.span),
        Segment::Placeholder(text) => {
            let span = places.find(text);
            let (argument, options) = text[1..text.len() - 1].split_once(':').unwrap_or((&text[1..text.len() - 1], ""));
            let argument = argument.trim();
            next += usize::from(options.contains(".*"));
            let given = if argument.is_empty() {
                next += 1;
                positional.get(next - 1)
            } else {
                argument.parse().map_or_else(|_| named.get(argument), |index: usize| positional.get(index))
            };
            let variable = || Arc::new(Expr { kind: ExprKind::Path(Path::new(&[argument])), span });
            FormatPart::Placeholder { value: given.cloned().unwrap_or_else(variable), style: style(options), span }
        }
    };
    Expr { kind: ExprKind::Format(segments(&template).into_iter().map(part).collect()), span: first.span }
}

fn style(options: &str) -> FormatStyle {
    match options.trim_end() {
        options if options.ends_with('?') => FormatStyle::Debug,
        "#" => FormatStyle::Alternate,
        _ => FormatStyle::Display,
    }
}

#[derive(Debug, PartialEq)]
enum Segment<'a> {
    Literal(String),
    /// With its braces.
    Placeholder(&'a str),
}

fn segments(template: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    let (mut literal, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        literal.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with('}') {
            literal.push_str(&rest[..1]);
            rest = rest[1..].strip_prefix(&rest[..1]).unwrap_or(&rest[1..]);
            continue;
        }
        let Some(end) = rest.find('}') else { break };
        if !literal.is_empty() {
            segments.push(Segment::Literal(std::mem::take(&mut literal)));
        }
        segments.push(Segment::Placeholder(&rest[..=end]));
        rest = &rest[end + 1..];
    }
    literal.push_str(rest);
    if !literal.is_empty() || segments.is_empty() {
        segments.push(Segment::Literal(literal));
    }
    segments
}

/// Finds placeholders in the literal as it is written, where escapes make offsets differ from its value's.
struct Places<'a> {
    written: &'a str,
    literal: Span,
    searched: usize,
}

impl<'a> Places<'a> {
    fn new(code: &'a Code, literal: Span) -> Self {
        let token = code_tokens(code.text()).find(|token| code.span_of(token.range()) == literal);
        Places { written: token.map_or("", |token| token.text), literal, searched: 0 }
    }

    fn find(&mut self, placeholder: &str) -> Span {
        while let Some(found) = self.written[self.searched..].find('{') {
            let at = self.searched + found;
            let rest = &self.written[at..];
            if rest.starts_with(placeholder) {
                self.searched = at + placeholder.len();
                return Span {
                    lo: self.literal.lo + at as u32,
                    hi: self.literal.lo + self.searched as u32,
                    ..self.literal
                };
            }
            self.searched = at + if rest.starts_with("{{") { 2 } else { 1 };
        }
        self.searched = self.written.len();
        self.literal
    }
}

#[cfg(test)]
mod tests {
    use super::Segment::{Literal, Placeholder};
    use super::segments;

    #[test]
    fn doubled_braces_are_text() {
        assert_eq!(segments("{{{a:?}}} b"), [Literal("{".into()), Placeholder("{a:?}"), Literal("} b".into())]);
    }

    #[test]
    fn an_unclosed_placeholder_is_text() {
        assert_eq!(segments("a {b"), [Literal("a {b".into())]);
    }
}
