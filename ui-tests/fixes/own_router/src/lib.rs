//! The rewrite calls methods of rmcp's router, which this one lacks, so nothing is applied.

use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{CallToolResult, Tool};
use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};

struct Metered(ToolRouter<Harbour>);

impl Metered {
    async fn call(&self, call: ToolCallContext<'_, Harbour>) -> Result<CallToolResult, ErrorData> {
        self.0.call(call).await
    }

    fn list_all(&self) -> Vec<Tool> {
        self.0.list_all()
    }

    fn get(&self, name: &str) -> Option<&Tool> {
        self.0.get(name)
    }
}

pub struct Harbour {
    metered: Metered,
}

#[tool_router]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<String, ErrorData> {
        let unreadable = |error| ErrorData::internal_error(format!("cannot read the table: {error}"), None);
        std::fs::read_to_string("tides.csv").map_err(unreadable) //~ failure_as_protocol_error
    }
}

#[tool_handler(router = self.metered)]
impl ServerHandler for Harbour {}
