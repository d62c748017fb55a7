//! Flags that only matter to a build, accepted so that a `cargo clippy` command line works as it is.

use clap::{Arg, ArgAction, Command};

const SWITCHES: &[&str] = &[
    "all-features",
    "all-targets",
    "benches",
    "bins",
    "examples",
    "frozen",
    "ignore-rust-version",
    "keep-going",
    "lib",
    "locked",
    "no-default-features",
    "no-deps",
    "offline",
    "release",
    "tests",
];
const VALUED: &[&str] = &["bench", "bin", "example", "features", "jobs", "profile", "target", "target-dir", "test"];

pub fn accept(command: Command) -> Command {
    let hidden = |name: &'static str, action| Arg::new(name).long(name).action(action).hide(true);
    command
        .args(SWITCHES.iter().map(|name| hidden(name, ArgAction::SetTrue)))
        .args(VALUED.iter().map(|name| hidden(name, ArgAction::Append)))
        .mut_arg("features", |features| features.short('F'))
        .mut_arg("jobs", |jobs| jobs.short('j'))
        .mut_arg("release", |release| release.short('r'))
}
