//! Writes the files, and remembers what became of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Bounds, Obstacle, Plan, Rewrite};
use crate::finding::{Applicability, Finding};
use crate::policy::Verdict;
use crate::source::{Draft, Sources};

#[derive(Default)]
pub struct Journal {
    /// With the lints for which each was changed.
    pub written: BTreeMap<PathBuf, BTreeSet<&'static str>>,
    pub left_alone: BTreeMap<PathBuf, Obstacle>,
    /// The messages of findings that outlived their fix. Applying it again would only pile up code.
    pub unmended: BTreeSet<String>,
    served: BTreeSet<(PathBuf, String)>,
}

impl Journal {
    /// Applies what `verdict` suggests, and returns whether any file changed.
    pub fn apply(&mut self, verdict: &Verdict, sources: &Sources, bounds: &Bounds) -> bool {
        let identity =
            |finding: &Finding| (sources.file(finding.primary.span.file).path.clone(), finding.message.clone());
        let fixable = verdict.findings.iter().map(|(finding, _)| finding).filter(|it| is_fixable(it));
        let (unmended, fresh): (Vec<_>, Vec<_>) = fixable.partition(|finding| self.served.contains(&identity(finding)));
        self.unmended = unmended.into_iter().map(|finding| finding.message.clone()).collect();

        // Every file is drafted before any is replaced, so that a full disk cannot leave half of a change.
        let mut drafts = BTreeMap::new();
        let plan = Plan::new(fresh.iter().copied(), sources, bounds, |path, rewrite| {
            check_unchanged(path, rewrite)?;
            drafts.insert(path.to_owned(), Draft::new(path, &rewrite.after)?);
            Ok(())
        });
        if plan.postponed == 0 && plan.left_alone.is_empty() {
            self.served.extend(fresh.into_iter().map(identity));
        }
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

fn is_fixable(finding: &Finding) -> bool {
    finding.suggestions.iter().any(|suggestion| suggestion.applicability == Applicability::MachineApplicable)
}

fn check_unchanged(path: &Path, rewrite: &Rewrite) -> Result<(), Obstacle> {
    if fs::read(path)? == rewrite.before.as_bytes() { Ok(()) } else { Err(Obstacle::Changed) }
}
