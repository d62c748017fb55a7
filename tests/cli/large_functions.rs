//! A large function sees its arguments blurred. What decides its outcome must still be seen.

use crate::project::{Project, with_tool};

fn large(body: &str) -> String {
    "let _unused = 1;\n".repeat(100) + body
}

#[test]
fn a_reply_that_is_sent_from_one_keeps_its_failure() {
    let send = large(
        r#"match outcome {
            Ok(text) => println!("{}", json!({ "jsonrpc": "2.0", "id": 1, "result": { "content": text } })),
            Err(text) => println!("{}", json!({ "jsonrpc": "2.0", "id": 1, "error": { "code": -32603, "message": text } })),
        }"#,
    );
    let server = format!(
        r#"use serde_json::{{Value, json}};
        fn answer(request: Value) {{
            if request["method"] == "tools/call" && request["params"]["name"] == "notes" {{
                send(std::fs::read_to_string("notes.txt").map_err(|error| format!("{{error:?}}")));
            }}
        }}
        fn send(outcome: Result<String, String>) {{ {send} }}"#
    );
    Project::empty().file("server.rs", server).run("server.rs").says("[debug_error_leak]").says("tool `notes`");
}

#[test]
fn a_panic_in_one_is_found() {
    let log = format!("fn log(error: std::io::Error, label: String) {{ {} }}", large("let _short = &label[..8];"));
    let body = r#"if let Err(error) = std::fs::read("a") { log(error, a) } Ok(String::new())"#;
    Project::with_lib(with_tool(body, &log)).run("").says("tool `hard` can panic");
}

#[test]
fn a_request_with_a_constant_name_reaches_only_its_arm() {
    let arms = large(r#"match request["name"].as_str() { Some("safe") => Ok(String::new()), _ => Err(no()) }"#);
    let items = format!(
        r#"fn no() -> ErrorData {{ ErrorData::internal_error("the shelf is full", None) }}
        fn forward(request: Value) -> Result<String, ErrorData> {{ {arms} }}"#
    );
    let run =
        |name| Project::with_lib(with_tool(&format!(r#"forward(json!({{ "name": "{name}" }}))"#), &items)).run("");
    run("safe").never_says("tool `hard`");
    run("other").says("tool `hard`");
}
