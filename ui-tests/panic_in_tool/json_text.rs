//! What `as_str` gives of a JSON argument is free text, with no type written out.

use serde_json::{Value, json};

fn headline(arguments: &Value) -> String {
    let story = arguments["story"].as_str().unwrap_or_default();
    if story.len() > 40 { story[..40].to_owned() } else { story.to_owned() } //~ panic_in_tool
}

fn serve(request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } });
    }
    match params["name"].as_str() {
        Some("headline") => {
            let content = json!([{ "type": "text", "text": headline(&params["arguments"]) }]);
            json!({ "jsonrpc": "2.0", "id": id, "result": { "content": content } })
        }
        _ => json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32602, "message": "unknown tool" } }),
    }
}
