//! Writes out a rule's body with its variables filled in.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Unexpanded;
use super::matcher::{Binding, Bindings};
use super::template::{Part, variables};
use crate::source::{Name, Span};
use crate::syntax::Code;
use crate::syntax::scan::Token;

pub const MAX_EXPANSION_BYTES: usize = 4 << 20;

pub(super) fn write(
    definition: &Code,
    arguments: &Code,
    tokens: &[Token],
    body: &[Part],
    bindings: &Bindings,
    own_crate: &str,
) -> Result<Code, Unexpanded> {
    let mut writer = Writer { definition, arguments, tokens, own_crate, text: String::new(), origins: Vec::new() };
    writer.parts(body, &bindings.iter().map(|(name, binding)| (*name, binding)).collect())?;
    Ok(arguments.expansion(definition.span(), writer.text, writer.origins))
}

struct Writer<'a> {
    definition: &'a Code,
    arguments: &'a Code,
    tokens: &'a [Token<'a>],
    own_crate: &'a str,
    text: String,
    origins: Vec<(usize, Span)>,
}

impl Writer<'_> {
    fn parts(&mut self, parts: &[Part], bindings: &FxHashMap<Name, &Binding>) -> Result<(), Unexpanded> {
        for part in parts {
            match part {
                Part::Token(text, place) => self.own_token(text, place),
                Part::Variable { name, place, suffix } => {
                    match bindings.get(name) {
                        Some(Binding::Fragment { tokens, is_expression }) => {
                            self.fragment(tokens.clone(), *is_expression)
                        }
                        Some(Binding::Repeated(_)) => return Err(Unexpanded::NoRuleFits),
                        None if *name == "crate" => self.own_token(self.own_crate, place),
                        // A variable of a macro that this one defines.
                        None => self.own_token(&format!("${name}"), place),
                    }
                    if let Some((word, place)) = suffix {
                        self.own_token(&format!(": {word}"), place);
                    }
                }
                Part::Repetition { parts, separator, .. } => {
                    let repeated = |name| match bindings.get(&name) {
                        Some(Binding::Repeated(each)) => Some((name, each)),
                        _ => None,
                    };
                    let lists: Vec<_> = variables(parts).into_iter().filter_map(repeated).collect();
                    for round in 0..lists.iter().map(|(_, each)| each.len()).min().ok_or(Unexpanded::NoRuleFits)? {
                        if let Some((text, place)) = separator.as_ref().filter(|_| round > 0) {
                            self.own_token(text, place);
                        }
                        let mut inner = bindings.clone();
                        inner.extend(lists.iter().map(|(name, each)| (*name, &each[round])));
                        self.parts(parts, &inner)?;
                    }
                }
            }
            if self.text.len() > MAX_EXPANSION_BYTES {
                return Err(Unexpanded::TooLong);
            }
        }
        Ok(())
    }

    fn own_token(&mut self, text: &str, place: &Range<usize>) {
        self.push(self.definition, text, place.clone());
    }

    /// An expression is put in parentheses, so that it keeps its precedence.
    fn fragment(&mut self, tokens: Range<usize>, is_expression: bool) {
        let tokens = &self.tokens[tokens];
        let ends = tokens.first().zip(tokens.last()).filter(|_| is_expression && tokens.len() > 1);
        if let Some((first, _)) = ends {
            self.push(self.arguments, "(", first.range());
        }
        for token in tokens {
            self.push(self.arguments, token.text, token.range());
        }
        if let Some((_, last)) = ends {
            self.push(self.arguments, ")", last.range());
        }
    }

    fn push(&mut self, source: &Code, text: &str, place: Range<usize>) {
        // The halves of an operator such as `+=` or `<<` must stay together.
        let is_operator_byte = |byte: &u8| b"+-*/%^&|<>=".contains(byte);
        let before = place.start.checked_sub(1).and_then(|at| source.text().as_bytes().get(at));
        let is_joined = before.is_some_and(is_operator_byte) && before == self.text.as_bytes().last();
        if !is_joined {
            self.text.push(' ');
        }
        self.origins.push((self.text.len(), source.span_of(place)));
        self.text.push_str(text);
    }
}
