//! Runs the shell steps of `action.yml` as GitHub's runner does. Steps that use other actions are skipped.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::project::{Project, Run};
use crate::repository::snapshot;
use crate::tools::{built_linter, command, path_with};
use crate::yaml;

pub struct Runner {
    pub action: Project,
    temp: Project,
}

impl Runner {
    pub fn with_empty_cache() -> Self {
        Runner { action: snapshot(), temp: Project::empty() }
    }

    pub fn with_cached_linter() -> Self {
        let runner = Runner::with_empty_cache();
        let bin = runner.cached_folder().join("bin");
        fs::create_dir_all(&bin).unwrap();
        std::os::unix::fs::symlink(built_linter(), bin.join("cargo-mcp-lint")).unwrap();
        runner
    }

    /// The folder that the cache steps restore and save.
    pub fn cached_folder(&self) -> PathBuf {
        let definition = self.definition();
        let paths: Vec<&str> = steps(&definition).filter_map(|step| step["with"]["path"].as_str()).collect();
        assert!(matches!(paths[..], [restored, saved] if restored == saved), "{paths:?}");
        self.temp.path(paths[0].strip_prefix("${{ runner.temp }}/").unwrap())
    }

    /// The status of the last step that ran, and the output of all.
    pub fn run(&self, workspace: &Project, inputs: &[(&str, &str)]) -> Run {
        let definition = self.definition();
        for file in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
            fs::write(self.temp.path(file), "").unwrap();
        }
        let mut job = Run { status: None, stdout: String::new(), stderr: String::new() };
        for step in steps(&definition).filter(|step| step["run"].is_string()) {
            let variables = step["env"].as_object().into_iter().flatten();
            let variables = variables.map(|(name, value)| (name.as_str(), input(value, inputs, &definition)));
            let run = self.run_step(step, variables.collect(), workspace);
            job = Run { status: run.status, stdout: job.stdout + &run.stdout, stderr: job.stderr + &run.stderr };
            if job.status != Some(0) {
                break;
            }
        }
        job
    }

    /// What the steps wrote to the file that this variable names.
    pub fn written_to(&self, variable: &str) -> String {
        fs::read_to_string(self.temp.path(variable)).unwrap()
    }

    fn run_step(&self, step: &Value, variables: Vec<(&str, &str)>, workspace: &Project) -> Run {
        let script = step["run"].as_str().unwrap();
        assert!(step["shell"] == "bash" && step["if"].is_null() && !script.contains("${{"), "unsupported: {step}");
        let mut bash = command("bash", &workspace.path(""));
        bash.args(["--noprofile", "--norc", "-e", "-o", "pipefail", "-c", script])
            .envs([("GITHUB_ACTIONS", "true"), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")])
            .envs(["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"].map(|file| (file, self.temp.path(file))))
            .env("GITHUB_ACTION_PATH", self.action.path(""))
            .env("GITHUB_WORKSPACE", workspace.path(""))
            .env("RUNNER_TEMP", self.temp.path(""))
            .env("PATH", path_with(self.written_to("GITHUB_PATH").lines().map(PathBuf::from)))
            .envs(variables);
        Run::of(&mut bash)
    }

    fn definition(&self) -> Value {
        yaml::parse(&fs::read_to_string(self.action.path("action.yml")).unwrap())
    }
}

fn steps(definition: &Value) -> impl Iterator<Item = &Value> {
    definition["runs"]["steps"].as_array().unwrap().iter()
}

fn input<'a>(expression: &Value, given: &[(&str, &'a str)], definition: &'a Value) -> &'a str {
    let name = expression.as_str().and_then(|text| text.strip_prefix("${{ inputs.")?.strip_suffix(" }}")).unwrap();
    let default = definition["inputs"][name]["default"].as_str().unwrap();
    given.iter().find(|(key, _)| *key == name).map_or(default, |(_, value)| value)
}
