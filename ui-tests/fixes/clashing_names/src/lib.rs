use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool, tool_router};

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour {
    tool_router: ToolRouter<Self>,
}

#[tool_router]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("tides.csv").map_err(unreadable) //~ failure_as_protocol_error
    }
}

impl Default for Harbour {
    fn default() -> Self {
        let tool_router = Self::tool_router();
        Harbour { tool_router }
    }
}

impl ServerHandler for Harbour {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let (is_known, outcome) = (context.meta.is_empty(), "pending");
        eprintln!("{}: {is_known} {outcome}", request.name);
        let call = ToolCallContext::new(self, request, context);
        self.tool_router.call(call).await
    }
}
