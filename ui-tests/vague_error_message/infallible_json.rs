//! Writing a `serde_json::Value` cannot fail, so the arm for its error is dead. Parsing one can.

use rmcp::tool;
use serde_json::{Value, json};

fn pretty(dishes: &Value) -> Result<String, serde_json::Error> {
    serde_json::to_string_pretty(&json!({ "dishes": dishes }))
}

#[tool]
fn menu() -> Result<String, String> {
    pretty(&kitchen::dishes()).map_err(|_| "Something went wrong".to_owned())
}

#[tool]
fn specials() -> Result<String, String> {
    let specials = serde_json::from_str::<Value>(&kitchen::specials());
    specials.map(|dishes| dishes.to_string()).map_err(|_| "Something went wrong".to_owned()) //~ vague_error_message
}
