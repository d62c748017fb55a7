//! What tells one finding from another when lines move and code is reformatted.

use rustc_hash::FxHashMap;

use crate::source::{FileId, Sources, Span};
use crate::syntax::Outline;
use crate::syntax::scan::{Token, TokenKind, code_tokens};

/// Baselines store identities, so a change to how they are made needs a new version of that format.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    /// The items around it, such as `Server::search`.
    pub item: String,
    /// The start of its code, without what rustfmt adds or removes.
    pub snippet: String,
}

/// Makes identities, reading each file once.
pub struct Identities<'a> {
    sources: &'a Sources,
    outlines: FxHashMap<FileId, Outline<'a>>,
}

impl<'a> Identities<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Identities { sources, outlines: FxHashMap::default() }
    }

    pub fn of(&mut self, span: Span) -> Identity {
        let outline =
            self.outlines.entry(span.file).or_insert_with(|| Outline::new(&self.sources.file(span.file).text));
        Identity { item: outline.items_around(span.lo as usize).join("::"), snippet: snippet(self.sources.text(span)) }
    }
}

fn snippet(code: &str) -> String {
    const MAX_CHARS: usize = 160;
    let tokens: Vec<Token> = code_tokens(code).collect();
    let is_layout = |index: usize| match tokens[index].text {
        "{" | "}" | ";" => true,
        // A match arm in braces loses its comma, so only those between arguments count.
        "," => tokens.get(index + 1).is_none_or(|next| next.kind == TokenKind::Close) || code.contains("=>"),
        _ => false,
    };
    let kept = (0..tokens.len()).filter(|&index| !is_layout(index)).flat_map(|index| tokens[index].text.chars());
    kept.filter(|c| !c.is_whitespace()).take(MAX_CHARS).collect()
}
