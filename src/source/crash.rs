//! Lets a panic carry word of what was being worked on, from whichever thread, up to the driver.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

/// A panic that was caught on its way up.
#[derive(Debug, Default)]
pub struct Crash {
    innermost: Option<String>,
    outermost: Option<String>,
}

impl Crash {
    /// Costs nothing unless `work` panics. What it leaves half done may then only be read for names.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Crash> {
        panic::catch_unwind(AssertUnwindSafe(work)).map_err(Crash::from_payload)
    }

    pub fn from_payload(payload: Box<dyn Any + Send>) -> Self {
        payload.downcast().map(|crash| *crash).unwrap_or_default()
    }

    /// Goes on unwinding.
    pub fn happened_in(mut self, subject: impl fmt::Display) -> ! {
        let slot = if self.innermost.is_none() { &mut self.innermost } else { &mut self.outermost };
        *slot = Some(subject.to_string());
        panic::resume_unwind(Box::new(self))
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the check did not finish because of a bug in cargo-mcp-lint")?;
        match (&self.innermost, &self.outermost) {
            (Some(inner), Some(outer)) => write!(f, ", while it was on {inner}, for {outer}"),
            (Some(only), None) => write!(f, ", while it was on {only}"),
            (None, _) => Ok(()),
        }
    }
}

impl std::error::Error for Crash {}
