//! From arguments to output: discover, analyse, lint, judge, write.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use anyhow::Result;

use super::Status;
use super::arguments::{Arguments, Topic};
use super::console::Console;
use super::emit::{write_diagnostics, write_tools};
use super::format::Format;
use crate::finding::{Context, Finding, Options};
use crate::flow::{self, Analysis};
use crate::output::{Detail, Report, lint_list, summary};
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
