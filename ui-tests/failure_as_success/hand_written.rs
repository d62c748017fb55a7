//! The helper that builds every reply has no `isError`.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "Method not found" } });
    }
    let outcome = match request["params"]["name"].as_str() {
        Some("menu") => std::fs::read_to_string("menu.txt"),
        _ => return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "Unknown tool" } }),
    };
    match outcome {
        Ok(text) => reply(id, text),
        Err(error) => reply(id, format!("Error: {error}")), //~ failure_as_success
    }
}

fn reply(id: &Value, text: String) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": { "content": [{ "type": "text", "text": text }] } })
}
