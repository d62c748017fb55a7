//! The implementation of `cargo mcp-lint`. The command line is the public interface; this library is not.

mod driver;
mod finding;
mod fix;
mod flow;
#[path = "../lints/mod.rs"]
mod lints;
mod output;
mod policy;
mod program;
mod protocol;
mod sdk;
mod source;
mod syntax;
mod value;
mod workspace;

#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use driver::fuzzing;
pub use driver::run;
