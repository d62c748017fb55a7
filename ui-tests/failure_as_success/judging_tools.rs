//! A tool that judges its input has no verdict if it cannot read it.

use rmcp::model::{CallToolResult, Content};
use rmcp::{ErrorData, tool, tool_router};

pub struct Server;
#[tool_router]
impl Server {
    #[tool(description = "Show the notes")]
    async fn get_notes(&self) -> Result<CallToolResult, ErrorData> {
        match std::fs::read_to_string("notes.txt") {
            Ok(t) => Ok(CallToolResult::success(vec![Content::text(t)])),
            Err(e) => Ok(CallToolResult::success(vec![Content::text(format!("Error: {e}"))])), //~ failure_as_success
        }
    }
    #[tool(description = "Show the notes")]
    async fn get_diagnostics(&self) -> Result<CallToolResult, ErrorData> {
        match std::fs::read_to_string("notes.txt") {
            Ok(t) => Ok(CallToolResult::success(vec![Content::text(t)])),
            Err(e) => Ok(CallToolResult::success(vec![Content::text(format!("Error: {e}"))])), //~ failure_as_success
        }
    }
    #[tool(description = "Show the notes")]
    async fn run_cargo_check(&self) -> Result<CallToolResult, ErrorData> {
        match std::fs::read_to_string("notes.txt") {
            Ok(t) => Ok(CallToolResult::success(vec![Content::text(t)])),
            Err(e) => Ok(CallToolResult::success(vec![Content::text(format!("Error: {e}"))])), //~ failure_as_success
        }
    }
}
