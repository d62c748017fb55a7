//! A server that names no revision is judged by the newest, in which -32002 is gone.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    match request["method"].as_str() {
        Some("tools/call") => refusal(id, -32602, "Unknown tool"),
        Some("resources/read") => refusal(id, -32002, "no such exhibit"), //~ legacy_error_code
        Some("prompts/get") => refusal(id, -32019, "the guides are on strike"), //~ legacy_error_code
        _ => refusal(id, -32601, "Method not found"),
    }
}

fn refusal(id: &Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
