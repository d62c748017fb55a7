//! Loads the libraries that implement a trait, which no name in the code that calls it need lead to.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Program, TraitId};
use crate::source::{Name, read_text};
use crate::syntax::identifiers;
use crate::workspace::{Package, PackageId};

impl Program {
    pub(super) fn load_implementing(&mut self, id: TraitId) {
        let definition = self.trait_def(id);
        let home = self.krate(self.crate_of(definition.module)).package;
        if home.is_none() || !self.searched_traits.insert(id) {
            return;
        }
        let workspace = self.workspace.clone();
        let is_user =
            |&user: &PackageId| workspace.package(user).dependencies.iter().any(|it| it.local == home && !it.is_dev);
        for user in workspace.ids().filter(is_user) {
            let package = workspace.package(user);
            if let Some(lib) =
                package.lib().filter(|_| !self.libraries.contains_key(&user) && !self.opaque.contains(&user))
                && self
                    .implemented_names
                    .entry(user)
                    .or_insert_with(|| implemented_names(package))
                    .contains(&definition.syntax.name)
            {
                self.load_target(user, lib);
            }
        }
    }
}

fn implemented_names(package: &Package) -> FxHashSet<Name> {
    let texts = package.source_files().into_par_iter().filter_map(|path| read_text(&path).ok());
    texts.flat_map_iter(|text| words_in_impl_headers(&text)).collect()
}

fn words_in_impl_headers(text: &str) -> Vec<Name> {
    const MAX_HEADER_BYTES: usize = 300;
    static IMPL: LazyLock<Finder> = LazyLock::new(|| Finder::new("impl"));
    let words_before_for = |at: usize| {
        let header = text[at..text.floor_char_boundary(at + MAX_HEADER_BYTES)].split(['{', ';']).next();
        identifiers(header.unwrap_or_default()).rev().skip_while(|word| *word != "for")
    };
    let words = IMPL.find_iter(text.as_bytes()).flat_map(words_before_for);
    words.filter(|word| word.starts_with(char::is_uppercase)).map(Name::from).collect()
}
