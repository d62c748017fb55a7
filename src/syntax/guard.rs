//! Refuses text on which syn would overflow the stack or take quadratic time, in one pass without recursion.
//!
//! A *run* is a stretch of one bracket's tokens between two points at which the parser must be back at that
//! bracket's own level. Its score is its punctuation, keywords and brackets, plus its deepest bracket's score.

use super::scan::{Token, TokenKind, code_tokens};

const MAX_TOKENS: usize = 2_000_000;
const MAX_BRACKET_DEPTH: usize = 256;
const MAX_SCORE: usize = 4096;
const MAX_WORK: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("it has more than the limit of {MAX_TOKENS} tokens")]
    Tokens,
    #[error("its brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}")]
    Brackets,
    #[error("an expression, type or pattern is past the nesting limit of {MAX_SCORE}")]
    Nesting,
    #[error("its expressions or numbers are so long that parsing is past the work limit of {MAX_WORK} steps")]
    Work,
}

/// On refusal, gives the limit and the offset at which it was passed.
pub fn check(text: &str) -> Result<(), (Limit, usize)> {
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level::default();
    let mut work = 0usize;
    for (count, token) in code_tokens(text).enumerate() {
        // syn copies the rest of a run once per level for syntax that it keeps verbatim.
        work += level.run * (1 + token.text.len() / 256);
        if token.text.starts_with(|c: char| c.is_ascii_digit()) {
            // syn converts integers in quadratic time.
            work += token.text.len().saturating_mul(token.text.len()) / 64;
        }
        match token.kind {
            TokenKind::Open => {
                level.open(token);
                outer.push(std::mem::take(&mut level));
            }
            TokenKind::Close => {
                level.cut();
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.deepest = level.deepest.max(inner.best + 1);
            }
            _ => level.take(token),
        }
        let passed = [
            (count >= MAX_TOKENS, Limit::Tokens),
            (outer.len() > MAX_BRACKET_DEPTH, Limit::Brackets),
            (level.run + level.deepest > MAX_SCORE, Limit::Nesting),
            (work > MAX_WORK, Limit::Work),
        ];
        if let Some((_, limit)) = passed.into_iter().find(|(passed, _)| *passed) {
            return Err((limit, token.start));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Level {
    run: usize,
    deepest: usize,
    best: usize,
    open_angles: usize,
    in_closure_parameters: bool,
    previous: Previous,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Other,
    Operand,
    Literal,
    Brace,
    Hash,
    Shift,
}

impl Level {
    fn cut(&mut self) {
        *self = Level { best: self.best.max(self.run + self.deepest), ..Level::default() };
    }

    fn open(&mut self, bracket: Token) {
        // Attributes are a flat list, so they add nothing to the run.
        if !(bracket.text == "[" && self.previous == Previous::Hash) {
            self.run += 1;
        }
        self.previous = if bracket.text == "{" { Previous::Brace } else { Previous::Other };
    }

    fn take(&mut self, token: Token) {
        let previous = std::mem::take(&mut self.previous);
        match (token.kind, token.text) {
            (TokenKind::Literal, _) => self.previous = Previous::Literal,
            (TokenKind::Word, word) => {
                // A word after `}` starts a new item, statement or arm, unless it can continue an expression.
                if previous == Previous::Brace && !matches!(word, "else" | "as" | "in") {
                    self.cut();
                }
                if is_nesting_keyword(word) { self.run += 1 } else { self.previous = Previous::Operand }
            }
            (_, ";" | "=>") => self.cut(),
            (_, ",") if self.open_angles == 0 && !self.in_closure_parameters => self.cut(),
            (_, ",") => {}
            (_, "#") => {
                if previous == Previous::Brace {
                    self.cut();
                }
                self.previous = Previous::Hash;
            }
            (_, "!") if previous == Previous::Hash => self.previous = Previous::Hash,
            (kind, text) => {
                self.run += if kind == TokenKind::Punct { text.len() } else { 1 };
                match text {
                    "<" if previous == Previous::Literal => self.previous = Previous::Shift,
                    "<" if previous != Previous::Shift => self.open_angles += 1,
                    ">" => self.open_angles = self.open_angles.saturating_sub(1),
                    "|" => self.in_closure_parameters = !matches!(previous, Previous::Operand | Previous::Literal),
                    _ => {}
                }
            }
        }
    }
}

fn is_nesting_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "async"
            | "await"
            | "become"
            | "box"
            | "break"
            | "const"
            | "continue"
            | "do"
            | "dyn"
            | "else"
            | "extern"
            | "fn"
            | "for"
            | "gen"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "loop"
            | "match"
            | "move"
            | "mut"
            | "ref"
            | "return"
            | "static"
            | "try"
            | "unsafe"
            | "use"
            | "where"
            | "while"
            | "yield"
    )
}
