//! Sends a report to the right stream in the chosen format.

use anyhow::Result;

use super::console::Console;
use super::format::{Format, Layout};
use crate::output::{Report, human, json, short, tool_list};

pub fn write_diagnostics(report: &Report, format: Format, console: &Console) -> Result<()> {
    match format {
        Format::Text(layout) => write_text(report, layout, console),
        Format::Json(rendering) => console.stdout(|out| json::write(out, report, rendering)),
        Format::TextThenJson(layout) => {
            write_text(report, layout, console)?;
            console.stdout(|out| json::write_end(out, report))
        }
    }
}

/// Files that could not be read may hold tools, so they are still reported.
pub fn write_tools(report: &Report, format: Format, console: &Console) -> Result<()> {
    if let Format::Text(layout) = format {
        write_text(report, layout, console)?;
        console.stdout(|out| tool_list::write_table(out, report))
    } else {
        write_text(report, Layout::Short, console)?;
        console.stdout(|out| tool_list::write_json(out, report))
    }
}

fn write_text(report: &Report, layout: Layout, console: &Console) -> Result<()> {
    console.stderr(|out| match layout {
        Layout::Human => human::write(out, report, console.palette),
        Layout::Short => short::write(out, report),
    })
}
