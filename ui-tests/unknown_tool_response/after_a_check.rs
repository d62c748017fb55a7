//! A check that lets a name pass with `Ok(())` answers nothing. The finding belongs to the dispatch.

use serde_json::{Value, json};

fn is_noisy(tool: &str) -> bool {
    matches!(tool, "ring")
}

fn check_hours(tool: &str, is_open: bool) -> Result<(), String> {
    if !is_noisy(tool) {
        return Ok(());
    }
    if is_open { Ok(()) } else { Err("the shop is closed; ring after nine".to_owned()) }
}

fn sound_of(tool: &str) -> Option<&'static str> {
    match tool {
        "ring" => Some("rung"),
        "knock" => Some("knocked"),
        _ => None,
    }
}

fn run(tool: &str, is_open: bool) -> Result<&'static str, String> {
    check_hours(tool, is_open)?;
    let complaint = format!("Unknown tool: {tool}");
    let Some(sound) = sound_of(tool) else {
        return Err(complaint); //~ unknown_tool_response
    };
    Ok(sound)
}

fn serve(request: &Value, is_open: bool) -> Value {
    let id = &request["id"];
    if request["method"] != "tools/call" {
        return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } });
    }
    let result = match run(request["params"]["name"].as_str().unwrap_or_default(), is_open) {
        Ok(text) => json!({ "content": [{ "type": "text", "text": text }] }),
        Err(text) => json!({ "content": [{ "type": "text", "text": text }], "isError": true }),
    };
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}
