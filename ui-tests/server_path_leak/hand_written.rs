//! A path that the operating system supplies.

use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    if request["method"] == "tools/call" && request["params"]["name"] == "scans" {
        let folder = std::env::temp_dir().join("scans");
        let (text, failed) = match std::fs::read_to_string(&folder) {
            Ok(scans) => (scans, false),
            Err(error) => (format!("cannot list {}: {error}", folder.display()), true), //~ server_path_leak
        };
        let result = json!({ "content": [{ "type": "text", "text": text }], "isError": failed });
        return json!({ "jsonrpc": "2.0", "id": id, "result": result });
    }
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "Unknown tool" } })
}
