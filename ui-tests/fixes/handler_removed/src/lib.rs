use rmcp::handler::server::tool::ToolRouter;
use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};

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

#[tool_handler]
impl ServerHandler for Harbour {}
