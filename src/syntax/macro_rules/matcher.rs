//! Matches a macro's arguments against a rule's pattern.
//!
//! No parser is needed: Rust lets only certain tokens follow each kind of fragment, so these mark its end.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::template::{Part, variables};
use crate::source::Name;
use crate::syntax::scan::{Token, TokenKind, tree_ends};

pub(super) type Bindings = FxHashMap<Name, Binding>;

pub(super) enum Binding {
    Fragment { tokens: Range<usize>, is_expression: bool },
    Repeated(Vec<Binding>),
}

pub(super) struct Matcher<'a> {
    tokens: &'a [Token<'a>],
    ends: Vec<usize>,
    steps_left: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Matcher { tokens, ends: tree_ends(tokens), steps_left: 10_000 + 64 * tokens.len() }
    }

    pub fn match_all(&mut self, pattern: &[Part]) -> Option<Bindings> {
        let mut bindings = Bindings::default();
        (self.match_parts(pattern, 0, &mut bindings)? == self.tokens.len()).then_some(bindings)
    }

    pub fn has_given_up(&self) -> bool {
        self.steps_left == 0
    }

    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// Returns the index of the first token that is left over.
    fn match_parts(&mut self, parts: &[Part], mut at: usize, bindings: &mut Bindings) -> Option<usize> {
        for part in parts {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match part {
                Part::Token(text, _) => at = (*text == self.text(at)).then_some(at + 1)?,
                Part::Variable { name, suffix, .. } => {
                    let kind = suffix.as_ref()?.0;
                    let end = self.fragment_end(&kind, at)?;
                    bindings
                        .insert(*name, Binding::Fragment { tokens: at..end, is_expression: kind.starts_with("expr") });
                    at = end;
                }
                Part::Repetition { parts, separator, at_most_once } => {
                    let mut rounds: Vec<Bindings> = Vec::new();
                    while !*at_most_once || rounds.is_empty() {
                        let start = match separator {
                            Some((text, _)) if !rounds.is_empty() && *text != self.text(at) => break,
                            Some(_) if !rounds.is_empty() => at + 1,
                            _ => at,
                        };
                        let mut round = Bindings::default();
                        let Some(end) = self.match_parts(parts, start, &mut round).filter(|&end| end > at) else {
                            break;
                        };
                        rounds.push(round);
                        at = end;
                    }
                    for name in variables(parts) {
                        let each = rounds.iter_mut().filter_map(|round| round.remove(&name));
                        bindings.insert(name, Binding::Repeated(each.collect()));
                    }
                }
            }
        }
        Some(at)
    }

    fn fragment_end(&self, kind: &str, start: usize) -> Option<usize> {
        if kind == "vis" {
            let restricted = self.text(start + 1) == "(";
            return Some(if self.text(start) != "pub" {
                start
            } else if restricted {
                self.ends[start + 1]
            } else {
                start + 1
            });
        }
        let first = self.tokens.get(start).filter(|token| token.kind != TokenKind::Close)?;
        let end = match kind {
            "tt" => self.ends[start],
            "ident" => start + usize::from(first.kind == TokenKind::Word && first.text != "_"),
            "lifetime" => start + usize::from(first.kind == TokenKind::Lifetime),
            "literal" if first.text == "-" => (start + 2).min(self.tokens.len()),
            "literal" => {
                start + usize::from(first.kind == TokenKind::Literal || matches!(first.text, "true" | "false"))
            }
            "block" if first.text == "{" => self.ends[start],
            "expr" | "expr_2021" | "stmt" if !matches!(first.text, "@" | "=" | ":" | "." | "%" | "?") => {
                self.expression_end(start)
            }
            "ty" | "path" if first.kind != TokenKind::Literal => self.type_end(start),
            "pat" => self.scan(start, |at| matches!(self.text(at), "=>" | "," | "=" | "if" | "in")),
            "pat_param" => self.scan(start, |at| matches!(self.text(at), "=>" | "," | "=" | "|" | "if" | "in")),
            "meta" => self.scan(start, |at| self.text(at) == ","),
            "item" => *self.ends.get(self.scan(start, |at| matches!(self.text(at), ";" | "{")))?,
            _ => start,
        };
        (end > start).then_some(end)
    }

    /// The first token of this bracket from `start` on at which `stops` holds, or the bracket's end.
    fn scan(&self, start: usize, mut stops: impl FnMut(usize) -> bool) -> usize {
        let mut at = start;
        while self.tokens.get(at).is_some_and(|token| token.kind != TokenKind::Close) && !stops(at) {
            at = self.ends[at];
        }
        at
    }

    fn expression_end(&self, start: usize) -> usize {
        let (mut angles, mut in_parameters) = (0usize, false);
        self.scan(start, |at| {
            let previous = if at == start { "" } else { self.text(at - 1) };
            match self.text(at) {
                "<" if previous == "::" || angles > 0 => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                "|" => in_parameters = !in_parameters && matches!(previous, "" | "move" | "async" | "="),
                _ => {}
            }
            matches!(self.text(at), ";" | "=>") || (self.text(at) == "," && angles == 0 && !in_parameters)
        })
    }

    fn type_end(&self, start: usize) -> usize {
        let mut angles = 0usize;
        self.scan(start, |at| {
            let was_outside = angles == 0;
            match self.text(at) {
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ => {}
            }
            was_outside && matches!(self.text(at), "," | ";" | "=>" | "=" | "|" | ":" | ">" | "{" | "as" | "where")
        })
    }
}
