//! Removes an import that a rewrite leaves unused.

use std::ops::Range;

use super::layout::{INDENT, MAX_WIDTH, Page};
use crate::finding::Edit;
use crate::source::Span;
use crate::syntax::scan::{self, Token, TokenKind, code_tokens, tree_ends};

/// `None` if the file uses `name` elsewhere than in `removed`, or does not import it.
pub fn remove_unused(page: &Page, name: &str, removed: Span) -> Option<Edit> {
    let top = page.line_start(0);
    let tokens: Vec<Token> = code_tokens(&page.text[top..]).map(|it| Token { start: top + it.start, ..it }).collect();
    let mut mentions =
        (0..tokens.len()).filter(|&at| tokens[at].text == name && !removed.range().contains(&tokens[at].start));
    let at = mentions.next().filter(|_| mentions.next().is_none())?;
    let start = tokens[..at]
        .iter()
        .rposition(|token| matches!(token.text, "use" | ";"))
        .filter(|&start| tokens[start].text == "use")?;
    let end = at + tokens[at..].iter().position(|token| token.text == ";")?;
    let is_exported = start.checked_sub(1).is_some_and(|before| matches!(tokens[before].text, "pub" | ")"));
    let statement = &tokens[start..=end];
    let range = statement[0].start..tokens[end].end();
    let Some(open) = statement.iter().position(|token| token.text == "{") else {
        let has_attribute = start.checked_sub(1).is_some_and(|before| tokens[before].text == "]");
        return (!is_exported && !has_attribute).then(|| page.remove(Span::new(removed.file, range)));
    };
    let has_comment = scan::tokens(&page.text[range.clone()]).any(|token| token.kind == TokenKind::Comment);
    let items = items(&statement[open + 1..statement.len() - 2]);
    let is_listed = items.iter().any(|item| page.text[item.clone()] == *name);
    match (is_exported, is_listed && !has_comment) {
        (true, _) => None,
        (_, true) => {
            let kept: Vec<&str> = items.into_iter().map(|item| &page.text[item]).filter(|item| *item != name).collect();
            let head = &page.text[range.start..statement[open].start];
            Some(page.edit(range.clone(), relisted(page, page.indent_at(range.start), head, &kept)))
        }
        (_, false) => {
            let path_start = tokens[..at].iter().rposition(|token| matches!(token.text, "{" | ","))? + 1;
            let last = if tokens[at + 1].text == "," { at + 1 } else { at };
            Some(page.remove(Span::new(removed.file, tokens[path_start].start..tokens[last].end())))
        }
    }
}

fn items(list: &[Token]) -> Vec<Range<usize>> {
    let ends = tree_ends(list);
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    while start < list.len() {
        if list.get(at).is_some_and(|token| token.text != ",") {
            at = ends[at];
            continue;
        }
        items.extend((at > start).then(|| list[start].start..list[at - 1].end()));
        at += 1;
        start = at;
    }
    items
}

/// The statement as rustfmt lays it out: on one line if it fits, else filled, with each path on a line of its own.
fn relisted(page: &Page, indent: &str, head: &str, items: &[&str]) -> String {
    let one_line = match items {
        [] => String::new(),
        [only] if *only != "self" => format!("{head}{only};"),
        _ => format!("{head}{{{}}};", items.join(", ")),
    };
    let is_nested = items.len() > 1 && items.iter().any(|item| item.contains('{'));
    if !is_nested && indent.len() + one_line.len() <= MAX_WIDTH {
        return one_line;
    }
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        let fits = |line: &&mut String| {
            let is_plain = !is_nested || (!line.contains("::") && !item.contains("::"));
            is_plain && indent.len() + INDENT.len() + line.len() + item.len() + 2 < MAX_WIDTH
        };
        match lines.last_mut().filter(fits) {
            Some(line) => line.extend([" ", item, ","]),
            None => lines.push(format!("{item},")),
        }
    }
    let (end, step) = (page.line_end(), page.step());
    let body: String = lines.iter().flat_map(|line| [end, indent, step, line]).collect();
    format!("{head}{{{body}{end}{indent}}};")
}
