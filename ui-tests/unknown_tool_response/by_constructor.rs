//! The answer starts in the dispatch. The constructor that it goes through is not shown as its start.

use serde_json::{Value, json};

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    content: Value,
    is_error: bool,
}

impl Outcome {
    fn new(text: String, is_error: bool) -> Self {
        Self { content: json!([{ "type": "text", "text": text }]), is_error }
    }
}

fn run(tool: &str) -> Outcome {
    match tool {
        "ring" => Outcome::new("rung".to_owned(), false),
        _ => Outcome::new(format!("unknown tool: {tool}"), true), //~ unknown_tool_response
    }
}

fn serve(request: &Value) -> Value {
    let id = &request["id"];
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } });
    }
    json!({ "jsonrpc": "2.0", "id": id, "result": run(request["params"]["name"].as_str().unwrap_or_default()) })
}
