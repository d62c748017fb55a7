use rmcp::model::{CallToolResult, Content, ErrorData};
use rmcp::{ServerHandler, tool};

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

#[derive(Clone)]
pub struct Harbour;

#[tool(tool_box)]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<CallToolResult, ErrorData> {
        let table = std::fs::read_to_string("tides.csv").map_err(unreadable)?; //~ failure_as_protocol_error
        Ok(CallToolResult::success(vec![Content::text(table)]))
    }
}

#[tool(tool_box)]
impl ServerHandler for Harbour {}
