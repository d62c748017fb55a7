//! The ways into the parser. Each checks the limits first, and keeps nothing of syn's.

use std::sync::Arc;

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream, Parser};

use super::lower::{Lower, returning};
use super::skim::Skeleton;
use super::{Body, Code, Expr, ExprKind, Item, MacroCall, guard};
use crate::source::{BOM, Span};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

/// When the bodies of a file's functions are parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Now,
    OnDemand,
}

pub fn parse_file(file: &Code, bodies: Bodies) -> Result<Vec<Item>, SyntaxError> {
    let text = file.text();
    let mut start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    if text[start..].strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
        start = text.find('\n').unwrap_or(text.len());
    }
    let code = file.slice(start..text.len());
    let skimmed = |skeleton: Skeleton| {
        parse_text(&skeleton.text, Lower::skimming(&code, &skeleton), syn::File::parse, lower_file).ok()
    };
    // An error is reported from the whole text, where it may lie earlier.
    let items = (bodies == Bodies::OnDemand).then(|| Skeleton::of(code.text())).flatten().and_then(skimmed);
    items.map_or_else(|| parse_items(&code), Ok)
}

pub fn parse_items(code: &Code) -> Result<Vec<Item>, SyntaxError> {
    parse(code, syn::File::parse, lower_file)
}

fn lower_file(lower: &Lower, file: syn::File) -> Vec<Item> {
    if lower.attributes(&file.attrs).is_test_only() { Vec::new() } else { lower.items(&file.items) }
}

/// Parses what may stand in an `impl` block.
pub fn parse_members(code: &Code) -> Result<Vec<Item>, SyntaxError> {
    let members = |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
    parse(code, members, |lower, members: Vec<syn::ImplItem>| lower.impl_members(&members))
}

/// Parses the statements of a block, without its braces.
pub fn parse_block(code: &Code) -> Result<Expr, SyntaxError> {
    parse_block_into(code, &mut Vec::new())
}

fn parse_block_into(code: &Code, macro_calls: &mut Vec<Arc<MacroCall>>) -> Result<Expr, SyntaxError> {
    parse(code, syn::Block::parse_within, |lower, statements| {
        let kind = ExprKind::Block(lower.statements(&statements));
        *macro_calls = lower.macro_calls.take();
        Expr { kind, span: code.span() }
    })
}

/// Parses expressions that are separated by commas.
pub fn parse_arguments(code: &Code) -> Option<Vec<Expr>> {
    let list = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
    parse(code, list, |lower, list| list.iter().map(|expr| lower.expr(expr)).collect()).ok()
}

impl Body {
    pub fn expr(&self) -> Result<&Expr, &SyntaxError> {
        self.parsed(&mut Vec::new())
    }

    /// Does the parsing that evaluating it would need.
    pub fn prepare(&self) {
        let mut macro_calls = Vec::new();
        if self.parsed(&mut macro_calls).is_ok() {
            for call in macro_calls {
                call.as_builtin();
            }
        }
    }

    fn parsed(&self, macro_calls: &mut Vec<Arc<MacroCall>>) -> Result<&Expr, &SyntaxError> {
        let with_braces =
            |block: Expr| Expr { span: Span { lo: block.span.lo - 1, hi: block.span.hi + 1, ..block.span }, ..block };
        self.parsed.get_or_init(|| parse_block_into(&self.code, macro_calls).map(with_braces).map(returning)).as_ref()
    }
}

pub(super) fn parse<P: Parser, T>(
    code: &Code,
    parser: P,
    lower: impl FnOnce(&Lower, P::Output) -> T,
) -> Result<T, SyntaxError> {
    parse_text(code.text(), Lower::new(code), parser, lower)
}

/// `text` is that of the lowerer's code, or its skeleton, whose errors are not reported.
fn parse_text<P: Parser, T>(
    text: &str,
    lowerer: Lower,
    parser: P,
    lower: impl FnOnce(&Lower, P::Output) -> T,
) -> Result<T, SyntaxError> {
    let code = lowerer.code;
    let error_at = |offset: usize, message: String| {
        let width = text.get(offset..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        SyntaxError { message, span: code.span_of(offset..offset + width) }
    };
    guard::check(text).map_err(|(limit, offset)| error_at(offset, limit.to_string()))?;
    let outcome = match text.parse::<TokenStream>() {
        Err(error) => Err(error_at(
            error.span().byte_range().start,
            if text.contains('\r') && !text.contains('\n') {
                "its lines end in CR alone; save it with LF or CRLF"
            } else {
                "unbalanced bracket, unclosed literal or stray character"
            }
            .into(),
        )),
        Ok(tokens) => parser.parse2(tokens).map(|tree| lower(&lowerer, tree)).map_err(|error| {
            let range = error.span().byte_range();
            // syn gives no place for the end of the input.
            error_at(if range == (0..0) { text.trim_end().len() } else { range.start }, error.to_string())
        }),
    };
    // Otherwise proc-macro2 keeps a copy of all text that this thread has lexed.
    proc_macro2::extra::invalidate_current_thread_spans();
    outcome
}
