//! One file per lint: its declaration, its documentation and its check.

mod complete_as_success;
mod debug_error_leak;
mod describe;
mod failure_as_protocol_error;
mod reserved_error_code;
mod vague_error_message;

use crate::finding::Lint;

pub const ALL: &[&Lint] = &[
    &failure_as_protocol_error::LINT,
    &vague_error_message::LINT,
    &reserved_error_code::LINT,
    &debug_error_leak::LINT,
    &complete_as_success::LINT,
];
