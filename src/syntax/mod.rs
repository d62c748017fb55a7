//! Parses Rust into a small IR of our own. This is the only module that names `syn`.

mod attribute;
mod builtin_macros;
mod code;
mod format;
mod guard;
mod ir;
mod json;
mod lower;
mod macro_rules;
mod offsets;
mod outline;
mod parse;
mod query;
pub mod scan;
mod skim;

pub use attribute::{Attribute, Attributes};
pub use builtin_macros::{conditional_items, expand_builtin};
pub use code::{Code, identifiers, occurrences};
pub use ir::*;
pub use macro_rules::{MAX_EXPANSION_BYTES, MacroRules, Unexpanded};
pub use outline::Outline;
pub use parse::{Bodies, SyntaxError, parse_arguments, parse_block, parse_file, parse_items, parse_members};
