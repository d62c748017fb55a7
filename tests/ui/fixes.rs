//! `--fix` on a copy of each fixture.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustfix::{CodeFix, Filter};
use tempfile::TempDir;

use crate::fixture::{Fixture, files_in};
use crate::linter::{self, Finding};
use crate::{compare, has_extension, read, root};

/// The text of each Rust file, by its path in `ui-tests/`.
type Texts = BTreeMap<PathBuf, String>;

struct Scratch {
    folder: TempDir,
    fixture: PathBuf,
}

/// The fixtures that have something for `--fix` to do.
static FIXABLE: LazyLock<Vec<Fixture>> = LazyLock::new(|| {
    let is_fixable = |fixture: &Fixture| linter::findings(&fixture.path).iter().any(|finding| finding.is_fixable);
    let fixable: Vec<_> = Fixture::all().into_iter().filter(is_fixable).collect();
    assert!(!fixable.is_empty());
    fixable
});

#[test]
fn fixed_text_matches_snapshots() {
    let mut stale = Vec::new();
    let mut owned = Vec::new();
    for fixture in FIXABLE.iter() {
        for (file, text) in Scratch::fixed(fixture).texts().into_iter().filter(|(file, text)| *text != read(file)) {
            let snapshot = file.with_extension("fixed");
            stale.extend(compare(text, &snapshot).err());
            owned.push(snapshot);
        }
    }
    let orphans = files_in(&root().join("ui-tests")).filter(|it| has_extension(it, "fixed") && !owned.contains(it));
    stale.extend(orphans.map(|path| format!("{} is no longer the outcome of a fix", path.display())));
    assert!(stale.is_empty(), "\n{}", stale.join("\n"));
}

#[test]
fn fixes_remove_their_findings_and_raise_none() {
    // Lines move, so findings are told apart by what they say.
    let identity = |finding: &Finding| format!("{}: {}", finding.place.lint, finding.texts[0]);
    let mut mismatches = Vec::new();
    for fixture in FIXABLE.iter() {
        let before = linter::findings(&fixture.path);
        let mut may_stay: Vec<_> = before.iter().filter(|finding| !finding.is_fixable).map(identity).collect();
        for finding in linter::findings(&Scratch::fixed(fixture).target()) {
            match may_stay.iter().position(|known| *known == identity(&finding)) {
                Some(index) => drop(may_stay.remove(index)),
                None => mismatches.push(identity(&finding)),
            }
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn fixing_again_changes_nothing() {
    for fixture in FIXABLE.iter() {
        let scratch = Scratch::fixed(fixture);
        let once = scratch.texts();
        linter::fix(&scratch.target());
        assert_eq!(scratch.texts(), once, "{fixture}");
    }
}

#[test]
fn rustfix_makes_the_same_text_from_the_json() {
    const MAX_ROUNDS: usize = 4;
    for fixture in FIXABLE.iter() {
        let scratch = Scratch::of(fixture);
        assert!((0..MAX_ROUNDS).any(|_| !scratch.apply_rustfix()), "{fixture}: the suggestions never end");
        assert_eq!(scratch.texts(), Scratch::fixed(fixture).texts(), "{fixture}");
    }
}

impl Scratch {
    fn of(fixture: &Fixture) -> Self {
        let scratch = Scratch { folder: tempfile::tempdir().unwrap(), fixture: fixture.path.clone() };
        for file in files_in(&fixture.path) {
            let copy = scratch.copy_of(&file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
        scratch
    }

    fn fixed(fixture: &Fixture) -> Self {
        let scratch = Scratch::of(fixture);
        linter::fix(&scratch.target());
        scratch
    }

    fn copy_of(&self, original: &Path) -> PathBuf {
        self.folder.path().join(original.strip_prefix(self.fixture.parent().unwrap()).unwrap())
    }

    fn target(&self) -> PathBuf {
        self.copy_of(&self.fixture)
    }

    fn texts(&self) -> Texts {
        let sources = files_in(&self.fixture).filter(|file| has_extension(file, "rs"));
        sources.map(|file| (file.clone(), read(&self.copy_of(&file)))).collect()
    }

    /// Returns whether there was anything to apply.
    fn apply_rustfix(&self) -> bool {
        let base = if self.fixture.is_file() { self.folder.path().to_owned() } else { self.target() };
        let mut files = BTreeMap::new();
        for line in linter::json_output(&self.target()).lines() {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            let Some(message) = line.get("message").map(ToString::to_string) else { continue };
            let suggestions =
                rustfix::get_suggestions_from_json(&message, &HashSet::new(), Filter::MachineApplicableOnly).unwrap();
            for solution in suggestions.iter().flat_map(|suggestion| &suggestion.solutions) {
                let path = base.join(&solution.replacements[0].snippet.file_name);
                let file = files.entry(path).or_insert_with_key(|path| CodeFix::new(&read(path)));
                // As in Cargo, one that repeats or overlaps another is skipped.
                let outcome = file.apply_solution(solution);
                assert!(matches!(outcome, Ok(()) | Err(rustfix::Error::AlreadyReplaced { .. })), "{outcome:?}");
            }
        }
        files.iter().for_each(|(path, file)| fs::write(path, file.finish().unwrap()).unwrap());
        !files.is_empty()
    }
}
