//! Runs the real binary on small projects in temporary folders.

mod arguments;
mod bad_input;
mod baseline;
mod control_characters;
mod discovery;
mod endless;
mod fix;
mod github;
mod gitlab;
mod human;
mod json;
mod large_functions;
mod levels;
mod limits;
mod project;
mod sarif;
mod saved_files;
mod selection;
mod settings;
mod shapes;
mod since;
mod suppression;
