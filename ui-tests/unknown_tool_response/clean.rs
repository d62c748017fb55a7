//! The fallback arm for an argument is not the one for the tool's name.

use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};

struct Ferry;

impl ServerHandler for Ferry {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        match request.name.as_ref() {
            "fare" => Ok(match arguments["deck"].as_str() {
                Some("upper") => CallToolResult::success(vec![ContentBlock::text("4 coins")]),
                _ => CallToolResult::error(vec![ContentBlock::text("unknown deck: only upper is open")]),
            }),
            other => Err(ErrorData::invalid_params(format!("no tool {other}"), None)),
        }
    }
}
