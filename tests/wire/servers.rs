//! The workspace of test servers, and its build.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::project::Run;

pub struct Servers {
    root: PathBuf,
    target: PathBuf,
}

impl Servers {
    /// `wire-tests/`, built once for all tests.
    pub fn committed() -> &'static Self {
        static BUILT: OnceLock<Servers> = OnceLock::new();
        BUILT.get_or_init(|| Servers::build(Path::new(env!("CARGO_MANIFEST_DIR")).join("wire-tests")))
    }

    /// Builds all members: a subset would select other features, and so build the dependencies again.
    fn build(root: PathBuf) -> Self {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("wire-build");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--workspace", "--locked", "--target-dir"]).arg(&target).current_dir(&root);
        Run::of(&mut cargo).exits(0);
        Servers { root, target }
    }

    pub fn names(&self) -> BTreeSet<String> {
        let entries = fs::read_dir(self.root.join("servers")).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn folder(&self, server: &str) -> PathBuf {
        self.root.join("servers").join(server)
    }

    pub fn program(&self, server: &str) -> PathBuf {
        self.target.join("debug").join(format!("wire-{server}{EXE_SUFFIX}"))
    }
}
