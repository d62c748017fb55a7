//! A `call` written by hand sends its `Err` as a JSON-RPC error.

use poem_mcpserver::protocol::rpc::RpcError;
use poem_mcpserver::protocol::tool::ToolsCallResponse;
use poem_mcpserver::tool::Tools;

struct Press;

impl Tools for Press {
    async fn call(&mut self, name: &str, _: serde_json::Value) -> Result<ToolsCallResponse, RpcError> {
        match name {
            "press" => Err(RpcError::new(-32050, "the vat is full")), //~ failure_as_protocol_error reserved_error_code
            "rinse" => Ok(ToolsCallResponse { content: Vec::new(), structured_content: None, is_error: false }),
            _ => Err(RpcError::invalid_params(format!("Unknown tool: {name}"))),
        }
    }
}
