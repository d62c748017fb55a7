//! Lets a code host recognise a finding in a later run, after lines have moved.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::policy::{Identities, Identity};
use crate::source::{Sources, Span};

const KEPT_BYTES: usize = 16;

/// Tells findings that look alike apart by their order, so it must be asked in the order of the source.
pub(super) struct Fingerprints<'a> {
    identities: Identities<'a>,
    occurrences: FxHashMap<[String; 4], usize>,
}

impl<'a> Fingerprints<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Fingerprints { identities: Identities::new(sources), occurrences: FxHashMap::default() }
    }

    /// Hosts store the result: a change to the recipe reopens every alert that users have dismissed.
    pub fn next(&mut self, check: &str, path: &str, span: Span) -> String {
        let Identity { item, snippet } = self.identities.of(span);
        let parts = [check.to_owned(), path.to_owned(), item, snippet];
        let joined = parts.join("\0");
        let occurrence = self.occurrences.entry(parts).or_default();
        *occurrence += 1;
        let digest = Sha256::digest(format!("{joined}\0{occurrence}"));
        digest[..KEPT_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
