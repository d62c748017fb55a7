//! From arguments to output: discover, analyse, lint, judge, write.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use anyhow::Result;

use super::Status;
use super::arguments::{Arguments, Topic};
use super::console::Console;
use super::format::{Format, Layout};
use crate::finding::{Context, Finding, Options};
use crate::flow::{self, Analysis};
use crate::output::{Detail, Report, human, json, lint_list, short, summary, tool_list};
use crate::policy::{self, Levels, Scope};
use crate::protocol::Revision;
use crate::{lints, sdk, workspace};

pub fn run(arguments: &Arguments, console: &Console) -> Result<Status> {
    let format = Format::from_names(&arguments.message_format)?;
    match (arguments.explain, format) {
        (Some(Topic::Lint(lint)), _) => console.stdout(|out| lint_list::write_explanation(out, lint))?,
        (Some(Topic::AllLints), _) => console.stdout(lint_list::write_reference)?,
        (None, Format::Text(_)) if arguments.list_lints => console.stdout(lint_list::write_table)?,
        (None, _) if arguments.list_lints => console.stdout(lint_list::write_json)?,
        (None, _) => return check(arguments, format, console),
    }
    Ok(Status::Passed)
}

fn check(arguments: &Arguments, format: Format, console: &Console) -> Result<Status> {
    let workspace = Rc::new(workspace::discover(&arguments.selection(), |name| sdk::find(name).is_some())?);
    // The process is about to end, which frees it faster than dropping would.
    let analysis = ManuallyDrop::new(flow::analyze(workspace.clone()));
    let levels = Levels::new(arguments.levels.0.clone());
    let findings = if arguments.list_tools { Vec::new() } else { run_lints(&analysis, &levels, arguments.protocol) };
    let scope = Scope::new(&workspace, &analysis);
    let verdict = policy::judge(findings, &scope, &levels);

    let detail = if arguments.verbose { Detail::Full } else { Detail::Folded };
    let report = Report { scope: &scope, verdict: &verdict, detail };
    if arguments.list_tools {
        write_tools(&report, format, console)?;
    } else {
        write_diagnostics(&report, format, console)?;
    }
    if !arguments.quiet {
        let write = if arguments.list_tools { summary::write_without_findings } else { summary::write };
        console.stderr(|out| write(out, &report))?;
    }
    Ok(if verdict.is_denied() { Status::Denied } else { Status::Passed })
}

fn run_lints(analysis: &Analysis, levels: &Levels, revision: Option<Revision>) -> Vec<Finding> {
    let options: Vec<_> =
        analysis.units.iter().map(|unit| Options { revision: revision.unwrap_or(unit.revision) }).collect();
    let context = Context { analysis, options: &options };
    let enabled = lints::ALL.iter().filter(|lint| levels.ruling(lint).is_some());
    enabled.flat_map(|lint| (lint.check)(&context)).collect()
}

fn write_diagnostics(report: &Report, format: Format, console: &Console) -> Result<()> {
    match format {
        Format::Text(layout) => write_text(report, layout, console),
        Format::Json(rendering) => console.stdout(|out| json::write(out, report, rendering)),
        Format::TextThenJson(layout) => {
            write_text(report, layout, console)?;
            console.stdout(|out| json::write_end(out, report))
        }
    }
}

/// Files that could not be read may hold tools, so they are still reported.
fn write_tools(report: &Report, format: Format, console: &Console) -> Result<()> {
    if let Format::Text(layout) = format {
        write_text(report, layout, console)?;
        console.stdout(|out| tool_list::write_table(out, report))
    } else {
        write_text(report, Layout::Short, console)?;
        console.stdout(|out| tool_list::write_json(out, report))
    }
}

fn write_text(report: &Report, layout: Layout, console: &Console) -> Result<()> {
    console.stderr(|out| match layout {
        Layout::Human => human::write(out, report, console.palette),
        Layout::Short => short::write(out, report),
    })
}
