//! The findings that a team has accepted for now, so that only new ones are reported.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Identities, Levels, Scope, find_lint};
use crate::finding::Finding;
use crate::workspace::{Coverage, PackageId, relative};
use file::Entry;

const DEFAULT_NAME: &str = "mcp-lint-baseline.json";

#[derive(Clone, Default)]
pub enum BaselineChoice {
    /// The one that the settings name, else the one at the workspace's root.
    #[default]
    Usual,
    File(PathBuf),
    None,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BaselineAction {
    #[default]
    Apply,
    /// Drops the entries that no finding matches.
    Prune,
    /// As `Prune`, and accepts the new findings.
    Write,
}

#[derive(Default)]
pub struct BaselineTally {
    pub accepted: usize,
    pub stale: usize,
    pub pruned: usize,
    pub written: Vec<PathBuf>,
}

/// One file, with the packages that use it.
struct Baseline {
    entries: Vec<Entry>,
    /// For each entry, how many findings it has matched.
    matched: Vec<usize>,
    by_key: FxHashMap<Key, Vec<usize>>,
    new: BTreeMap<(Key, Option<String>), usize>,
    users: Vec<Option<PackageId>>,
}

/// The package is left out: two packages can reach one fault, and either may be checked alone.
type Key = [String; 4];

/// Takes the accepted findings out, and changes the files as `action` says.
pub(super) fn apply(
    findings: &mut Vec<Finding>,
    scope: &Scope,
    levels: &Levels,
    choice: &BaselineChoice,
    action: BaselineAction,
) -> Result<BaselineTally> {
    let mut baselines: BTreeMap<PathBuf, Baseline> = BTreeMap::new();
    let checked = scope.workspace.ids().filter(|&id| scope.workspace.package(id).coverage != Coverage::Dependency);
    let has_loose_files = scope.units().any(|unit| unit.package.is_none());
    for package in checked.map(Some).chain(has_loose_files.then_some(None)) {
        let Some(path) = path_for(scope, choice, package) else { continue };
        if !baselines.contains_key(&path) {
            let is_named = matches!(choice, BaselineChoice::File(_)) && action != BaselineAction::Write;
            let entries = if is_named || path.symlink_metadata().is_ok() { file::read(&path)? } else { Vec::new() };
            baselines.insert(path.clone(), Baseline::new(entries));
        }
        baselines.entry(path).and_modify(|baseline| baseline.users.push(package));
    }

    let before = findings.len();
    let mut identities = Identities::new(&scope.analysis.sources);
    findings.retain(|finding| {
        let package = scope.analysis.unit(finding.unit).package;
        let baseline = path_for(scope, choice, package).and_then(|path| baselines.get_mut(&path));
        let Some(baseline) = baseline.filter(|it| !it.entries.is_empty() || action == BaselineAction::Write) else {
            return true;
        };
        let identity = identities.of(finding.primary.span);
        let path = relative(&scope.analysis.sources.file(finding.primary.span.file).path, root_of(scope, package));
        let key = [path, identity.item, finding.lint.name.to_owned(), identity.snippet];
        !baseline.accept(key, package.map(|id| scope.workspace.package(id).name.clone()))
            && action != BaselineAction::Write
    });

    let mut tally = BaselineTally { accepted: before - findings.len(), ..BaselineTally::default() };
    for (path, mut baseline) in baselines {
        let stale = baseline.drop_stale(scope, levels);
        let total = if action == BaselineAction::Apply { &mut tally.stale } else { &mut tally.pruned };
        *total = total.saturating_add(stale);
        let has_mcp_code = scope.units().any(|unit| baseline.users.contains(&unit.package));
        if (action != BaselineAction::Apply && stale > 0) || (action == BaselineAction::Write && has_mcp_code) {
            file::write(&path, baseline.into_entries(action))?;
            tally.written.push(path);
        }
    }
    Ok(tally)
}

fn root_of<'a>(scope: &Scope<'a>, package: Option<PackageId>) -> &'a Path {
    package.map_or(&scope.workspace.base, |id| scope.workspace.package(id).root_manifest.dir())
}

fn path_for(scope: &Scope, choice: &BaselineChoice, package: Option<PackageId>) -> Option<PathBuf> {
    match choice {
        BaselineChoice::None => None,
        BaselineChoice::File(path) => Some(path.clone()),
        BaselineChoice::Usual => Some(
            scope.settings.of(package).baseline.clone().unwrap_or_else(|| root_of(scope, package).join(DEFAULT_NAME)),
        ),
    }
}

fn key_of(entry: &Entry) -> Key {
    [&entry.path, &entry.item, &entry.lint, &entry.snippet].map(String::clone)
}

impl Baseline {
    fn new(entries: Vec<Entry>) -> Self {
        let mut by_key: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        entries.iter().enumerate().for_each(|(index, entry)| by_key.entry(key_of(entry)).or_default().push(index));
        Baseline { matched: vec![0; entries.len()], entries, by_key, new: BTreeMap::new(), users: Vec::new() }
    }

    /// Whether an entry has room for this finding. If none has, it is noted as new.
    fn accept(&mut self, key: Key, package: Option<String>) -> bool {
        let with_room = self
            .by_key
            .get(&key)
            .into_iter()
            .flatten()
            .filter(|&&index| self.matched[index] < self.entries[index].count);
        let found = with_room.max_by_key(|&&index| self.entries[index].package == package);
        match found {
            Some(&index) => self.matched[index] += 1,
            None => *self.new.entry((key, package)).or_default() += 1,
        }
        found.is_some()
    }

    /// An entry is stale only if this run would have found its fault. Returns how many were.
    fn drop_stale(&mut self, scope: &Scope, levels: &Levels) -> usize {
        let mut stale = 0usize;
        for (entry, &matched) in
            self.entries.iter_mut().zip(&self.matched).filter(|(entry, matched)| entry.count > **matched)
        {
            let is_checked_by = |&user: &Option<PackageId>| {
                let is_enabled = find_lint(&entry.lint, &[]).is_ok_and(|lint| levels.ruling(user, lint).is_some());
                let file = root_of(scope, user).join(&entry.path);
                let is_covered = match (user.map(|id| scope.workspace.package(id)), &entry.package) {
                    (Some(package), Some(name)) if package.name == *name => package.coverage == Coverage::Whole,
                    // Its package is gone.
                    (Some(package), Some(_)) => package.has_whole_workspace && !file.exists(),
                    (None, None) => scope.workspace.named_files.contains(&file) || !file.exists(),
                    _ => false,
                };
                is_enabled && is_covered && !scope.has_unread_code()
            };
            if self.users.iter().any(is_checked_by) {
                stale = stale.saturating_add(std::mem::replace(&mut entry.count, matched) - matched);
            }
        }
        stale
    }

    fn into_entries(self, action: BaselineAction) -> Vec<Entry> {
        let mut counts = if action == BaselineAction::Write { self.new } else { BTreeMap::new() };
        for entry in self.entries.into_iter().filter(|entry| entry.count > 0) {
            let count = counts.entry((key_of(&entry), entry.package)).or_default();
            *count = count.saturating_add(entry.count);
        }
        counts
            .into_iter()
            .map(|(([path, item, lint, snippet], package), count)| Entry { path, item, lint, snippet, package, count })
            .collect()
    }
}
