//! A local macro holds the dispatch, so the finding sits on its call.

use serde_json::{Value, json};

macro_rules! dispatch {
    ($id:expr, $name:expr, $($tool:literal => $run:path),*) => {
        match $name {
            $($tool => match $run() {
                Ok(text) => json!({ "id": $id, "result": { "content": [{ "type": "text", "text": text }] } }),
                Err(error) => refusal($id, -32603, &error.to_string()),
            },)*
            _ => refusal($id, -32602, "Unknown tool"),
        }
    };
}

fn respond(id: Value, method: &str, params: &Value) -> Value {
    match method {
        "tools/call" => dispatch!(id, params["name"].as_str().unwrap_or_default(), "casks" => casks, "hops" => hops), //~ failure_as_protocol_error
        _ => refusal(id, -32601, "Method not found"),
    }
}

fn casks() -> std::io::Result<String> {
    std::fs::read_to_string("casks.txt")
}

fn hops() -> std::io::Result<String> {
    std::fs::read_to_string("hops.txt")
}

fn refusal(id: Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
