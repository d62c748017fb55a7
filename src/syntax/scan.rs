//! A lenient tokenizer that keeps comments. It never fails and never recurses.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Lifetime,
    Literal,
    Open,
    Close,
    Punct,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

/// The tokens of `text`, comments included.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        at += bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let (kind, length) = classify(&text[at..]);
        let token = Token { kind, text: &text[at..at + length], start: at };
        at += length;
        Some(token)
    })
}

/// The tokens of `text` that the compiler sees.
pub fn code_tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    tokens(text).filter(|token| token.kind != TokenKind::Comment)
}

/// For each token, the index just past it; for an opening bracket, just past the one that closes it.
pub fn tree_ends(tokens: &[Token]) -> Vec<usize> {
    let mut ends: Vec<usize> = (1..=tokens.len()).collect();
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open => open.push(index),
            TokenKind::Close => open.pop().into_iter().for_each(|opener| ends[opener] = index + 1),
            _ => {}
        }
    }
    ends
}

/// The kind and the length of the token with which `rest` starts.
pub(super) fn classify(rest: &str) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    match bytes {
        [b'/', b'/', ..] => (TokenKind::Comment, memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())),
        [b'/', b'*', ..] => (TokenKind::Comment, block_comment_length(bytes)),
        [b'"', ..] => (TokenKind::Literal, quoted_length(bytes)),
        [b'\'', ..] => character_or_lifetime(rest),
        [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
        [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
        [b'0'..=b'9', ..] => (TokenKind::Literal, number_length(bytes)),
        [first, ..] if is_word_byte(*first) => word_or_prefixed_literal(rest),
        [b'.', b'.', b'=' | b'.', ..] => (TokenKind::Punct, 3),
        [b':', b':', ..] | [b'.', b'.', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] | [b'=' | b'-', b'>', ..] => {
            (TokenKind::Punct, 2)
        }
        [b'=' | b'!', b'=', ..] => (TokenKind::Punct, 2),
        _ => (TokenKind::Punct, 1),
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word_length(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(bytes.len())
}

fn number_length(bytes: &[u8]) -> usize {
    let whole = word_length(bytes);
    match bytes[whole..] {
        [b'.', b'0'..=b'9', ..] => whole + 1 + word_length(&bytes[whole + 1..]),
        _ => whole,
    }
}

fn word_or_prefixed_literal(rest: &str) -> (TokenKind, usize) {
    let length = word_length(rest.as_bytes());
    let after = &rest.as_bytes()[length..];
    match (&rest[..length], after.first()) {
        ("b" | "c", Some(b'"')) | ("b", Some(b'\'')) => (TokenKind::Literal, length + quoted_length(after)),
        ("r" | "br" | "cr", Some(b'"' | b'#')) => {
            let hashes = after.iter().take_while(|&&byte| byte == b'#').count();
            if after.get(hashes) != Some(&b'"') {
                return (TokenKind::Word, length + 1 + word_length(&after[1..]));
            }
            let closer = format!("\"{}", "#".repeat(hashes));
            let end = memchr::memmem::find(&after[hashes + 1..], closer.as_bytes());
            (TokenKind::Literal, end.map_or(rest.len(), |end| length + hashes + 1 + end + closer.len()))
        }
        _ => (TokenKind::Word, length),
    }
}

/// The length of a literal that ends with the quote it starts with.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(bytes[0], b'\\', rest)) {
        if bytes[at + found] != b'\\' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

fn character_or_lifetime(rest: &str) -> (TokenKind, usize) {
    let mut chars = rest.chars().skip(1);
    match (chars.next(), chars.next()) {
        (Some('\\'), _) | (Some(_), Some('\'')) => (TokenKind::Literal, quoted_length(rest.as_bytes())),
        _ => (TokenKind::Lifetime, 1 + word_length(&rest.as_bytes()[1..])),
    }
}

fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (0usize, 0);
    while at < bytes.len() {
        match bytes[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    bytes.len()
}
