//! Either side of a macro's rule.

use std::ops::Range;

use crate::source::Name;
use crate::syntax::scan::{Token, TokenKind};

pub(super) enum Part {
    /// A token, by its place in the definition.
    Token(Name, Range<usize>),
    /// `$name` and, if `:word` follows, that word: the fragment kind in a pattern, plain tokens in a body.
    Variable {
        name: Name,
        place: Range<usize>,
        suffix: Option<(Name, Range<usize>)>,
    },
    Repetition {
        parts: Vec<Part>,
        separator: Option<(Name, Range<usize>)>,
        at_most_once: bool,
    },
}

pub(super) fn read_parts(tokens: &[Token], ends: &[usize], range: Range<usize>) -> Vec<Part> {
    let text_at = |index: usize| if index < range.end { tokens[index].text } else { "" };
    let is_word = |index: usize| index < range.end && tokens[index].kind == TokenKind::Word;
    let located = |index: usize| (Name::from(tokens[index].text), tokens[index].range());
    let (mut parts, mut at) = (Vec::new(), range.start);
    while at < range.end {
        if text_at(at) == "$" && text_at(at + 1) == "(" {
            let close = ends[at + 1].min(range.end);
            let has_separator = !matches!(text_at(close), "*" | "+" | "?" | "") || text_at(close + 1) == "*";
            let operator = close + usize::from(has_separator);
            parts.push(Part::Repetition {
                parts: read_parts(tokens, ends, at + 2..close - 1),
                separator: (has_separator && close < range.end).then(|| located(close)),
                at_most_once: text_at(operator) == "?",
            });
            at = operator + 1;
        } else if text_at(at) == "$" && is_word(at + 1) {
            let suffix = (text_at(at + 2) == ":" && is_word(at + 3)).then(|| located(at + 3));
            let (name, place) = located(at + 1);
            at += if suffix.is_some() { 4 } else { 2 };
            parts.push(Part::Variable { name, place, suffix });
        } else {
            let (text, place) = located(at);
            parts.push(Part::Token(text, place));
            at += 1;
        }
    }
    parts
}

pub(super) fn variables(parts: &[Part]) -> Vec<Name> {
    let of = |part: &Part| match part {
        Part::Token(..) => Vec::new(),
        Part::Variable { name, .. } => vec![*name],
        Part::Repetition { parts, .. } => variables(parts),
    };
    parts.iter().flat_map(of).collect()
}
