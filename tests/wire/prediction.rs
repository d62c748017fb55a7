//! What the linter expects of each tool.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::client::{Channel, Reply};
use crate::project::Run;

/// A line of `--list-tools`.
#[derive(Debug, Deserialize)]
pub struct Prediction {
    name: String,
    failures: Vec<Channel>,
    codes: Vec<i64>,
    followed: bool,
}

pub fn for_package(folder: &Path) -> BTreeMap<String, Prediction> {
    let mut linter = Command::new(env!("CARGO_BIN_EXE_cargo-mcp-lint"));
    linter.args(["--list-tools", "--message-format", "json"]).current_dir(folder);
    let mut predictions = BTreeMap::new();
    for line in Run::of(&mut linter).exits(0).json_lines() {
        let prediction = Prediction::deserialize(&line).unwrap();
        assert!(predictions.insert(prediction.name.clone(), prediction).is_none(), "listed twice: {line}");
    }
    predictions
}

impl Prediction {
    /// Each test tool ends in one way, so a prediction that also allows another is wrong.
    pub fn is_exactly(&self, reply: &Reply) -> bool {
        // On the wire, a failure that is sent as a success looks like no failure.
        let channels = if self.failures.is_empty() { &[Channel::Success] } else { self.failures.as_slice() };
        self.followed && channels == [reply.channel] && self.codes == reply.code.as_slice()
    }
}
