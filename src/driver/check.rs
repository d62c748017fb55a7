//! One pass over the code: analyse, lint, judge.

use std::rc::Rc;

use anyhow::{Context as _, Result};

use super::arguments::Arguments;
use crate::finding::{Context, Finding, Lint, Options};
use crate::flow::{self, Analysis, Unit};
use crate::lints;
use crate::policy::{self, Levels, Policy, Scope, Settings, Verdict};
use crate::program::Skipping;
use crate::protocol::Revision;
use crate::source::Crash;
use crate::workspace::{Repository, Workspace};

pub struct Check {
    pub analysis: Analysis,
    pub verdict: Verdict,
}

impl Check {
    pub fn run(arguments: &Arguments, workspace: &Rc<Workspace>, settings: &Settings) -> Result<Self> {
        let changes =
            arguments.known.since.as_ref().map(|revision| Repository::around(&workspace.base)?.changes_since(revision));
        let policy = Policy {
            levels: Levels::new(arguments.levels.0.clone(), settings),
            baseline: arguments.known.choice(),
            baseline_action: arguments.known.action(),
            changes: changes.transpose().context("cannot tell what changed for `--since`")?,
        };
        let analysis = flow::analyze(workspace.clone(), if arguments.no_skip { Skipping::Off } else { Skipping::On });
        let scope = Scope::new(workspace, &analysis, settings);
        let verdict = match arguments.list_tools {
            true => Verdict::without_findings(&scope, &policy.levels),
            false => policy::judge(run_lints(&scope, arguments.protocol), &scope, &policy)?,
        };
        Ok(Check { analysis, verdict })
    }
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
    let run = |lint: &Lint| {
        Crash::catch(|| (lint.check)(&context)).unwrap_or_else(|it| it.happened_in(format!("lint `{}`", lint.name)))
    };
    lints::ALL.iter().flat_map(|lint| run(lint)).collect()
}
