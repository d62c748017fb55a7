//! What the GitHub action gives: annotations, a summary, SARIF and an exit status.

use std::fs;

use serde_json::Value;

use crate::project::{Project, RMCP, Run, faulty_tool, server};
use crate::repository::{committed, head};
use crate::runner::Runner;
use crate::tools::build_lock;

#[test]
fn installs_annotates_summarises_and_fails() {
    let runner = Runner::with_empty_cache();
    let project = committed(Project::empty().package("my server", "read", RMCP));
    let lock = build_lock();
    let run = runner.run(&project, &[("working-directory", "my server"), ("sarif-file", "reports/lint.sarif")]);
    drop(lock);

    assert_annotates(&run.exits(1), "::error file=my server/src/lib.rs,line=8,");
    assert!(runner.cached_folder().join("bin/cargo-mcp-lint").is_file());
    assert_eq!(runner.written_to("GITHUB_STEP_SUMMARY").matches("tool <code>read</code>").count(), 1);
    let results = sarif_results(&project, "reports/lint.sarif");
    assert_eq!(results.len(), 1);
    assert_eq!(results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20server/src/lib.rs");
}

#[test]
fn warnings_annotate_and_pass_without_a_build() {
    let (runner, project) = (Runner::with_cached_linter(), committed(Project::faulty()));
    for arguments in ["", "-D warnings\n-- -W warnings\n"] {
        let run = runner.run(&project, &[("args", arguments)]).exits(0).never_says("Installing");
        assert_annotates(&run, "::warning file=src/lib.rs,line=8,");
    }
}

#[test]
fn since_narrows_annotations_but_not_sarif() {
    let project = committed(Project::faulty());
    let base = head(&project);
    let project = committed(project.file("src/lib.rs", server(&(faulty_tool("read") + &faulty_tool("reread")))));
    let run = Runner::with_cached_linter().run(&project, &[("since", &base), ("sarif-file", "lint.sarif")]);
    assert_annotates(&run.exits(1), "::error file=src/lib.rs,line=14,");
    assert_eq!(sarif_results(&project, "lint.sarif").len(), 2);
}

#[test]
fn a_run_that_cannot_start_fails_and_leaves_no_report() {
    let (runner, project) = (Runner::with_cached_linter(), committed(Project::faulty()));
    for input in [("args", "-D nonsense"), ("working-directory", "nonsense")] {
        runner.run(&project, &[input, ("sarif-file", "lint.sarif")]).exits(2).says("nonsense");
        assert!(!project.path("lint.sarif").exists());
    }
}

#[test]
fn cache_key_follows_the_source() {
    let project = committed(Project::with_lib(server("")));
    let key = |runner: &Runner| {
        runner.run(&project, &[]).exits(0);
        runner.written_to("GITHUB_OUTPUT")
    };
    let (first, second) = (Runner::with_cached_linter(), Runner::with_cached_linter());
    assert_eq!(key(&first), key(&second));
    fs::write(second.action.path("lints/mod.rs"), "").unwrap();
    assert_ne!(key(&first), key(&second));
}

#[track_caller]
fn assert_annotates(run: &Run, start: &str) {
    let is_annotation = |line: &&str| line.starts_with("::error") || line.starts_with("::warning");
    let annotations: Vec<&str> = run.stdout.lines().filter(is_annotation).collect();
    assert!(matches!(annotations[..], [only] if only.starts_with(start)), "{}", run.stdout);
}

fn sarif_results(project: &Project, file: &str) -> Vec<Value> {
    let report: Value = serde_json::from_slice(&fs::read(project.path(file)).unwrap()).unwrap();
    report["runs"][0]["results"].as_array().unwrap().clone()
}
