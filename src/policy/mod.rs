//! Decides which findings are reported, and which of them fail the run.

mod identity;
mod levels;
mod merge;
mod scope;

use indexmap::IndexMap;

use crate::finding::Finding;
use crate::flow::Analysis;
use crate::source::Problem;
use crate::workspace::Workspace;

pub use identity::{Identities, Identity};
pub use levels::{LINT_PREFIX, LevelFlag, Levels, Reason, Request, Ruling, Selector, Severity, find_lint};
pub use scope::Scope;

/// What a run reports, in the order of the source.
pub struct Verdict {
    pub findings: Vec<(Finding, Ruling)>,
    pub problems: Vec<Problem>,
    /// `None` if warnings are allowed.
    pub problem_severity: Option<Severity>,
}

impl Verdict {
    pub fn is_denied(&self) -> bool {
        self.findings.iter().any(|(_, ruling)| ruling.severity == Severity::Error)
            || (!self.problems.is_empty() && self.problem_severity == Some(Severity::Error))
    }
}

pub fn judge(mut findings: Vec<Finding>, scope: &Scope, levels: &Levels) -> Verdict {
    let sources = &scope.analysis.sources;
    findings.retain(|finding| scope.covers(finding));
    findings.sort_by_key(|finding| (sources.order(finding.primary.span), finding.lint.name));
    let merged = merge::by_subject(merge::duplicates(findings));
    let findings = merged.into_iter().filter_map(|finding| levels.ruling(finding.lint).map(|it| (finding, it)));
    Verdict {
        findings: findings.collect(),
        problems: problems(scope.workspace, scope.analysis),
        problem_severity: levels.warning_severity(),
    }
}

fn problems(workspace: &Workspace, analysis: &Analysis) -> Vec<Problem> {
    let all = workspace.problems.iter().chain(&analysis.problems);
    let place = |problem: &Problem| problem.span.map(|span| analysis.sources.order(span));
    let mut distinct: IndexMap<_, _> = all.map(|problem| ((place(problem), &problem.message), problem)).collect();
    distinct.sort_keys();
    distinct.into_values().cloned().collect()
}
