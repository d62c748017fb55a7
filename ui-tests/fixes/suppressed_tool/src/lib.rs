use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour;

#[tool_router]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("tides.csv").map_err(unreadable) //~ failure_as_protocol_error
    }

    // mcp-lint: allow(failure_as_protocol_error) the gateway retries on this code
    #[tool]
    async fn berths(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("berths.csv").map_err(unreadable)
    }
}

#[tool_handler]
impl ServerHandler for Harbour {}
