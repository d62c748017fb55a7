//! The lesser of a length and a constant can lie inside a character too.

use rmcp::{handler::server::wrapper::Parameters, tool};

#[tool]
fn teaser(Parameters(blurb): Parameters<String>) -> String {
    blurb[..blurb.len().min(60)].to_owned() //~ panic_in_tool
}

#[tool]
fn spine(Parameters(mut title): Parameters<String>) -> String {
    title.truncate(24); //~ panic_in_tool
    title
}

#[tool]
fn first_titles(Parameters(mut titles): Parameters<Vec<String>>) -> String {
    titles.truncate(10);
    titles[..titles.len().min(3)].join(", ")
}

#[tool]
fn ascii_spine(Parameters(mut title): Parameters<String>) -> String {
    if title.is_ascii() {
        title.truncate(24);
    }
    title
}

#[tool]
fn is_stocked(Parameters(title): Parameters<String>) -> String {
    let pattern = regex::Regex::new(&format!("^{}$", regex::escape(&title))).unwrap();
    pattern.is_match(&shop::titles()).to_string()
}
