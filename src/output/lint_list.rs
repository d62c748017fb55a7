//! `--list-lints` and `--explain`, from the lints' declarations.

use std::io::{self, Write};

use serde::Serialize;

use super::{json, table};
use crate::finding::Lint;
use crate::lints;

pub fn write_table(out: &mut dyn Write) -> io::Result<()> {
    let row = |lint: &&Lint| [lint.name, lint.default.name(), lint.summary].map(str::to_owned);
    table::write(out, ["LINT", "DEFAULT", "FINDS"], &lints::ALL.iter().map(row).collect::<Vec<_>>())
}

pub fn write_json(out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(tag = "reason", rename = "lint")]
    struct Line {
        name: &'static str,
        default: &'static str,
        summary: &'static str,
    }
    lints::ALL.iter().try_for_each(|lint| {
        json::write_line(out, &Line { name: lint.name, default: lint.default.name(), summary: lint.summary })
    })
}

pub fn write_explanation(out: &mut dyn Write, lint: &Lint) -> io::Result<()> {
    write!(out, "## {}\n\nDefault level: `{}`\n\n{}", lint.name, lint.default.name(), lint.explanation())
}

/// The whole of `docs/lints.md`.
pub fn write_reference(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Lints\n\nThis page is the output of `cargo mcp-lint --explain all`.\n")?;
    writeln!(out, "| Lint | Default | Finds |\n| --- | --- | --- |")?;
    for Lint { name, default, summary, .. } in lints::ALL {
        writeln!(out, "| [`{name}`](#{name}) | {} | {} |", default.name(), summary.replace('|', "\\|"))?;
    }
    for lint in lints::ALL {
        writeln!(out)?;
        write_explanation(out, lint)?;
    }
    Ok(())
}
