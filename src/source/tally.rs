//! How far the run has come, for the progress line.

use std::sync::atomic::{AtomicUsize, Ordering};

pub static FILES_READ: Tally = Tally(AtomicUsize::new(0));
pub static EVALUATIONS: Tally = Tally(AtomicUsize::new(0));

pub struct Tally(AtomicUsize);

impl Tally {
    pub fn add_one(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}
