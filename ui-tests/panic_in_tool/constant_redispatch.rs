//! A tool calls a large dispatcher with a constant name, and reaches only that arm.

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};

struct App;

fn cut(text: &str) -> String {
    if text.len() > 20 { text[..20].to_string() } else { text.to_string() } //~ panic_in_tool
}

fn basic(tool_name: &str, text: &str) -> Result<String, ErrorData> {
    match tool_name {
        "whoami" => Ok("app".to_string()),
        "t0" => Ok(format!("{} 0", text.trim())),
        "t1" => Ok(format!("{} 1", text.trim())),
        "t2" => Ok(format!("{} 2", text.trim())),
        "t3" => Ok(format!("{} 3", text.trim())),
        "t4" => Ok(format!("{} 4", text.trim())),
        "t5" => Ok(format!("{} 5", text.trim())),
        "t6" => Ok(format!("{} 6", text.trim())),
        "t7" => Ok(format!("{} 7", text.trim())),
        "t8" => Ok(format!("{} 8", text.trim())),
        "t9" => Ok(format!("{} 9", text.trim())),
        "t10" => Ok(format!("{} 10", text.trim())),
        "t11" => Ok(format!("{} 11", text.trim())),
        "t12" => Ok(format!("{} 12", text.trim())),
        "t13" => Ok(format!("{} 13", text.trim())),
        "t14" => Ok(format!("{} 14", text.trim())),
        "t15" => Ok(format!("{} 15", text.trim())),
        "t16" => Ok(format!("{} 16", text.trim())),
        "t17" => Ok(format!("{} 17", text.trim())),
        "t18" => Ok(format!("{} 18", text.trim())),
        "t19" => Ok(format!("{} 19", text.trim())),
        "shorten" => Ok(cut(text)),
        _ => Err(ErrorData::invalid_params(format!("unknown tool {tool_name}"), None)),
    }
}

fn greet(text: &str) -> Result<String, ErrorData> {
    Ok(format!("hello from {}", basic("whoami", text)?))
}

impl ServerHandler for App {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let args = request.arguments.clone().unwrap_or_default();
        let text = args.get("text").and_then(|v| v.as_str()).unwrap_or("");
        let out = match request.name.as_ref() {
            "greet" => greet(text)?,
            other => basic(other, text)?,
        };
        Ok(CallToolResult::success(vec![Content::text(out)]))
    }
}
