//! The items and statements of a file, told from its tokens alone, so that it holds inside macros too.

use std::ops::Range;

use super::scan::{Token, TokenKind, code_tokens, tree_ends};

const ITEM_WORDS: &[&str] = &["fn", "impl", "mod", "trait", "struct", "enum", "union", "macro_rules"];
const BLOCK_WORDS: &[&str] = &["if", "match", "for", "while", "loop", "unsafe", "{"];

pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    ends: Vec<usize>,
    /// For each token, the bracket that holds it.
    parents: Vec<Option<usize>>,
    /// For each token, the tokens of the innermost statement, item, arm, field or argument that holds it.
    statements: Vec<Range<usize>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens: Vec<Token> = code_tokens(text).collect();
        let (ends, count) = (tree_ends(&tokens), tokens.len());
        let mut outline = Outline { tokens, ends, parents: vec![None; count], statements: vec![0..0; count] };
        let mut groups = vec![(None, 0..count)];
        while let Some((parent, Range { start: mut at, end })) = groups.pop() {
            while at < end {
                let statement = at..outline.statement_end(at, end);
                while at < statement.end {
                    let next = outline.ends[at];
                    for index in [at, next - 1] {
                        (outline.parents[index], outline.statements[index]) = (parent, statement.clone());
                    }
                    groups.extend((next > at + 1).then(|| (Some(at), at + 1..next - 1)));
                    at = next;
                }
            }
        }
        outline
    }

    /// The first token that ends after `offset`.
    pub fn index_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end() <= offset)
    }

    pub fn text_at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn statement(&self, index: usize) -> Range<usize> {
        self.statements[index].clone()
    }

    /// The tokens of a bracket with all that it holds.
    pub fn tree(&self, index: usize) -> Range<usize> {
        index..self.ends[index]
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    /// The names of the items around `offset`, outermost first. An impl is named by its type.
    pub fn items_around(&self, offset: usize) -> Vec<&'a str> {
        let first = Some(self.index_at(offset)).filter(|&index| index < self.tokens.len());
        let around = std::iter::successors(first, |&index| self.parent(index));
        let mut names: Vec<&str> = around.filter_map(|index| self.item_name(self.statement(index))).collect();
        names.reverse();
        names
    }

    /// The keyword of the item that these tokens are, with its index.
    pub fn item_keyword(&self, statement: Range<usize>) -> Option<(usize, &'a str)> {
        let mut at = statement.start;
        while at < statement.end {
            match (self.text_at(at), self.text_at(at + 1)) {
                ("const", "fn" | "async" | "unsafe" | "extern") => {}
                (word, _) if ITEM_WORDS.contains(&word) || matches!(word, "const" | "static") => {
                    return Some((at, word));
                }
                ("pub", "(") | ("#", "[") => at += 1,
                ("pub" | "async" | "unsafe" | "extern" | "default", _) => {}
                _ => return None,
            }
            at = self.ends[at];
        }
        None
    }

    fn item_name(&self, statement: Range<usize>) -> Option<&'a str> {
        let (at, keyword) = self.item_keyword(statement.clone())?;
        let mut header =
            self.tokens[at + 1..statement.end].iter().take_while(|token| !matches!(token.text, "{" | "where"));
        if keyword != "impl" {
            return header.find(|token| token.kind == TokenKind::Word && token.text != "mut").map(|token| token.text);
        }
        let mut angles = 0;
        let is_outside_generics = |token: &&Token| {
            angles += i32::from(token.text == "<") - i32::from(token.text == ">");
            angles == 0 && token.kind == TokenKind::Word
        };
        header.filter(is_outside_generics).last().map(|token| token.text)
    }

    fn statement_end(&self, start: usize, limit: usize) -> usize {
        let mut head = start;
        if (self.text_at(head), self.text_at(head + 1)) == ("#", "!") && head + 2 < limit {
            return self.ends[head + 2];
        }
        while (self.text_at(head), self.text_at(head + 1)) == ("#", "[") && head + 1 < limit {
            head = self.ends[head + 1];
        }
        let keyword = self.item_keyword(head..limit).map(|(_, word)| word);
        let is_declaration = keyword.is_some() || matches!(self.text_at(head), "let" | "type" | "use");
        let is_macro_block = self.text_at(head + 1) == "!" && self.text_at(head + 2) == "{";
        let mut ends_with_block = keyword
            .map_or(is_macro_block || BLOCK_WORDS.contains(&self.text_at(head)), |word| ITEM_WORDS.contains(&word));
        let (mut at, mut angles, mut in_closure_head) = (head, 0, false);
        while at < limit {
            let (text, before) = (self.text_at(at), if at > head { self.text_at(at - 1) } else { "=" });
            at = self.ends[at];
            match (text, self.text_at(at)) {
                (";", _) => break,
                (",", _) if !is_declaration && angles == 0 && !in_closure_head => break,
                ("=>", next) => ends_with_block = BLOCK_WORDS.contains(&next),
                ("{", "else" | "." | "?" | "," | ";" | "=" | "=>") => {}
                ("{", _) if ends_with_block => break,
                ("<", _) if before == "::" || angles > 0 => angles += 1,
                (">", _) if angles > 0 => angles -= 1,
                ("|", _) => in_closure_head = !in_closure_head && matches!(before, "=" | "move" | "=>" | ":"),
                _ => {}
            }
        }
        at.clamp(start + 1, limit)
    }
}
