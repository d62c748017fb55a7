//! A connection string from the environment.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    if request["method"] == "tools/call" && request["params"]["name"] == "patients" {
        let (text, failed) = patients().map_or_else(|failure| (failure, true), |patients| (patients, false));
        let result = json!({ "content": [{ "type": "text", "text": text }], "isError": failed });
        return json!({ "jsonrpc": "2.0", "id": id, "result": result });
    }
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "Unknown tool" } })
}

fn patients() -> Result<String, String> {
    let address = std::env::var("DATABASE_URL").unwrap_or_default();
    records::fetch(&address).map_err(|_| format!("cannot reach {address}")) //~ sensitive_error_leak
}
