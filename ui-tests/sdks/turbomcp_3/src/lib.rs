//! From 3.0 on the `Err` of a `#[tool]` sets `isError`, but not that of a `call_tool` written by hand.

use turbomcp::prelude::*;

#[derive(Clone)]
struct Kiln;

#[server(name = "kiln")]
impl Kiln {
    #[tool("Reads the firing log")]
    async fn firings(&self) -> McpResult<String> {
        std::fs::read_to_string("firings.txt").map_err(|error| McpError::internal(error.to_string()))
    }
}

#[derive(Clone)]
struct Wheel;

impl McpHandler for Wheel {
    async fn call_tool(&self, name: &str, _: serde_json::Value, _: &RequestContext) -> McpResult<ToolResult> {
        match name {
            "spin" => Err(McpError::internal("the wheel is unplugged")), //~ failure_as_protocol_error
            "trim" => Ok(ToolResult::error("the pot is too wet to trim")),
            _ => Err(McpError::tool_not_found(name)),
        }
    }
}

async fn log(client: &Client<StdioTransport>) -> McpResult<Option<String>> {
    let result = client.call_tool("firings", None, None).await?;
    Ok((!result.has_error()).then(|| result.all_text()))
}
