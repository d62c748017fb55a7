//! From arguments to output: discover, analyse, lint, judge, write.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use anyhow::{Context as _, Result};

use super::Status;
use super::arguments::{Arguments, Topic};
use super::console::Console;
use super::emit::{write_diagnostics, write_tools};
use super::format::Format;
use crate::finding::{Context, Finding, Options};
use crate::flow::{self, Unit};
use crate::output::{Detail, Report, lint_list, summary};
use crate::policy::{self, Levels, Policy, Scope, Settings, Verdict};
use crate::protocol::Revision;
use crate::workspace::Repository;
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
    let settings = Settings::read(&workspace)?;
    let changes =
        arguments.known.since.as_ref().map(|revision| Repository::around(&workspace.base)?.changes_since(revision));
    let policy = Policy {
        levels: Levels::new(arguments.levels.0.clone(), &settings),
        baseline: arguments.known.choice(),
        baseline_action: arguments.known.action(),
        changes: changes.transpose().context("cannot tell what changed for `--since`")?,
    };
    // The process is about to end, which frees it faster than dropping would.
    let analysis = ManuallyDrop::new(flow::analyze(workspace.clone()));
    let scope = Scope::new(&workspace, &analysis, &settings);
    let verdict = match arguments.list_tools {
        true => Verdict::without_findings(&scope, &policy.levels),
        false => policy::judge(run_lints(&scope, arguments.protocol), &scope, &policy)?,
    };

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

fn run_lints(scope: &Scope, revision: Option<Revision>) -> Vec<Finding> {
    let options = |unit: &Unit| {
        let settings = scope.settings.of(unit.package);
        Options {
            revision: revision.or(settings.protocol).unwrap_or(unit.revision),
            vague_phrases: settings.vague_phrases.clone(),
        }
    };
    let options: Vec<_> = scope.analysis.units.iter().map(options).collect();
    let context = Context { analysis: scope.analysis, options: &options };
    lints::ALL.iter().flat_map(|lint| (lint.check)(&context)).collect()
}
