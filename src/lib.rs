mod flow;
mod sdk;
mod program;
mod protocol;
mod source;
mod syntax;
mod value;
mod workspace;
