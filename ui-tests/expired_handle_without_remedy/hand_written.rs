//! Two tools share the literal.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    let result = match (request["method"].as_str(), params["name"].as_str()) {
        (Some("tools/call"), Some("pay")) => lapsed(&params["arguments"]["booking"]),
        (Some("tools/call"), Some("choose_seat")) => lapsed(&params["arguments"]["booking"]),
        _ => return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "Unknown tool" } }),
    };
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

fn lapsed(booking: &Value) -> Value {
    let text = format!("booking {booking} expired after ten minutes"); //~ expired_handle_without_remedy
    json!({ "content": [{ "type": "text", "text": text }], "isError": true })
}
