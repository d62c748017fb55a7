use rmcp::model::{CallToolResult, Content};
use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};

pub struct Harbour;

#[tool_router]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<CallToolResult, ErrorData> {
        match std::fs::read_to_string("tides.csv") {
            Ok(table) => Ok(CallToolResult::success(vec![Content::text(table)])),
            Err(error) => {
                let text = format!("Error: cannot read the tides: {error}");
                Ok(CallToolResult::success(vec![Content::text(text)])) //~ failure_as_success
            }
        }
    }

    #[tool]
    async fn berths(&self) -> Result<String, String> {
        std::fs::read_to_string("berths.csv")
            .map_err(|error| format!("cannot read the berths: {error:?}")) //~ debug_error_leak
    }

    #[tool]
    async fn pilots(&self) -> Result<String, String> {
        let table = std::fs::read_to_string("pilots.csv");
        table.map_err(|_| "Something went wrong".to_owned()) //~ vague_error_message
    }
}

#[tool_handler]
impl ServerHandler for Harbour {}
