//! The ways into the parser. Each checks the limits first, and keeps nothing of syn's.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream, Parser};

use super::lower::{Lower, returning};
use super::{Body, Code, Expr, ExprKind, Item, guard};
use crate::source::{BOM, Span};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

pub fn parse_file(file: &Code) -> Result<Vec<Item>, SyntaxError> {
    let text = file.text();
    let mut start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    if text[start..].strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
        start = text.find('\n').unwrap_or(text.len());
    }
    parse_items(&file.slice(start..text.len()))
}

pub fn parse_items(code: &Code) -> Result<Vec<Item>, SyntaxError> {
    parse(code, syn::File::parse, |lower, file| match lower.attributes(&file.attrs).is_test_only() {
        true => Vec::new(),
        false => lower.items(&file.items),
    })
}

/// Parses what may stand in an `impl` block.
pub fn parse_members(code: &Code) -> Result<Vec<Item>, SyntaxError> {
    let members = |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
    parse(code, members, |lower, members: Vec<syn::ImplItem>| lower.impl_members(&members))
}

/// Parses the statements of a block, without its braces.
pub fn parse_block(code: &Code) -> Result<Expr, SyntaxError> {
    parse(code, syn::Block::parse_within, |lower, statements| Expr {
        kind: ExprKind::Block(lower.statements(&statements)),
        span: code.span(),
    })
}

/// Parses expressions that are separated by commas.
pub fn parse_arguments(code: &Code) -> Option<Vec<Expr>> {
    let list = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    parse(code, list, |lower, list| list.iter().map(|expr| lower.expr(expr)).collect()).ok()
}

impl Body {
    pub fn expr(&self) -> Result<&Expr, &SyntaxError> {
        self.parsed.get_or_init(|| parse_block(&self.code).map(returning)).as_ref()
    }
}

pub(super) fn parse<P: Parser, T>(
    code: &Code,
    parser: P,
    lower: impl FnOnce(&Lower, P::Output) -> T,
) -> Result<T, SyntaxError> {
    let text = code.text();
    let error_at = |offset: usize, message: String| {
        let width = text.get(offset..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        SyntaxError { message, span: code.span_of(offset..offset + width) }
    };
    guard::check(text).map_err(|(limit, offset)| error_at(offset, limit.to_string()))?;
    let outcome = match text.parse::<TokenStream>() {
        Err(error) => Err(error_at(
            error.span().byte_range().start,
            "unbalanced bracket, unclosed literal or stray character".into(),
        )),
        Ok(tokens) => parser.parse2(tokens).map(|tree| lower(&Lower::new(code), tree)).map_err(|error| {
            let range = error.span().byte_range();
            // syn gives no place for the end of the input.
            error_at(if range == (0..0) { text.trim_end().len() } else { range.start }, error.to_string())
        }),
    };
    // Otherwise proc-macro2 keeps a copy of all text that this thread has lexed.
    proc_macro2::extra::invalidate_current_thread_spans();
    outcome
}
