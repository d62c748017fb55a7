//! Runs the real binary on `ui-tests/` and on the examples in the lints' documentation.
//!
//! `SNAPSHOTS=overwrite cargo test` blesses the `.stderr` and `.fixed` files and `docs/lints.md`, never a marker.

mod fixes;
mod fixture;
mod help;
mod linter;

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::{Assert, Data, IntoData};

use fixture::Fixture;

/// The folders of fixtures that are not named after a lint.
const OTHER_FOLDERS: &[&str] = &["analysis", "fixes", "hand_written", "sdks"];

#[test]
fn findings_match_markers() {
    let mut mismatches = Vec::new();
    for fixture in Fixture::all() {
        let (marked, found) = (fixture.markers(), linter::findings(&fixture.path));
        let mut unexpected: Vec<_> = found.into_iter().map(|finding| finding.place).collect();
        for marker in marked {
            match unexpected.iter().position(|place| *place == marker) {
                Some(index) => drop(unexpected.remove(index)),
                None => mismatches.push(format!("{fixture}: missing {marker}")),
            }
        }
        mismatches.extend(unexpected.iter().map(|place| format!("{fixture}: unexpected {place}")));
    }
    assert!(mismatches.is_empty(), "\n{}\n", mismatches.join("\n"));
}

#[test]
fn human_output_matches_snapshots() {
    let fixtures = Fixture::all();
    let stale: Vec<String> = fixtures
        .iter()
        .filter_map(|fixture| compare(linter::human_output(&fixture.path), &fixture.snapshot()).err())
        .collect();
    assert!(stale.is_empty(), "\n{}", stale.join("\n"));
}

#[test]
fn messages_start_in_lower_case_and_have_no_full_stop() {
    let findings = Fixture::all().into_iter().flat_map(|fixture| linter::findings(&fixture.path));
    for text in findings.flat_map(|finding| finding.texts) {
        let first_line = text.lines().next().unwrap_or_default();
        assert!(!first_line.starts_with(char::is_uppercase) && !first_line.ends_with('.'), "{text}");
    }
}

#[test]
fn each_lint_has_a_folder_in_which_it_fires() {
    let mut folders: Vec<String> = entries(&root().join("ui-tests")).iter().map(|path| stem(path)).collect();
    folders.retain(|folder| !OTHER_FOLDERS.contains(&folder.as_str()));
    assert_eq!(folders, lint_names());
    for lint in folders {
        let mut markers = Fixture::in_folder(&root().join("ui-tests").join(&lint)).flat_map(|found| found.markers());
        assert!(markers.any(|marker| marker.lint == lint), "ui-tests/{lint} has no marker for its lint");
    }
}

#[test]
fn no_snapshot_is_orphaned() {
    let owned: Vec<PathBuf> = Fixture::all().iter().map(Fixture::snapshot).collect();
    let files = entries(&root().join("ui-tests")).into_iter().flat_map(|folder| entries(&folder));
    let orphans: Vec<PathBuf> = files.filter(|path| has_extension(path, "stderr") && !owned.contains(path)).collect();
    assert!(orphans.is_empty(), "snapshots without a fixture: {orphans:?}");
}

#[test]
fn documented_examples_raise_their_lint_and_remedies_raise_nothing() {
    let mismatch = |lint: String| {
        let explanation = linter::explain(&lint);
        let [bad, good] = ["Example", "Use instead"].map(|heading| lints_raised_by(code_under(heading, &explanation)));
        (bad != [lint.as_str()] || !good.is_empty())
            .then(|| format!("{lint}: its example raises {bad:?}, its remedy {good:?}"))
    };
    let mismatches: Vec<String> = lint_names().into_iter().filter_map(mismatch).collect();
    assert!(mismatches.is_empty(), "\n{}\n", mismatches.join("\n"));
}

#[test]
fn lint_reference_is_current() {
    if let Err(difference) = compare(linter::explain("all"), &root().join("docs/lints.md")) {
        panic!("{difference}");
    }
}

#[test]
fn readme_shows_real_output() {
    let readme = read(&root().join("README.md"));
    let shown = fenced_block("text", &readme);
    let output = linter::human_output(&root().join("examples/bookshop"));
    assert!(output.contains(shown.trim()), "README.md shows\n{shown}\nbut the example gives\n{output}");
}

fn compare(actual: String, snapshot: &Path) -> Result<(), String> {
    // Raw, because `...` in a diagnostic would otherwise be a wildcard.
    let expected = Data::read_from(snapshot, None).raw();
    let assert = Assert::new().action_env(snapbox::assert::DEFAULT_ACTION_ENV);
    assert.try_eq(Some(&"actual"), actual.into_data(), expected).map_err(|error| error.to_string())
}

/// Taken from the source, so that a lint which is not registered fails its tests.
fn lint_names() -> Vec<String> {
    let files = entries(&root().join("lints"));
    files
        .iter()
        .filter(|path| path.is_file() && read(path).contains("pub static LINT"))
        .map(|path| stem(path))
        .collect()
}

fn code_under<'a>(heading: &str, explanation: &'a str) -> &'a str {
    let (_, section) = explanation.split_once(&format!("# {heading}\n")).expect("every lint has this heading");
    fenced_block("rust", section)
}

fn fenced_block<'a>(language: &str, markdown: &'a str) -> &'a str {
    let (_, rest) = markdown.split_once(&format!("```{language}\n")).expect("a block in this language");
    rest.split_once("```").expect("a closing fence").0
}

fn lints_raised_by(code: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("example.rs");
    fs::write(&file, code).unwrap();
    linter::findings(&file).into_iter().map(|finding| finding.place.lint).collect()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}
