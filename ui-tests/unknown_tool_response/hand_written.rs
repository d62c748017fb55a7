//! -32601 is right for an unknown method, and wrong for an unknown tool.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    match request["method"].as_str() {
        Some("tools/call") => match request["params"]["name"].as_str() {
            Some("crossings") => {
                json!({ "jsonrpc": "2.0", "id": id, "result": { "content": [{ "type": "text", "text": "hourly" }] } })
            }
            _ => refusal(id, -32601, "Unknown tool"), //~ unknown_tool_response
        },
        _ => refusal(id, -32601, "Method not found"),
    }
}

fn refusal(id: &Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
