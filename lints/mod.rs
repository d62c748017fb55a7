//! One file per lint: its declaration, its documentation and its check.

mod complete_as_success;
mod debug_error_leak;
mod expired_handle_without_remedy;
mod failure_as_protocol_error;
mod failure_as_success;
mod legacy_error_code;
mod panic_in_tool;
mod reserved_error_code;
mod rewrites;
mod sensitive_error_leak;
mod server_path_leak;
mod shared;
mod tool_error_ends_server;
mod unactionable_error_message;
mod unchecked_is_error;
mod unknown_tool_response;
mod vague_error_message;

use crate::finding::Lint;

pub const ALL: &[&Lint] = &[
    &failure_as_protocol_error::LINT,
    &failure_as_success::LINT,
    &unknown_tool_response::LINT,
    &panic_in_tool::LINT,
    &tool_error_ends_server::LINT,
    &reserved_error_code::LINT,
    &complete_as_success::LINT,
    &unchecked_is_error::LINT,
    &debug_error_leak::LINT,
    &sensitive_error_leak::LINT,
    &vague_error_message::LINT,
    &expired_handle_without_remedy::LINT,
    &legacy_error_code::LINT,
    &server_path_leak::LINT,
    &unactionable_error_message::LINT,
];
