//! A hand-written client that decodes the result into a struct of its own.

use serde_json::{Value, json};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    result_type: String,
    content: Vec<Value>,
}

fn menu(bakery: &mut Connection) -> anyhow::Result<Vec<Value>> {
    let reply = bakery.request("tools/call", json!({ "name": "menu" }))?;
    let answer: Answer = serde_json::from_value(reply)?;
    if answer.result_type == "complete" {
        //~^ complete_as_success
        return Ok(answer.content);
    }
    anyhow::bail!("the bakery wants more input")
}
