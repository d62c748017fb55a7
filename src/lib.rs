mod finding;
mod flow;
#[path = "../lints/mod.rs"]
mod lints;
mod program;
mod protocol;
mod sdk;
mod source;
mod syntax;
mod value;
mod workspace;
