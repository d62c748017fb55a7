//! Static checks of the workflows and shell scripts.

use crate::project::{Project, Run};
use crate::repository::snapshot;
use crate::tools::{checkout, command, path_with, tool};
use crate::yaml;

const DOCUMENTED: [&str; 2] = [".github/workflows/mcp-lint.yml", ".github/workflows/code-scanning.yml"];

#[test]
fn actionlint_accepts_our_workflow_and_the_documented_ones() {
    let repository = DOCUMENTED.iter().fold(snapshot(), |repository, file| repository.file(file, workflow(file)));
    let run = actionlint(&repository);
    assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
}

#[test]
fn actionlint_checks_inputs_against_the_action() {
    let misspelt = workflow(DOCUMENTED[0]).replace("since:", "sinse:");
    let run = actionlint(&snapshot().file(DOCUMENTED[0], misspelt)).exits(1);
    assert!(run.stdout.contains("\"sinse\" is not defined"), "{}", run.stdout);
}

#[test]
fn shellcheck_accepts_the_scripts() {
    let mut bash = command("bash", checkout());
    bash.args(["-c", "\"$0\" .ci/run action/*.sh tests/adoption/*.sh >&2"]).arg(tool("conda/bin/shellcheck"));
    Run::of(&mut bash).exits(0);
}

/// As a local action, ours is read by actionlint too.
fn workflow(file: &str) -> String {
    yaml::documented(file).replace("<OWNER>/<REPOSITORY>@<REVISION>", "./")
}

fn actionlint(repository: &Project) -> Run {
    let mut actionlint = command(tool("conda/bin/actionlint"), &repository.path(""));
    Run::of(actionlint.env("PATH", path_with([tool("conda/bin")])))
}
