//! -32002 under a revision that has it, and legacy numbers that are never sent as codes.

use serde_json::{Value, json};

const SERVER_ERROR_MAX: i64 = -32000;

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    match request["method"].as_str() {
        Some("initialize") => json!({ "jsonrpc": "2.0", "id": id, "result": { "protocolVersion": "2025-11-25" } }),
        Some("tools/call") => refusal(id, -32602, "Unknown tool", Value::Null),
        Some("resources/read") => refusal(id, -32002, "no such exhibit", Value::Null),
        Some("prompts/get") => refusal(id, -32603, "the archive is down", json!({ "archiveStatus": -32001 })),
        _ => refusal(id, -32601, "Method not found", Value::Null),
    }
}

fn refusal(id: &Value, code: i64, message: &str, data: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message, "data": data } })
}

fn is_worth_retrying(reply: &Value) -> bool {
    matches!(reply["error"]["code"].as_i64(), Some(-32001 | -32019..=-32010))
}
