//! The edits that lints suggest.

pub mod call_tool;
mod imports;
mod layout;
mod rmcp_code;
pub mod sites;
