//! `--message-format`, which as in Cargo is a list of names that together choose one format.

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::output::Palette;
use crate::output::json::Rendering;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    Human,
    Short,
    Json,
    #[value(hide = true)]
    JsonDiagnosticShort,
    #[value(hide = true)]
    JsonDiagnosticRenderedAnsi,
    #[value(hide = true)]
    JsonRenderDiagnostics,
}

#[derive(Clone, Copy)]
pub enum Format {
    Text(Layout),
    Json(Rendering),
    /// Diagnostics as text, and only the closing line as JSON.
    TextThenJson(Layout),
}

#[derive(Clone, Copy)]
pub enum Layout {
    Human,
    Short,
}

impl Format {
    pub fn from_names(names: &[FormatName]) -> Result<Self> {
        let has = |name| names.contains(&name);
        let only = |name| names.iter().all(|&given| given == name);
        let is_short = has(FormatName::JsonDiagnosticShort);
        Ok(if only(FormatName::Human) {
            Format::Text(Layout::Human)
        } else if only(FormatName::Short) {
            Format::Text(Layout::Short)
        } else if has(FormatName::Human) || has(FormatName::Short) {
            bail!("--message-format was given two kinds of format; choose one")
        } else if has(FormatName::JsonRenderDiagnostics) {
            Format::TextThenJson(if is_short { Layout::Short } else { Layout::Human })
        } else if is_short {
            Format::Json(Rendering::Short)
        } else if has(FormatName::JsonDiagnosticRenderedAnsi) {
            Format::Json(Rendering::Human(Palette::Ansi))
        } else {
            Format::Json(Rendering::Human(Palette::Plain))
        })
    }
}
