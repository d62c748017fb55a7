//! A helper looks at a body to choose the channel, by a test that the analysis cannot decide.

use rmcp::{model::CallToolResult, model::ContentBlock, tool};
use serde_json::{Value, json};

fn reply(body: Value) -> CallToolResult {
    let content = vec![ContentBlock::text(body.to_string())];
    if verdicts::is_bad(&body) { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

#[tool(description = "Reads the rota")]
fn read_rota() -> CallToolResult {
    reply(match std::fs::read_to_string("rota.txt") {
        Ok(rota) => json!({ "success": true, "rota": rota }),
        Err(error) => json!({ "success": false, "error": format!("cannot read the rota: {error}") }),
    })
}
