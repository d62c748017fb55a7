//! Finds the fixtures and reads their markers.

use std::fmt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::linter::Place;
use crate::{entries, has_extension, read, root};

/// A loose `.rs` file, or a folder with a `Cargo.toml`.
pub struct Fixture {
    pub path: PathBuf,
}

impl Fixture {
    pub fn all() -> Vec<Fixture> {
        entries(&root().join("ui-tests")).iter().flat_map(|folder| Fixture::in_folder(folder)).collect()
    }

    pub fn in_folder(folder: &Path) -> impl Iterator<Item = Fixture> + use<> {
        let is_snapshot = |path: &PathBuf| has_extension(path, "stderr") || has_extension(path, "fixed");
        entries(folder).into_iter().filter(move |path| !is_snapshot(path)).map(|path| Fixture { path })
    }

    pub fn snapshot(&self) -> PathBuf {
        self.path.with_extension("stderr")
    }

    /// `//~ a b` expects the lints `a` and `b` on its own line. Each `^` after the `~` moves them one line up.
    pub fn markers(&self) -> Vec<Place> {
        let mut markers = Vec::new();
        for file in files_in(&self.path).filter(|path| has_extension(path, "rs")) {
            for (number, line) in (1..).zip(read(&file).lines()) {
                let Some((_, marker)) = line.split_once("//~") else { continue };
                let lints = marker.trim_start_matches('^');
                let line = number - (marker.len() - lints.len());
                markers.extend(lints.split_whitespace().map(|lint| Place::new(&file, line, lint)));
            }
        }
        markers
    }
}

/// A file itself, or all files below a folder.
pub fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = WalkDir::new(path).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file())
}

impl fmt::Display for Fixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.strip_prefix(root()).unwrap_or(&self.path).display().fmt(f)
    }
}
