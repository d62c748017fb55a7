use rmcp::model::{CallToolRequestParams, CallToolResult, Content, ErrorCode};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub struct Harbour;

impl ServerHandler for Harbour {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "depth" => Ok(CallToolResult::success(vec![Content::text("12 m")])),
            other => {
                let message = format!("unknown tool: {other}");
                Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None)) //~ unknown_tool_response
            }
        }
    }
}
