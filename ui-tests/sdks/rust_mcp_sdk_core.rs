//! The core handler sends its `Err` as a JSON-RPC error.

use rust_mcp_sdk::McpServer;
use rust_mcp_sdk::mcp_server::ServerHandlerCore;
use rust_mcp_sdk::schema::*;

struct Harbour;

#[async_trait::async_trait]
impl ServerHandlerCore for Harbour {
    async fn handle_request(
        &self,
        request: RequestFromClient,
        _: std::sync::Arc<dyn McpServer>,
    ) -> Result<ResultFromServer, RpcError> {
        let RequestFromClient::CallToolRequest(params) = request else { return Err(RpcError::method_not_found()) };
        match params.name.as_str() {
            "tides" => {
                let tides = std::fs::read_to_string("tides.txt").map_err(CallToolError::new)?;
                //~^ failure_as_protocol_error
                Ok(CallToolResult::text_content(vec![tides.into()]).into())
            }
            "berths" => match std::fs::read_to_string("berths.txt") {
                Ok(berths) => Ok(CallToolResult::text_content(vec![berths.into()]).into()),
                Err(error) => Ok(CallToolResult::with_error(CallToolError::new(error)).into()),
            },
            other => Err(RpcError::invalid_params().with_message(format!("Unknown tool: {other}"))),
        }
    }
}
