//! `cargo install` away from the checkout.

use crate::project::{Project, Run};
use crate::repository::{snapshot, url};
use crate::tools::{build_lock, checkout, command, path_with};

#[test]
fn installs_from_git_without_the_lock_file() {
    let source = snapshot();
    installs_and_lints_the_example(&["--git", &url(&source), "cargo-mcp-lint"]);
}

#[test]
fn installs_from_the_package() {
    let (source, output) = (snapshot(), Project::empty());
    let mut package = command("cargo", &source.path(""));
    Run::of(package.args(["package", "--locked", "--no-verify", "--target-dir"]).arg(output.path(""))).exits(0);

    let name = concat!(env!("CARGO_PKG_NAME"), "-", env!("CARGO_PKG_VERSION"));
    // Without `-m` the files keep an old date, and Cargo would take an earlier build for theirs.
    Run::of(command("tar", &output.path("")).args(["-xmzf", &format!("package/{name}.crate")])).exits(0);
    installs_and_lints_the_example(&["--path", output.path(name).to_str().unwrap()]);
}

fn installs_and_lints_the_example(source: &[&str]) {
    let root = Project::empty();
    let lock = build_lock();
    Run::of(command("cargo", &root.path("")).args(["install", "--root", "."]).args(source)).exits(0);
    drop(lock);
    assert!(root.path("bin/cargo-mcp-lint").is_file());

    let mut lint = command("cargo", &checkout().join("examples/bookshop"));
    lint.args(["mcp-lint", "-D", "warnings"]).env("PATH", path_with([root.path("bin")]));
    Run::of(&mut lint).exits(1).says("tool `search` reports a failure as a JSON-RPC error");
}
