//! Runs the real binary on small projects in temporary folders.

mod arguments;
mod bad_input;
mod baseline;
mod discovery;
mod fix;
mod github;
mod gitlab;
mod human;
mod json;
mod levels;
mod project;
mod sarif;
mod selection;
mod settings;
mod since;
mod suppression;
