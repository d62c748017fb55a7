//! The usual method turns every `Err` into `isError`, so only the wording can be wrong.

use rust_mcp_sdk::mcp_server::ServerHandler;
use rust_mcp_sdk::schema::*;
use rust_mcp_sdk::{McpClient, McpServer};

struct Harbour;

#[async_trait::async_trait]
impl ServerHandler for Harbour {
    async fn handle_call_tool_request(
        &self,
        params: CallToolRequestParams,
        _: std::sync::Arc<dyn McpServer>,
    ) -> Result<CallToolResult, CallToolError> {
        match params.name.as_str() {
            "tides" => {
                let tides = std::fs::read_to_string("tides.txt").map_err(CallToolError::new)?;
                Ok(CallToolResult::text_content(vec![tides.into()]))
            }
            "moor" => Err(CallToolError::from_message("Failed")), //~ vague_error_message
            _ => Err(CallToolError::unknown_tool(params.name)),
        }
    }
}

async fn moored(client: &impl McpClient, params: CallToolRequestParams) -> anyhow::Result<bool> {
    let result = client.request_tool_call(params).await?;
    Ok(result.result_type == "complete") //~ complete_as_success
}

async fn moored_checked(client: &impl McpClient, params: CallToolRequestParams) -> anyhow::Result<bool> {
    let result = client.request_tool_call(params).await?;
    Ok(result.result_type == "complete" && result.is_error != Some(true))
}
