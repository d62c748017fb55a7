//! Every `Err` is a JSON-RPC error, which is right for a resource and wrong for a tool.

use mcp_attr::schema::CallToolResult;
use mcp_attr::server::{McpServer, mcp_server};
use mcp_attr::{ErrorCode, Result, bail_public};

struct Loom;

#[mcp_server]
impl McpServer for Loom {
    #[tool("patterns")]
    async fn list_patterns(&self) -> Result<String> {
        Ok(std::fs::read_to_string("patterns.txt")?) //~ failure_as_protocol_error
    }

    #[tool]
    async fn weave(&self, rows: u32) -> Result<String> {
        if rows == 0 {
            bail_public!(ErrorCode::INVALID_PARAMS, "rows must be at least 1"); //~ failure_as_protocol_error
        }
        Ok(format!("wove {rows} rows"))
    }

    #[tool]
    async fn yarns(&self) -> Result<CallToolResult> {
        match std::fs::read_to_string("yarns.txt") {
            Ok(yarns) => Ok(yarns.into()),
            Err(error) => Ok(CallToolResult { is_error: Some(true), ..error.to_string().into() }),
        }
    }

    #[resource("loom://manual")]
    async fn manual(&self) -> Result<String> {
        Ok(std::fs::read_to_string("manual.txt")?)
    }
}

async fn woven(client: &mcp_attr::client::McpClient, params: mcp_attr::schema::CallToolRequestParams) -> bool {
    client.tools_call(params).await.is_ok_and(|result| result.is_error != Some(true))
}
