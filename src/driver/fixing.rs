//! The steps of `--fix` and of `--fix --diff`.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail};

use super::check::Check;
use super::console::Console;
use crate::fix::{Bounds, Journal, Plan};
use crate::output::{fixes, patch};
use crate::source::printable;

/// A fix can overlap another, or bring a further fault into view.
const MAX_ROUNDS: usize = 4;

/// Fixes and checks again until nothing more applies. Returns the last check.
pub fn write(check: impl Fn() -> Result<Check>, bounds: &Bounds, base: &Path, console: &Console) -> Result<Check> {
    let mut journal = Journal::default();
    let mut latest = check();
    for _ in 0..MAX_ROUNDS {
        let Ok(Check { analysis, verdict }) = &latest else { break };
        if !journal.apply(verdict, &analysis.sources, bounds) || journal.has_failed() {
            break;
        }
        latest = check();
    }
    console.stderr(|out| fixes::write_done(out, &journal, base))?;
    match (journal.has_failed(), journal.written.is_empty()) {
        (false, _) => latest,
        (true, true) => bail!("`--fix` did not finish; no file was written"),
        (true, false) => bail!("`--fix` did not finish; only the files listed as fixed were written"),
    }
}

pub fn preview(check: &Check, bounds: &Bounds, base: &Path, console: &Console) -> Result<()> {
    let plan = Plan::new(
        check.verdict.findings.iter().map(|(finding, _)| finding),
        &check.analysis.sources,
        bounds,
        |_, _| Ok(()),
    );
    let mut exact = Vec::new();
    patch::write(&mut exact, &plan, base)?;
    // A patch must keep every byte, but a terminal would obey some of them.
    let text = String::from_utf8(exact)?;
    let text = if io::stdout().is_terminal() { printable(&text.replace("\r\n", "\n")) } else { text };
    console.stdout(|out| out.write_all(text.as_bytes()))?;
    console.stderr(|out| fixes::write_planned(out, &plan, base))
}
