//! `call_tool` turns the tools' protocol errors into results, so the tools are clean.

use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool, tool_router};

struct Greenhouse;

#[tool_router]
impl Greenhouse {
    #[tool]
    fn diary(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("diary.txt").map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

impl ServerHandler for Greenhouse {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let router = Self::tool_router();
        let is_known = router.has_route(&request.name);
        match router.call(ToolCallContext::new(self, request, context)).await {
            Err(error) if is_known => Ok(CallToolResult::error(vec![ContentBlock::text(error.message)]).into()),
            other => other,
        }
    }
}
