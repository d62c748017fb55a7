//! The edits that lints suggest.

pub mod call_tool;
mod imports;
mod layout;
pub mod sites;
