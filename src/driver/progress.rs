//! A line on the terminal that shows that a long run is getting on.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::arguments::Arguments;
use crate::source::tally::{EVALUATIONS, FILES_READ};

const SILENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Progress {
    /// `None` if nobody is watching.
    started: Option<Instant>,
}

impl Progress {
    pub fn start(arguments: &Arguments) -> Self {
        let can_redraw = io::stderr().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
        Progress { started: (can_redraw && !arguments.quiet).then(Instant::now) }
    }

    /// `work` must print nothing. The line is gone when this returns.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(started) = self.started else { return work() };
        thread::scope(|scope| {
            let (_working, finished) = mpsc::channel();
            scope.spawn(move || draw_until(&finished, started, &mut io::stderr()));
            work()
        })
    }
}

fn draw_until(finished: &Receiver<()>, started: Instant, terminal: &mut dyn Write) -> io::Result<()> {
    let mut width = 0;
    while finished.recv_timeout(SILENCE.saturating_sub(started.elapsed()).max(REDRAW)) == Err(RecvTimeoutError::Timeout)
    {
        let (seconds, files, evaluations) = (started.elapsed().as_secs(), FILES_READ.get(), EVALUATIONS.get());
        let line = format!("mcp-lint: {seconds}s; files read: {files}; evaluations: {evaluations}");
        width = line.len();
        terminal.write_all(format!("\r{line}").as_bytes())?;
    }
    if width > 0 { write!(terminal, "\r{:width$}\r", "") } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_short_run_draws_nothing() {
        let (_, finished) = mpsc::channel();
        let mut terminal = Vec::new();
        draw_until(&finished, Instant::now(), &mut terminal).unwrap();
        assert_eq!(terminal, b"");
    }

    #[test]
    fn a_long_run_draws_a_line_and_wipes_it() {
        let (working, finished) = mpsc::channel();
        let (mut screen, mut terminal) = io::pipe().unwrap();
        thread::spawn(move || draw_until(&finished, Instant::now() - SILENCE, &mut terminal));
        screen.read_exact(&mut [0]).unwrap();
        drop(working);
        let shown = io::read_to_string(screen).unwrap();
        let [.., last, wipe, ""] = shown.split('\r').collect::<Vec<_>>()[..] else { panic!("{shown:?}") };
        assert!(last.starts_with("mcp-lint: ") && last.contains("files read"), "{last}");
        assert_eq!(wipe, " ".repeat(last.len()));
    }
}
