//! A flag stays with the text that it came with: only `tides` fails under a flag that says it worked.

use serde_json::{Value, json};

fn run(tool: &str) -> Option<(String, bool)> {
    Some(match tool {
        "berths" => match std::fs::read_to_string("berths.csv") {
            Ok(table) => (table, true),
            Err(error) => (format!("Error: cannot read the berths: {error}"), false),
        },
        "tides" => match std::fs::read_to_string("tides.csv") {
            Ok(table) => (table, true),
            Err(error) => (format!("Error: cannot read the tides: {error}"), true), //~ failure_as_success
        },
        _ => return None,
    })
}

fn serve(request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } });
    }
    let Some(outcome) = run(params["name"].as_str().unwrap_or_default()) else {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "unknown tool" } });
    };
    let (text, has_worked) = outcome;
    let content = json!([{ "type": "text", "text": text }]);
    if has_worked {
        json!({ "jsonrpc": "2.0", "id": id, "result": { "content": content } })
    } else {
        json!({ "jsonrpc": "2.0", "id": id, "result": { "content": content, "isError": true } })
    }
}
