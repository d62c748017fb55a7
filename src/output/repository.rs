//! Code hosts name files from the repository's root, which may lie above the workspace.

use std::env;
use std::path::{Path, PathBuf};

use super::Report;
use crate::source::{Position, Span, printable_line};
use crate::workspace::{self, relative};

/// For a checkout without `.git`, such as an unpacked archive.
const CHECKOUT_VARIABLES: [&str; 2] = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"];

pub(super) struct Repository<'a> {
    report: &'a Report<'a>,
    root: PathBuf,
}

/// Always on one line: GitHub drops the columns of anything longer, and hides it unless every line is in the diff.
pub(super) struct Place {
    pub path: String,
    pub start: Position,
    /// Exclusive.
    pub end: Position,
}

impl<'a> Repository<'a> {
    pub fn of(report: &'a Report<'a>) -> Self {
        Repository { report, root: find_root(&report.scope.workspace.base) }
    }

    pub fn place(&self, span: Span) -> Place {
        let sources = self.report.sources();
        let span = sources.shorten(span);
        let path = &sources.file(span.file).path;
        // A host shows a symbolic link as a link, with no lines to annotate.
        let resolved = dunce::canonicalize(path).ok().filter(|resolved| resolved.starts_with(&self.root));
        let path = relative(resolved.as_ref().unwrap_or(path), &self.root);
        Place { path, start: sources.start(span), end: sources.end(span) }
    }
}

impl Place {
    /// `path:line:column`, safe to print.
    pub fn describe(&self) -> String {
        format!("{}:{}:{}", printable_line(&self.path), self.start.line, self.start.column)
    }
}

fn find_root(base: &Path) -> PathBuf {
    if let Some(root) = workspace::Repository::root_above(base) {
        return root.to_owned();
    }
    let mut checkouts = CHECKOUT_VARIABLES.iter().filter_map(|name| dunce::canonicalize(env::var_os(name)?).ok());
    checkouts.find(|checkout| base.starts_with(checkout)).unwrap_or_else(|| base.to_owned())
}
