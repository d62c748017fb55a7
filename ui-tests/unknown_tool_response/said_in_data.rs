//! The message is the same for every failure, and only `data` tells that there is no such tool.

use serde_json::{Value, json};

fn run(tool: &str) -> Result<&'static str, String> {
    match tool {
        "heads" => Ok("heads"),
        "tails" => Ok("tails"),
        _ => Err(format!("Unknown tool: {tool}")), //~ unknown_tool_response
    }
}

fn serve(request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } });
    }
    match run(params["name"].as_str().unwrap_or_default()) {
        Ok(side) => json!({ "jsonrpc": "2.0", "id": id, "result": { "content": [{ "type": "text", "text": side }] } }),
        Err(why) => {
            let error = json!({ "code": -32603, "message": "Tool execution failed", "data": why });
            json!({ "jsonrpc": "2.0", "id": id, "error": error })
        }
    }
}
