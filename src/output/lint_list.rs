//! `--list-lints` and `--explain`, from the lints' declarations.

use std::io::{self, Write};

use serde::Serialize;

use super::{json, table};
use crate::finding::{Group, Lint};
use crate::lints;

pub fn write_table(out: &mut dyn Write) -> io::Result<()> {
    let row = |lint: &&Lint| [lint.name, lint.group.name(), lint.default.name(), lint.summary].map(str::to_owned);
    table::write(out, ["LINT", "GROUP", "DEFAULT", "FINDS"], &lints::ALL.iter().map(row).collect::<Vec<_>>())
}

pub fn write_json(out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(tag = "reason", rename = "lint")]
    struct Line {
        name: &'static str,
        group: &'static str,
        default: &'static str,
        summary: &'static str,
    }
    lints::ALL.iter().try_for_each(|&&Lint { name, group, default, summary, .. }| {
        json::write_line(out, &Line { name, group: group.name(), default: default.name(), summary })
    })
}

pub fn write_explanation(out: &mut dyn Write, lint: &Lint) -> io::Result<()> {
    let (group, default) = (lint.group.name(), lint.default.name());
    write!(out, "## {}\n\nGroup: `{group}`. Default level: `{default}`.\n\n{}", lint.name, lint.explanation())
}

/// The whole of `docs/lints.md`.
pub fn write_reference(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Lints\n\nThis page is the output of `cargo mcp-lint --explain all`.\n")?;
    writeln!(out, "| Lint | Group | Default | Finds |\n| --- | --- | --- | --- |")?;
    for Lint { name, group, default, summary, .. } in lints::ALL {
        let summary = summary.replace('|', "\\|");
        writeln!(out, "| [`{name}`](#{name}) | {} | {} | {summary} |", group.name(), default.name())?;
    }
    writeln!(out, "\nA group's name can stand wherever a lint's does.\n\n| Group | Meaning |\n| --- | --- |")?;
    for group in Group::ALL {
        writeln!(out, "| `{}` | {} |", group.name(), group.summary())?;
    }
    for lint in lints::ALL {
        writeln!(out)?;
        write_explanation(out, lint)?;
    }
    Ok(())
}
