//! Decides which findings are reported, and which of them fail the run.

mod baseline;
mod changed;
mod identity;
mod levels;
mod merge;
mod scope;
mod settings;
mod sparing;
mod suppression;

use std::collections::BTreeSet;

use anyhow::Result;
use indexmap::IndexMap;

use crate::finding::Finding;
use crate::source::{Problem, Sources};
use crate::workspace::Changes;

pub use baseline::{BaselineAction, BaselineChoice, BaselineTally};
pub use identity::{Identities, Identity};
pub use levels::{LINT_PREFIX, LevelFlag, Levels, Reason, Request, Ruling, Selector, Severity, find_lint};
pub use scope::Scope;
pub use settings::Settings;
use suppression::Suppressions;

/// What the user wants to hear about.
pub struct Policy<'a> {
    pub levels: Levels<'a>,
    pub baseline: BaselineChoice,
    pub baseline_action: BaselineAction,
    pub changes: Option<Changes>,
}

/// What a run reports, in the order of the source.
#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<(Finding, Ruling)>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// Suppressions that are unused or misspelt.
    pub notices: Vec<Problem>,
    /// Of problems and notices. `None` if warnings are allowed.
    pub problem_severity: Option<Severity>,
    pub suppressed: usize,
    /// How many findings lie outside the changed lines.
    pub unchanged: usize,
    pub baseline: BaselineTally,
}

impl Verdict {
    /// For a listing, for which no lint is run.
    pub fn without_findings(scope: &Scope, levels: &Levels) -> Self {
        let all =
            scope.analysis.problems.iter().filter(|problem| problem.span.is_none_or(|span| !scope.excludes(span.file)));
        Verdict {
            problems: in_order(all, &scope.analysis.sources),
            problem_severity: levels.warning_severity(),
            ..Verdict::default()
        }
    }

    pub fn is_denied(&self) -> bool {
        self.findings.iter().any(|(_, ruling)| ruling.severity == Severity::Error)
            || (self.problems.len() + self.notices.len() > 0 && self.problem_severity == Some(Severity::Error))
    }
}

/// `findings` are those of every lint, so that a suppression of an allowed lint still counts as used.
pub fn judge(mut findings: Vec<Finding>, scope: &Scope, policy: &Policy) -> Result<Verdict> {
    let sources = &scope.analysis.sources;
    let ruling = |finding: &Finding| policy.levels.ruling(scope.analysis.unit(finding.unit).package, finding.lint);
    let mut verdict = Verdict::without_findings(scope, &policy.levels);
    findings.sort_by_key(|finding| (sources.order(finding.primary.span), finding.lint.name));

    let own_files = scope.units().flat_map(|unit| &unit.files).copied();
    let files: BTreeSet<_> = own_files.chain(findings.iter().map(|finding| finding.primary.span.file)).collect();
    let mut suppressions = Suppressions::read(sources, files.into_iter().filter(|&file| !scope.excludes(file)));
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    for finding in findings {
        let is_suppressed = suppressions.hide(&finding, sources);
        match ruling(&finding).filter(|_| !scope.excludes(finding.primary.span.file)) {
            None => hidden.push(finding),
            Some(ruling) if is_suppressed && !ruling.is_forbidden() => {
                verdict.suppressed += usize::from(scope.covers(&finding));
                hidden.push(finding);
            }
            Some(_) => shown.extend(scope.covers(&finding).then_some(finding)),
        }
    }
    sparing::spare(&mut shown, &hidden, scope);
    let fully_checked = scope.fully_checked_files();
    verdict.notices = in_order(suppressions.into_notices(|file| fully_checked.contains(&file)).iter(), sources);

    let mut findings = merge::duplicates(shown);
    verdict.baseline = baseline::apply(&mut findings, scope, &policy.levels, &policy.baseline, policy.baseline_action)?;
    if let Some(changes) = &policy.changes {
        let before = findings.len();
        findings = changed::touched(findings, changes, sources)?;
        verdict.unchanged = before - findings.len();
    }
    verdict.findings = merge::by_subject(findings)
        .into_iter()
        .filter_map(|finding| ruling(&finding).map(|it| (finding, it)))
        .collect();
    Ok(verdict)
}

/// What is said of a file's suppressions when it has no findings.
#[cfg(any(test, feature = "fuzzing"))]
pub fn suppression_notices(sources: &Sources, file: crate::source::FileId) -> Vec<Problem> {
    Suppressions::read(sources, [file]).into_notices(|_| true)
}

fn in_order<'a>(problems: impl Iterator<Item = &'a Problem>, sources: &Sources) -> Vec<Problem> {
    let place = |problem: &Problem| problem.span.map(|span| sources.order(span));
    let mut distinct: IndexMap<_, _> = problems.map(|problem| ((place(problem), &problem.message), problem)).collect();
    distinct.sort_keys();
    distinct.into_values().cloned().collect()
}
