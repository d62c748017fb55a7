//! Reads YAML files and the snippets in the manual.

use std::fs;

use serde_json::Value;

use crate::project::Run;
use crate::tools::{checkout, command, tool};

/// Uses the parser that came with pre-commit, which spares the quick tests a dependency.
pub fn parse(text: &str) -> Value {
    let script = "import json, sys, yaml; print(json.dumps(yaml.safe_load(sys.argv[1])))";
    let run = Run::of(command(tool("python/bin/python"), checkout()).args(["-c", script, text])).exits(0);
    serde_json::from_str(&run.stdout).unwrap()
}

/// The block of `docs/ci.md` whose first line is a comment with this file name.
pub fn documented(file: &str) -> String {
    let manual = fs::read_to_string(checkout().join("docs/ci.md")).unwrap();
    let (_, rest) = manual.split_once(&format!("```yaml\n# {file}\n")).expect("docs/ci.md shows this file");
    rest.split_once("```").unwrap().0.to_owned()
}
