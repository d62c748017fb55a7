//! The documented GitLab job.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::project::{Project, Run};
use crate::repository::committed;
use crate::tools::{built_linter, command, path_with};
use crate::yaml;

#[test]
fn job_fails_and_leaves_its_report() {
    let job = &yaml::parse(&yaml::documented(".gitlab-ci.yml"))["mcp-lint"];
    let script: Vec<&str> = job["script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let project = committed(Project::faulty());
    let mut bash = command("bash", &project.path(""));
    bash.args(["-ec", &script.join("\n")]).env("PATH", path_with(built_linter().parent().map(PathBuf::from)));
    Run::of(&mut bash).exits(1);

    let report = project.path(job["artifacts"]["reports"]["codequality"].as_str().unwrap());
    let report: Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
    assert_eq!(report[0]["location"]["path"], "src/lib.rs");
}
