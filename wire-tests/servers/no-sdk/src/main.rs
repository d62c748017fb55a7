use serde_json::{Value, json};

const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const INTERNAL_ERROR: i64 = -32603;

struct RpcError {
    code: i64,
    message: String,
}

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

fn text_result(text: &str, is_error: bool) -> Value {
    json!({ "content": [{ "type": "text", "text": text }], "isError": is_error })
}

fn call_tool(params: &Value) -> Result<Value, RpcError> {
    match params["name"].as_str().unwrap_or_default() {
        "succeeds" => Ok(text_result("hello", false)),
        "failed_result" => Ok(text_result("the notebook is locked", true)),
        "failure_as_text" => match read_notes() {
            Ok(notes) => Ok(text_result(&notes, false)),
            Err(error) => Ok(text_result(&format!("Error: {error}"), false)),
        },
        "internal_error" => {
            let notes = read_notes().map_err(|error| RpcError { code: INTERNAL_ERROR, message: error.to_string() })?;
            Ok(text_result(&notes, false))
        }
        "own_code" => Err(RpcError { code: 4001, message: "the notebook is full".to_owned() }),
        unknown => Err(RpcError { code: INVALID_PARAMS, message: format!("unknown tool: {unknown}") }),
    }
}

fn answer(request: &Value) -> Result<Value, RpcError> {
    match request["method"].as_str().unwrap_or_default() {
        "initialize" => Ok(json!({
            "protocolVersion": "2025-11-25",
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "notes", "version": "1" },
        })),
        "tools/list" => {
            let names = ["succeeds", "failed_result", "failure_as_text", "internal_error", "own_code"];
            Ok(json!({ "tools": names.map(|name| json!({ "name": name, "inputSchema": { "type": "object" } })) }))
        }
        "tools/call" => call_tool(&request["params"]),
        unknown => Err(RpcError { code: METHOD_NOT_FOUND, message: format!("unknown method: {unknown}") }),
    }
}

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let response = match answer(&request) {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err(RpcError { code, message }) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
            }
        };
        println!("{response}");
    }
    Ok(())
}
