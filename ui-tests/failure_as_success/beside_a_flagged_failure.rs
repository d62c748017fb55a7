//! A false success is reported where it is made, and not at the arm that flags the tool's other failures.

use serde_json::{Value, json};

struct Answer {
    text: String,
}

fn stock(arguments: &Value) -> Result<Value, String> {
    let title = arguments["title"].as_str().ok_or("title is missing")?;
    if shop::is_counting() {
        return Ok(json!({ "error": "the stock is being counted" })); //~ failure_as_success
    }
    Ok(json!({ "content": [{ "text": shop::stock(title) }] }))
}

fn price(arguments: &Value) -> Answer {
    if arguments["title"].is_null() {
        return Answer { text: "Error: title is missing".to_owned() }; //~ failure_as_success
    }
    Answer { text: shop::price(arguments) }
}

fn call(name: &str, arguments: &Value) -> Option<Result<Value, String>> {
    match name {
        "stock" => Some(stock(arguments)),
        "price" => Some(Ok(json!({ "content": [{ "text": price(arguments).text }] }))),
        _ => None,
    }
}

pub fn answer(request: &Value) -> Option<Value> {
    if request["method"] != "tools/call" {
        return None;
    }
    let result = match call(request["params"]["name"].as_str()?, &request["params"]["arguments"])? {
        Ok(result) => result,
        Err(text) => json!({ "content": [{ "text": text }], "isError": true }),
    };
    Some(json!({ "jsonrpc": "2.0", "id": 1, "result": result }))
}
