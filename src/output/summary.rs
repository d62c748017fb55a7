//! The last line: what was checked and what could not be, so that silence can be trusted.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::prose::{count, list};
use super::{Detail, Report};
use crate::finding::Finding;
use crate::flow::{ToolId, Unit};
use crate::policy::{Severity, Verdict};
use crate::source::{Span, printable_line};
use crate::workspace::{Coverage, relative};

const MAX_NAMED: usize = 4;

/// Ends a run of the lints.
pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_with(out, report, Some(findings(report)))
}

/// Ends a listing, for which no lint was run.
pub fn write_without_findings(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_with(out, report, None)
}

fn write_with(out: &mut dyn Write, report: &Report, findings: Option<String>) -> io::Result<()> {
    let cuts = cuts(report);
    if report.detail == Detail::Full {
        for &cut in &cuts {
            writeln!(out, "note: a limit cut the analysis short at {}", report.place(cut))?;
        }
    }
    let tools = report.scope.tools();
    let outcome = if report.scope.units().next().is_none() {
        format!("no MCP code found in {}", searched(report))
    } else {
        let results: Vec<_> = std::iter::once(count(tools.len(), "tool")).chain(findings).collect();
        format!("checked {} ({}): {}", checked(report), sdks(report), results.join(", "))
    };
    let clauses: Vec<_> = std::iter::once(outcome)
        .chain(hidden(report))
        .chain(gaps(report, &tools, cuts.len()))
        .chain(mendable(report))
        .collect();
    writeln!(out, "mcp-lint: {}", printable_line(&clauses.join("; ")))
}

fn searched(report: &Report) -> String {
    let workspace = report.scope.workspace;
    let packages = workspace.packages.iter().filter(|package| package.coverage == Coverage::Whole);
    inputs(packages.map(|package| package.name.as_str()).collect(), workspace.named_files.len())
}

fn checked(report: &Report) -> String {
    let packages: BTreeSet<_> = report.scope.units().filter_map(|unit| unit.package).collect();
    let names = packages.into_iter().map(|id| report.scope.workspace.package(id).name.as_str());
    inputs(names.collect(), report.scope.units().filter(|unit| unit.package.is_none()).count())
}

fn inputs(packages: Vec<&str>, files: usize) -> String {
    let named = match packages[..] {
        [] => return count(files, "file"),
        [only] => format!("package `{only}`"),
        _ => count(packages.len(), "package"),
    };
    if files == 0 { named } else { format!("{named} and {}", count(files, "file")) }
}

fn sdks(report: &Report) -> String {
    let describe = |unit: &Unit| match &unit.sdk {
        None => "hand-written".to_owned(),
        Some(used) if used.is_customary() => "no SDK found, so customary names were assumed".to_owned(),
        Some(used) if used.version.is_none() => format!("{used}, taken to be the newest"),
        Some(used) => used.to_string(),
    };
    list(report.scope.units().map(describe).collect::<BTreeSet<_>>(), MAX_NAMED)
}

fn findings(report: &Report) -> String {
    let all = &report.verdict.findings;
    let errors = all.iter().filter(|(_, ruling)| ruling.severity == Severity::Error).count();
    let counts = [(errors, "error"), (all.len() - errors, "warning")];
    let present = counts.into_iter().filter(|&(number, _)| number > 0).map(|(number, noun)| count(number, noun));
    if all.is_empty() { "no findings".to_owned() } else { present.collect::<Vec<_>>().join(", ") }
}

fn mendable(report: &Report) -> Option<String> {
    let is_mended = |finding: &Finding| finding.suggestions.iter().any(|it| report.is_applied_by_fix(it));
    let number = report.verdict.findings.iter().filter(|(finding, _)| is_mended(finding)).count();
    (number > 0).then(|| format!("`--fix` mends {}", count(number, "finding")))
}

/// What was found and is not shown, and what became of the baseline.
fn hidden(report: &Report) -> impl Iterator<Item = String> {
    let Verdict { suppressed, unchanged, baseline, .. } = report.verdict;
    let written = baseline.written.iter().map(|path| match path.is_absolute() {
        true => relative(path, &report.scope.workspace.base),
        false => path.display().to_string(),
    });
    let clauses = [
        (*suppressed, format!("{suppressed} suppressed")),
        (baseline.accepted, format!("{} in the baseline", baseline.accepted)),
        (*unchanged, format!("{unchanged} outside the changed lines")),
        (baseline.stale, format!("{} stale in the baseline (see `--prune-baseline`)", baseline.stale)),
        (baseline.pruned, format!("{} pruned from the baseline", baseline.pruned)),
        (baseline.written.len(), format!("wrote {}", list(written.collect::<Vec<_>>(), MAX_NAMED))),
    ];
    clauses.into_iter().filter(|(number, _)| *number > 0).map(|(_, clause)| clause)
}

fn cuts(report: &Report) -> Vec<Span> {
    let mut cuts = report.scope.analysis.cuts.clone();
    cuts.sort_by_key(|&span| report.sources().order(span));
    cuts.dedup();
    cuts
}

fn gaps(report: &Report, tools: &[Vec<ToolId>], cuts: usize) -> impl Iterator<Item = String> {
    let is_followed = |&id: &ToolId| report.scope.analysis.tool(id).is_followed;
    let unfollowed = tools.iter().filter(|ids| !ids.iter().all(is_followed)).count();
    let problems = report.verdict.problems.len();
    let gaps = [
        (unfollowed, format!("{} could not be fully followed (see `--list-tools`)", count(unfollowed, "tool"))),
        (cuts, format!("a limit cut the analysis short in {} (see `-v`)", count(cuts, "place"))),
        (problems, format!("{} of the input could not be read", count(problems, "part"))),
    ];
    gaps.into_iter().filter(|(number, _)| *number > 0).map(|(_, clause)| clause)
}
