//! Finds the suppressions in a file, and the code that each covers.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::source::{FileId, SourceFile, Span, nearest};
use crate::syntax::Outline;
use crate::syntax::scan::{Token, TokenKind, tokens};

const MARKER: &str = "mcp-lint:";
const TOOL_NAME: &str = "mcp_lint";

/// One name in a comment or an attribute.
pub(super) struct Written {
    pub name: String,
    pub span: Span,
    pub bytes: Range<usize>,
    /// The files of the modules below, without `.rs`.
    pub modules: Option<PathBuf>,
}

/// A comment that is addressed to us and cannot be understood.
pub(super) struct Malformed {
    pub message: String,
    pub span: Span,
}

pub(super) fn read(id: FileId, file: &SourceFile) -> Vec<Result<Written, Malformed>> {
    if !file.text.contains(MARKER) && !file.text.contains(TOOL_NAME) {
        return Vec::new();
    }
    let reader = Reader { id, file, outline: Outline::new(&file.text) };
    let comments = tokens(&file.text).filter(|token| token.kind == TokenKind::Comment);
    let mut found: Vec<_> = comments.flat_map(|comment| reader.comment(comment)).collect();
    found.extend((0..reader.outline.tokens.len()).filter_map(|index| reader.attribute(index)).map(Ok));
    found
}

struct Reader<'a> {
    id: FileId,
    file: &'a SourceFile,
    outline: Outline<'a>,
}

impl Reader<'_> {
    fn comment(&self, comment: Token) -> Vec<Result<Written, Malformed>> {
        let Some(directive) = comment.text[2..].trim_start().strip_prefix(MARKER).map(str::trim_start) else {
            return Vec::new();
        };
        let span = Span::new(self.id, comment.start..comment.start + comment.text.trim_end().len());
        let verb = directive.split(['(', ' ', '[']).next().unwrap_or_default().trim_end();
        let list =
            directive[verb.len()..].trim_start().strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.0));
        let (bytes, list) = match (verb, list.filter(|list| list.contains(char::is_alphabetic))) {
            ("allow", Some(list)) => (self.covered_by_comment(comment), list),
            ("allow-file", Some(list)) => (0..self.file.text.len(), list),
            _ => {
                let hint = if verb.starts_with("allow") && !verb.contains('_') {
                    String::new()
                } else {
                    nearest(verb, ["allow", "allow-file"])
                };
                let message =
                    format!("this suppression has no effect: write `allow(LINT)` or `allow-file(LINT)`{hint}");
                return vec![Err(Malformed { message, span })];
            }
        };
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        names.map(|name| Ok(Written { name: name.to_owned(), span, bytes: bytes.clone(), modules: None })).collect()
    }

    /// rustfmt may wrap the statement before a comment, and moves a comment that follows `{` into the block.
    /// So both places cover the same code.
    fn covered_by_comment(&self, comment: Token) -> Range<usize> {
        let outline = &self.outline;
        let next = outline.index_at(comment.start);
        let below = match outline.tokens.get(next) {
            Some(token) if token.kind != TokenKind::Close => {
                outline.bytes(next..outline.statement(next).end.max(next + 1))
            }
            _ => comment.range(),
        };
        let Some(previous) = next.checked_sub(1) else { return below };
        let line = self.file.line_range(self.file.line_number(outline.tokens[previous].end() - 1));
        let before = outline.bytes(outline.statement(previous).start.min(previous)..next);
        let (start, is_trailing) = (before.start.min(line.start), comment.start < line.end);
        match outline.tokens[previous] {
            Token { kind: TokenKind::Open, text, .. } if is_trailing || text == "{" => start..below.end,
            _ if is_trailing => start..comment.start,
            _ => below,
        }
    }

    /// Reads `mcp_lint::name` in the `allow(..)` of a `cfg_attr`.
    fn attribute(&self, index: usize) -> Option<Written> {
        let outline = &self.outline;
        if (outline.text_at(index), outline.text_at(index + 1)) != (TOOL_NAME, "::") {
            return None;
        }
        let list = outline
            .parent(index)
            .filter(|&list| list > 0 && matches!(outline.text_at(list - 1), "allow" | "expect"))?;
        let bracket =
            std::iter::successors(Some(list), |&inner| outline.parent(inner)).find(|&at| outline.text_at(at) == "[")?;
        let (bytes, modules) = match (outline.text_at(bracket.checked_sub(1)?), outline.parent(bracket)) {
            ("!", Some(block)) => (outline.bytes(outline.tree(block)), None),
            ("!", None) => (0..self.file.text.len(), Some(folder_of_modules(&self.file.path))),
            ("#", _) => {
                let statement = outline.statement(bracket);
                let module = outline.item_keyword(statement.clone()).filter(|(_, word)| *word == "mod");
                (
                    outline.bytes(statement),
                    module.map(|(at, _)| folder_of_modules(&self.file.path).join(outline.text_at(at + 1))),
                )
            }
            _ => return None,
        };
        let name = outline.tokens.get(index + 2)?;
        Some(Written {
            name: name.text.to_owned(),
            span: Span::new(self.id, outline.bytes(index..index + 3)),
            bytes,
            modules,
        })
    }
}

fn folder_of_modules(file: &Path) -> PathBuf {
    let owns_its_folder = ["lib.rs", "main.rs", "mod.rs"].iter().any(|name| file.ends_with(name));
    if owns_its_folder { file.with_file_name("") } else { file.with_extension("") }
}
