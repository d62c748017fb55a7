//! The command line. Runs the steps in order and turns the outcome into an exit status.

mod arguments;
mod build_flags;
mod check;
mod console;
mod emit;
mod fix_flags;
mod fixing;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod level_flags;
mod steps;

use std::ffi::OsString;
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, anyhow};

use arguments::Arguments;
use console::Console;

// Parsing and evaluation recurse as deep as the source nests. Stack pages that are never touched cost nothing.
const MAIN_STACK_BYTES: usize = 512 << 20;
const WORKER_STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
enum Status {
    Passed = 0,
    Denied = 1,
    CouldNotRun = 2,
}

/// Runs the command. The first of `argv` is the program's name.
pub fn run(argv: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Arguments::from_argv(argv).unwrap_or_else(|error| error.exit());
    let console = Console::new(arguments.color);
    let status = on_deep_stacks(|| steps::run(&arguments, &console)).unwrap_or_else(|error| {
        console.report_failure(&error);
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

fn on_deep_stacks(work: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global().context("cannot start threads")?;
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("mcp-lint".to_owned()).stack_size(MAIN_STACK_BYTES);
        let outcome = builder.spawn_scoped(scope, work).context("cannot start a thread")?.join();
        outcome
            .map_err(|_| anyhow!("the check did not finish because of a bug in cargo-mcp-lint (see the panic above)"))?
    })
}
