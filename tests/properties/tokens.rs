//! A file's tokens as a flat list, from a lexer that is not the linter's own.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

/// In order. A doc comment is one token.
pub fn ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    flatten(text.parse().unwrap(), text, &mut ranges);
    ranges
}

fn flatten(stream: TokenStream, text: &str, ranges: &mut Vec<Range<usize>>) {
    for tree in stream {
        let range = tree.span().byte_range();
        match tree {
            _ if ranges.last().is_some_and(|last| range.start < last.end) => {}
            TokenTree::Group(group) if !text[range.clone()].starts_with('/') => {
                ranges.push(group.span_open().byte_range());
                flatten(group.stream(), text, ranges);
                ranges.push(group.span_close().byte_range());
            }
            _ => ranges.push(range),
        }
    }
}
