//! The choices are in the code and not in the text.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] == "tools/call" && params["name"] == "breakfast" {
        let result = match params["arguments"]["kind"].as_str().unwrap_or_default() {
            "cooked" | "cold" => json!({ "content": [{ "type": "text", "text": "ordered" }] }),
            other => {
                let text = format!("unknown breakfast '{other}'"); //~ unactionable_error_message
                json!({ "content": [{ "type": "text", "text": text }], "isError": true })
            }
        };
        return json!({ "jsonrpc": "2.0", "id": id, "result": result });
    }
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "Unknown tool" } })
}
