//! Runs other programs in a known environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The linter that Cargo built for these tests.
pub fn built_linter() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_cargo-mcp-lint"))
}

/// A program from `install-tools.sh`.
pub fn tool(relative: &str) -> PathBuf {
    let path = checkout().join("target/adoption-tools").join(relative);
    assert!(path.exists(), "{} is missing: run tests/adoption/install-tools.sh", path.display());
    path
}

pub fn command(program: impl AsRef<Path>, dir: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    // The tests may themselves run in a hook or in a workflow.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("GIT_") || name.starts_with("GITHUB_")) {
            command.env_remove(name);
        }
    }
    command.current_dir(dir).envs([
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("CARGO_TERM_COLOR", "never"),
        // Installs build for release. Unoptimised and in one folder, they take seconds and not minutes.
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
        ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
    ]);
    command.env("CARGO_TARGET_DIR", checkout().join("target/adoption-build"));
    command
}

pub fn path_with(first: impl IntoIterator<Item = PathBuf>) -> OsString {
    env::join_paths(first.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap()
}

/// Held during an install: Cargo unlocks the shared build folder before it takes the binary from there.
pub fn build_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}
