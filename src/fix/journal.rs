//! Writes the files, and remembers what became of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Bounds, Obstacle, Plan, Rewrite};
use crate::policy::Verdict;
use crate::source::{Draft, Sources};

#[derive(Default)]
pub struct Journal {
    /// With the lints for which each was changed.
    pub written: BTreeMap<PathBuf, BTreeSet<&'static str>>,
    pub left_alone: BTreeMap<PathBuf, Obstacle>,
}

impl Journal {
    /// Applies what `verdict` suggests, and returns whether any file changed.
    pub fn apply(&mut self, verdict: &Verdict, sources: &Sources, bounds: &Bounds) -> bool {
        // Every file is drafted before any is replaced, so that a full disk cannot leave half of a change.
        let mut drafts = BTreeMap::new();
        let plan = Plan::new(verdict, sources, bounds, |path, rewrite| {
            check_unchanged(path, rewrite)?;
            drafts.insert(path.to_owned(), Draft::new(path, &rewrite.after)?);
            Ok(())
        });
        self.left_alone.extend(plan.left_alone);
        let mut has_changed = false;
        for (path, draft) in drafts {
            let Some(rewrite) = plan.rewrites.get(&path) else { continue };
            if let Err(obstacle) = check_unchanged(&path, rewrite).and_then(|()| Ok(draft.commit()?)) {
                self.left_alone.insert(path, obstacle);
                break;
            }
            self.written.entry(path).or_default().extend(&rewrite.lints);
            has_changed = true;
        }
        has_changed
    }

    /// Whether a file that should have been written was not.
    pub fn has_failed(&self) -> bool {
        self.left_alone.values().any(|obstacle| !matches!(obstacle, Obstacle::Outside))
    }
}

fn check_unchanged(path: &Path, rewrite: &Rewrite) -> Result<(), Obstacle> {
    if fs::read(path)? == rewrite.before.as_bytes() { Ok(()) } else { Err(Obstacle::Changed) }
}
