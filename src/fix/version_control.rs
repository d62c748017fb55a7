//! As `cargo fix` does, insists that git can undo the changes.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::Bounds;
use crate::workspace::{FileState, Repository, Status, relative};

const MAX_NAMED: usize = 10;

/// The state in which a tree may be fixed. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tolerance {
    Committed,
    Staged,
    Dirty,
    Unversioned,
}

pub fn check_version_control(bounds: &Bounds, tolerance: Tolerance) -> Result<()> {
    if tolerance == Tolerance::Unversioned {
        return Ok(());
    }
    let mut known: Vec<(&Path, Status)> = Vec::new();
    for anchor in bounds.anchors() {
        let unversioned = |why: String| {
            anyhow!(
                "`--fix` could not be undone, as {why}; pass `--allow-no-vcs` to fix anyway, or `--diff` to preview"
            )
        };
        let Some(root) = Repository::root_above(anchor) else {
            return Err(unversioned(format!("{} is not in a git repository", anchor.display())));
        };
        if known.iter().all(|(checked, _)| *checked != root) {
            let status = Repository::around(root).and_then(|repository| repository.status());
            let status = status.map_err(|error| unversioned(format!("the repository cannot be read ({error:#})")))?;
            check_committed(root, &status, tolerance)?;
            known.push((root, status));
        }
        let mut files = known.iter().filter(|(checked, _)| *checked == root).flat_map(|(_, status)| status);
        if files.any(|(path, state)| *state == FileState::Ignored && anchor.starts_with(path)) {
            return Err(unversioned(format!("git ignores {}", anchor.display())));
        }
    }
    Ok(())
}

fn check_committed(root: &Path, status: &Status, tolerance: Tolerance) -> Result<()> {
    let describe = |(path, state): &(PathBuf, FileState)| {
        let (needed, label) = match state {
            FileState::Ignored => return None,
            FileState::Staged => (Tolerance::Staged, "staged"),
            FileState::Dirty => (Tolerance::Dirty, "dirty"),
        };
        (needed > tolerance).then(|| (needed, format!("{} ({label})", relative(path, root))))
    };
    let (needed, mut names): (Vec<_>, Vec<_>) = status.iter().filter_map(describe).unzip();
    let flag = match needed.into_iter().max() {
        None => return Ok(()),
        Some(Tolerance::Staged) => "--allow-staged",
        Some(_) => "--allow-dirty",
    };
    if names.len() > MAX_NAMED {
        let rest = names.split_off(MAX_NAMED);
        names.push(format!("and {} more", rest.len()));
    }
    bail!("`--fix` would mix its changes with uncommitted ones; commit them, or pass `{flag}`: {}", names.join(", "))
}
