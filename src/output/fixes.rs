//! Says what `--fix` did, or would do.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::prose::{count, list};
use crate::fix::{Journal, Obstacle, Plan};
use crate::source::printable_line;
use crate::workspace::relative;

const ON_THE_WIRE: &str = "these fixes change the replies on the wire; review them, and any test or client that expects \
                           the old replies";

pub fn write_done(out: &mut dyn Write, journal: &Journal, base: &Path) -> io::Result<()> {
    write_changed(out, "fixed", journal.written.iter(), base)?;
    for message in &journal.unmended {
        writeln!(out, "note: still reported after its fix, so do not fix it again: {}", printable_line(message))?;
    }
    write_left_alone(out, &journal.left_alone, base)
}

pub fn write_planned(out: &mut dyn Write, plan: &Plan, base: &Path) -> io::Result<()> {
    write_changed(out, "would fix", plan.rewrites.iter().map(|(path, rewrite)| (path, &rewrite.lints)), base)?;
    if plan.postponed > 0 {
        let changes = count(plan.postponed, "change");
        writeln!(out, "note: the patch lacks {changes} that would overlap it; apply it and run again")?;
    }
    write_left_alone(out, &plan.left_alone, base)
}

fn write_changed<'a>(
    out: &mut dyn Write,
    verb: &str,
    files: impl ExactSizeIterator<Item = (&'a PathBuf, &'a BTreeSet<&'static str>)>,
    base: &Path,
) -> io::Result<()> {
    if files.len() == 0 {
        return Ok(());
    }
    for (path, lints) in files {
        let lints = list(lints.iter().map(|lint| format!("`{lint}`")), usize::MAX);
        writeln!(out, "{verb} {} for {lints}", printable_line(&relative(path, base)))?;
    }
    writeln!(out, "note: {ON_THE_WIRE}")
}

fn write_left_alone(out: &mut dyn Write, files: &BTreeMap<PathBuf, Obstacle>, base: &Path) -> io::Result<()> {
    files.iter().try_for_each(|(path, obstacle)| {
        writeln!(out, "{}", printable_line(&format!("cannot fix {}: {obstacle}", relative(path, base))))
    })
}
