//! One file per lint: its declaration, its documentation and its check.

use crate::finding::Lint;

pub const ALL: &[&Lint] = &[];
