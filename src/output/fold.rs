//! Keeps one mistake that is repeated in every tool from burying the other findings.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Detail, Report, prose};
use crate::finding::Finding;
use crate::flow::UnitId;
use crate::source::Span;

const MAX_NAMED: usize = 12;

#[derive(Clone)]
pub(super) enum Showing {
    Shown,
    /// The last of its group to be shown, followed by a note about the rest.
    ShownBefore(String),
    Folded,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Cause(Span),
    Unit(UnitId),
}

impl Group {
    /// How many of a group of this size are shown.
    fn shown(self, size: usize) -> usize {
        match self {
            Group::Cause(_) => size.min(3),
            Group::Unit(_) if size > 20 => 10,
            Group::Unit(_) => size,
        }
    }
}

/// What becomes of each of the report's findings.
pub(super) fn plan(report: &Report) -> Vec<Showing> {
    let findings = &report.verdict.findings;
    let mut plan = vec![Showing::Shown; findings.len()];
    if report.detail == Detail::Full {
        return plan;
    }
    let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, (finding, _)) in findings.iter().enumerate() {
        let group = finding.cause.map_or(Group::Unit(finding.unit), Group::Cause);
        groups.entry((finding.lint.name, group)).or_default().push(index);
    }
    for ((lint, group), members) in groups {
        let ([.., last_shown], rest @ [_, ..]) = members.split_at(group.shown(members.len())) else { continue };
        let folded: Vec<&Finding> = rest.iter().map(|&index| &findings[index].0).collect();
        plan[*last_shown] = Showing::ShownBefore(note(report, lint, group, &folded));
        for &index in rest {
            plan[index] = Showing::Folded;
        }
    }
    plan
}

fn note(report: &Report, lint: &str, group: Group, folded: &[&Finding]) -> String {
    let number = prose::count(folded.len(), &format!("more `{lint}` finding"));
    let likeness = match group {
        Group::Cause(cause) => format!(" with the same cause ({})", report.place(cause)),
        Group::Unit(_) => String::new(),
    };
    let whereabouts: IndexSet<String> = folded.iter().flat_map(|finding| tools_or_place(report, finding)).collect();
    format!("{number}{likeness}, in {}; `-v` shows all", prose::list(whereabouts, MAX_NAMED))
}

fn tools_or_place(report: &Report, finding: &Finding) -> Vec<String> {
    let names = finding.tools.iter().filter_map(|&tool| report.scope.analysis.tool(tool).name);
    let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { vec![report.place(finding.primary.span)] } else { names }
}
