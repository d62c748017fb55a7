//! Standard output and standard error: buffering, colour and closed pipes.

use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use anyhow::{Context, Result};
use clap::ColorChoice;
use clap::builder::styling::AnsiColor;

use crate::output::Palette;
use crate::source::printable_line;

pub struct Console {
    /// For standard error. Standard output is never coloured.
    pub palette: Palette,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let has_color = match choice {
            // This honours NO_COLOR, CLICOLOR_FORCE and TERM.
            ColorChoice::Auto => AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        };
        Console { palette: if has_color { Palette::Ansi } else { Palette::Plain } }
    }

    pub fn stdout(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write_buffered(io::stdout().lock(), write).context("cannot write to standard output")
    }

    pub fn stderr(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        // Older Windows consoles need the escape sequences translated.
        write_buffered(AutoStream::always(io::stderr().lock()), write).context("cannot write to standard error")
    }

    pub fn report_failure(&self, error: &anyhow::Error) {
        let style = match self.palette {
            Palette::Ansi => AnsiColor::BrightRed.on_default().bold(),
            Palette::Plain => Default::default(),
        };
        let cause = printable_line(&format!("{error:#}"));
        // If this fails too, only the exit status is left to tell.
        let _ = self.stderr(|out| writeln!(out, "{style}error{style:#}: {cause}"));
    }
}

fn write_buffered(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(stream);
    match write(&mut out).and_then(|()| out.flush()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
