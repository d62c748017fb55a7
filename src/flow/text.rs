//! Reads a message or content as the texts that a client may see.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Part, Wording, wire};
use crate::program::Program;
use crate::value::{Alt, Origin, Piece, Role, Shape, Tag, Value};

const MAX_WORDINGS: usize = 64;
const MAX_PARTS: usize = 32;
/// The keys under which an object holds its text.
const TEXT_KEYS: &[&str] = &["text", "message", "error"];
/// Keys that say nothing about what went wrong.
const FRAMING_KEYS: &[&str] = &["type", "success", "ok", "status", "isError", "annotations", "_meta"];

pub(super) fn wordings(program: &Program, value: &Value) -> Vec<Wording> {
    Reader { program, known: FxHashMap::default() }.read(value)
}

struct Reader<'p> {
    program: &'p Program,
    known: FxHashMap<u64, Vec<Wording>>,
}

impl Reader<'_> {
    fn read(&mut self, value: &Value) -> Vec<Wording> {
        let all: IndexSet<Wording, FxBuildHasher> = value.iter().flat_map(|alt| self.read_alt(alt)).collect();
        all.into_iter().take(MAX_WORDINGS).collect()
    }

    fn read_alt(&mut self, alt: &Alt) -> Vec<Wording> {
        if let Some(known) = self.known.get(&alt.identity) {
            return known.clone();
        }
        let mut found = match &alt.shape {
            Shape::Text(pieces) => joined(pieces.iter().map(|piece| match piece {
                Piece::Literal(text, span) => single(Part::Literal(*text, *span)),
                Piece::Shown(value, _) | Piece::Serialized(value) => self.read(value),
                Piece::Debug(value, _) => single(Part::Value(value.origin())),
            })),
            Shape::List(list) if !list.items.is_empty() => {
                let more = (!list.is_exact).then(|| single(Part::Value(Origin::Own)));
                joined(list.items.iter().map(|item| self.read(item)).chain(more))
            }
            Shape::Record(_) => self.read_record(alt),
            _ => single(Part::Value(alt.origin)),
        };
        found.iter_mut().for_each(|wording| wording.is_fallback |= alt.history.role == Role::Fallback);
        self.known.insert(alt.identity, found.clone());
        found
    }

    fn read_record(&mut self, alt: &Alt) -> Vec<Wording> {
        let entries = wire::entries(self.program, alt);
        let is_text = |key: &str| TEXT_KEYS.contains(&key);
        if !entries.iter().any(|(key, _)| is_text(key)) {
            return match alt.record().map(|record| (record.tag, &record.fields[..])) {
                Some((Tag::Some | Tag::Extern(_) | Tag::Variant(..), [(name, only)]))
                    if *name == "0" && !alt.history.role.eq(&Role::Error) =>
                {
                    self.read(only)
                }
                _ => single(Part::Value(alt.origin)),
            };
        }
        let telling = entries
            .iter()
            .filter(|(key, value)| !FRAMING_KEYS.contains(&key.as_str()) && !wire::present(value).is_empty());
        joined(telling.map(|(key, value)| {
            if is_text(key) { self.read(&wire::present(value)) } else { single(Part::Value(value.origin())) }
        }))
    }
}

fn single(part: Part) -> Vec<Wording> {
    vec![Wording { parts: vec![part], is_fallback: false }]
}

/// Each way of writing one choice after another.
fn joined(choices: impl Iterator<Item = Vec<Wording>>) -> Vec<Wording> {
    choices.fold(vec![Wording::default()], |starts, ends| {
        // We do not know which of two choices go together.
        let is_open = ends.is_empty() || (starts.len() > 1 && ends.len() > 1);
        let ends = if is_open { single(Part::Value(Origin::Own)) } else { ends };
        let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
        let join = |(start, end): (&Wording, &Wording)| {
            let mut parts = [&start.parts[..], &end.parts[..]].concat();
            if parts.len() > MAX_PARTS {
                parts.splice(MAX_PARTS - 1.., [Part::Value(Origin::Own)]);
            }
            Wording { parts, is_fallback: start.is_fallback || end.is_fallback }
        };
        pairs.take(MAX_WORDINGS).map(join).collect()
    })
}

/// The start of a text, with `…` for each value.
pub(super) fn opening(text: &Alt) -> String {
    const ENOUGH: usize = 80;
    let Shape::Text(pieces) = &text.shape else { return "…".to_owned() };
    let mut start = String::new();
    for piece in pieces.iter() {
        match piece {
            _ if start.len() >= ENOUGH => break,
            Piece::Literal(literal, _) => start.push_str(literal),
            Piece::Shown(value, _) if let Some(only) = value.only() => start.push_str(&opening(only)),
            _ => start.push('…'),
        }
    }
    start
}
