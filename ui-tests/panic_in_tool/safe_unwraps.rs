//! Unwraps and slices on outside data that cannot fail.

use std::convert::Infallible;
use std::process::{Command, Stdio};
use std::str::FromStr;

use regex::Regex;
use rmcp::{handler::server::wrapper::Parameters, tool};
use serde_json::json;

struct Shelf(String);

impl FromStr for Shelf {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Shelf(text.to_owned()))
    }
}

#[tool(description = "Files a title")]
fn file_title(Parameters(title): Parameters<String>) -> Result<String, String> {
    let shelf: Shelf = title.parse().unwrap();
    let first_word = title.split(' ').next().unwrap();
    let entry = json!({ "title": title });
    let shown = entry["title"].as_str().unwrap();
    let mut sorter = Command::new("sort").stdout(Stdio::piped()).spawn().map_err(|e| format!("cannot sort: {e}"))?;
    let _sorted = sorter.stdout.take().unwrap();
    let pattern = Regex::new("([a-z]+)").unwrap();
    for found in pattern.captures_iter(&title) {
        let start = found.get(1).unwrap().start();
        println!("{}", &title[start + 2..]);
    }
    Ok(format!("{shown} is under {first_word} on {}", shelf.0))
}

#[tool(description = "Counts copies")]
fn count_copies(Parameters(count): Parameters<String>) -> String {
    let count: u32 = count.parse().unwrap(); //~ panic_in_tool
    format!("{count} copies")
}
