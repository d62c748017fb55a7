//! Source text that is kept unparsed until something needs it.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{FileId, Name, Span};

/// A stretch of a file or of a macro expansion, which knows where its text was written.
#[derive(Clone)]
pub struct Code {
    text: Arc<str>,
    origin: Origin,
    range: Range<usize>,
}

#[derive(Clone)]
enum Origin {
    File(FileId),
    Expansion(Arc<Expansion>),
}

struct Expansion {
    /// For each token, its offset in the expanded text and where it was written.
    tokens: Vec<(usize, Span)>,
    /// The outermost call, then the definition of each macro on the way here.
    regions: Vec<Span>,
    depth: usize,
}

impl Code {
    pub fn file(id: FileId, text: Arc<str>) -> Self {
        Code { range: 0..text.len(), text, origin: Origin::File(id) }
    }

    /// The text that a macro defined at `definition` made from `self`, its arguments.
    pub(super) fn expansion(&self, definition: Span, text: String, tokens: Vec<(usize, Span)>) -> Self {
        let mut regions = match &self.origin {
            Origin::File(_) => vec![self.span()],
            Origin::Expansion(outer) => outer.regions.clone(),
        };
        if !regions.contains(&definition) {
            regions.push(definition);
        }
        let origin = Origin::Expansion(Arc::new(Expansion { tokens, regions, depth: self.depth() + 1 }));
        Code { range: 0..text.len(), text: text.into(), origin }
    }

    pub fn text(&self) -> &str {
        &self.text[self.range.clone()]
    }

    /// How many macro expansions lie between this text and a file.
    pub fn depth(&self) -> usize {
        match &self.origin {
            Origin::File(_) => 0,
            Origin::Expansion(expansion) => expansion.depth,
        }
    }

    /// The arguments, in a file, of the macro call that this text came from or is a part of.
    pub fn outermost_call(&self) -> Span {
        match &self.origin {
            Origin::File(_) => self.span(),
            Origin::Expansion(expansion) => expansion.regions[0],
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Code {
        Code { range: self.range.start + range.start..self.range.start + range.end, ..self.clone() }
    }

    pub fn span(&self) -> Span {
        self.span_of(0..self.range.len())
    }

    /// Where `range` of [`Self::text`] was written.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let (start, end) = (self.range.start + range.start, self.range.start + range.end);
        match &self.origin {
            Origin::File(id) => Span::new(*id, start..end),
            Origin::Expansion(expansion) => {
                let token_at = |offset| {
                    let after = expansion.tokens.partition_point(|&(at, _)| at <= offset);
                    expansion.tokens.get(after.saturating_sub(1)).map_or(expansion.regions[0], |&(_, span)| span)
                };
                self.join(token_at(start), token_at(end.saturating_sub(1).max(start)))
            }
        }
    }

    /// From `first` to `last`, or just `first` if a macro brought them together from different places.
    pub(super) fn join(&self, first: Span, last: Span) -> Span {
        let together = match &self.origin {
            Origin::File(_) => true,
            Origin::Expansion(expansion) => {
                expansion.regions.iter().any(|region| region.contains(first) && region.contains(last))
            }
        };
        if together && first.hi <= last.hi { Span { hi: last.hi, ..first } } else { first }
    }

    /// Whether `word` stands here with no identifier character next to it.
    pub fn mentions(&self, word: &str) -> bool {
        Self::has_word(self.text(), word)
    }

    pub fn has_word(text: &str, word: &str) -> bool {
        whole_words(text, word).next().is_some()
    }

    pub fn count_mentions(&self, word: &str) -> usize {
        whole_words(self.text(), word).count()
    }

    /// `sorted_words` are identifiers.
    pub fn mentions_any(&self, sorted_words: &[Name]) -> bool {
        const FEW: usize = 24;
        if sorted_words.len() <= FEW {
            return sorted_words.iter().any(|word| self.mentions(word));
        }
        identifiers(self.text()).any(|word| sorted_words.binary_search_by(|known| known.as_str().cmp(word)).is_ok())
    }
}

/// The runs of identifier characters in `text`.
pub fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The offsets at which `part` stands. Made for many short texts, of which few have it.
pub fn occurrences<'t>(text: &'t str, part: &'t str) -> impl Iterator<Item = usize> + 't {
    // Unlike the searches that give offsets, `contains` needs no setting up.
    let mut rest = if text.contains(part) { text } else { "" };
    std::iter::from_fn(move || {
        let at = text.len() - rest.len() + memchr::memmem::find(rest.as_bytes(), part.as_bytes())?;
        rest = text.get(at + part.len().max(1)..)?;
        Some(at)
    })
}

/// The offsets at which `word` stands with no identifier character next to it.
fn whole_words<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let bytes = text.as_bytes();
    let continues = move |at: usize| bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    occurrences(text, word).filter(move |&at| !continues(at.wrapping_sub(1)) && !continues(at + word.len()))
}
