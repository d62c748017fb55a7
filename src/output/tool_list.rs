//! `--list-tools`: each tool, and the ways in which its own code can fail.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use super::{Report, json, table};
use crate::flow::{Extent, SilenceKind, Tool};
use crate::protocol::Channel;
use crate::source::printable_line;

pub fn write_table(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let row = |entry: &Entry| {
        let name = entry.tool.name.map_or_else(|| "(named at run time)".to_owned(), |name| printable_line(&name));
        let sdk = entry.tool.sdk.as_ref().map_or_else(|| "hand-written".to_owned(), ToString::to_string);
        [name, report.place(entry.tool.span), sdk, entry.describe_failures()]
    };
    let rows: Vec<_> = entries(report).iter().map(row).collect();
    if rows.is_empty() { Ok(()) } else { table::write(out, ["TOOL", "DECLARED AT", "SDK", "FAILS AS"], &rows) }
}

pub fn write_json(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for Entry { tool, failures, codes, is_followed } in entries(report) {
        let Some(name) = tool.name else { continue };
        let line = Line {
            name: name.as_str(),
            file_name: report.file_name(tool.span.file),
            line: report.sources().start(tool.span).line,
            sdk: tool.sdk.as_ref().filter(|used| !used.is_customary()).map_or("none", |used| used.sdk.name),
            failures,
            codes,
            followed: is_followed,
        };
        json::write_line(out, &line)?;
    }
    Ok(())
}

struct Entry<'a> {
    tool: &'a Tool,
    failures: BTreeSet<Failure>,
    /// Those of its protocol errors, as far as they are known.
    codes: BTreeSet<i64>,
    is_followed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Failure {
    ProtocolError,
    IsError,
    Success,
    Panic,
}

#[derive(Serialize)]
#[serde(tag = "reason", rename = "tool")]
struct Line {
    name: &'static str,
    file_name: String,
    line: usize,
    sdk: &'static str,
    failures: BTreeSet<Failure>,
    codes: BTreeSet<i64>,
    followed: bool,
}

fn entries<'a>(report: &Report<'a>) -> Vec<Entry<'a>> {
    let analysis = report.scope.analysis;
    let mut failures = vec![BTreeSet::new(); analysis.tools.len()];
    let mut codes = vec![BTreeSet::new(); analysis.tools.len()];
    for reply in analysis.replies.iter().filter(|reply| reply.extent == Extent::Whole) {
        if let Some(tool) = reply.tool {
            failures[tool.0].insert(Failure::on(reply.channel));
            if reply.channel == Channel::ProtocolError {
                codes[tool.0].extend(reply.codes.iter().map(|code| code.number));
            }
        }
    }
    for silence in analysis.silences.iter().filter(|silence| matches!(silence.kind, SilenceKind::Panic(..))) {
        failures[silence.tool.0].insert(Failure::Panic);
    }
    let entries = report.scope.tools().into_iter().map(|ids| Entry {
        tool: analysis.tool(ids[0]),
        failures: ids.iter().flat_map(|id| &failures[id.0]).copied().collect(),
        codes: ids.iter().flat_map(|id| &codes[id.0]).copied().collect(),
        is_followed: ids.iter().all(|&id| analysis.tool(id).is_followed),
    });
    entries.collect()
}

impl Entry<'_> {
    fn describe_failures(&self) -> String {
        let known = self.failures.iter().map(|failure| failure.describe());
        let parts: Vec<_> = known.chain((!self.is_followed).then_some("(not fully followed)")).collect();
        if parts.is_empty() { "-".to_owned() } else { parts.join(", ") }
    }
}

impl Failure {
    fn on(channel: Channel) -> Self {
        match channel {
            Channel::ProtocolError => Failure::ProtocolError,
            Channel::IsError => Failure::IsError,
            Channel::Success => Failure::Success,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Failure::ProtocolError => "protocol error",
            Failure::IsError => "isError result",
            Failure::Success => "success",
            Failure::Panic => "panic",
        }
    }
}
