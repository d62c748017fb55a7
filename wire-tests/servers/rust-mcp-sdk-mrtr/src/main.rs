//! The `_mrtr` handler method, whose `Err` becomes a JSON-RPC error.

use std::sync::Arc;

use async_trait::async_trait;
use rust_mcp_sdk::mcp_server::{McpServerOptions, ServerHandler, server_runtime};
use rust_mcp_sdk::schema::schema_utils::CallToolError;
use rust_mcp_sdk::schema::{
    CallToolRequestParams, CallToolResult, ListToolsResult, PaginatedRequestParams, RpcError, ServerResult,
};
use rust_mcp_sdk::{McpServer, RequestContext, ServerDetails, StdioTransport, ToMcpServerHandler};
use serde_json::{from_value, json};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

struct Notes;

#[async_trait]
impl ServerHandler for Notes {
    async fn handle_list_tools_request(
        &self,
        _: Option<PaginatedRequestParams>,
        _: &RequestContext,
        _: Arc<dyn McpServer>,
    ) -> Result<ListToolsResult, RpcError> {
        let names = ["succeeds", "failed_result", "call_tool_error", "invalid_params", "own_code"];
        let tools = names.map(|name| json!({ "name": name, "inputSchema": { "type": "object" } }));
        let page = json!({ "resultType": "complete", "tools": tools, "ttlMs": 0, "cacheScope": "private" });
        Ok(from_value(page).expect("the page follows the schema"))
    }

    async fn handle_call_tool_request_mrtr(
        &self,
        params: CallToolRequestParams,
        _: &RequestContext,
        _: Arc<dyn McpServer>,
    ) -> Result<ServerResult, RpcError> {
        match params.name.as_str() {
            "succeeds" => Ok(CallToolResult::text_content(vec!["hello".into()]).into()),
            "failed_result" => {
                Ok(CallToolResult::with_error(CallToolError::from_message("the notebook is locked")).into())
            }
            "call_tool_error" => {
                let notes = read_notes().map_err(CallToolError::new)?;
                Ok(CallToolResult::text_content(vec![notes.into()]).into())
            }
            "invalid_params" => Err(RpcError::invalid_params().with_message("the title is empty")),
            "own_code" => Err(RpcError { code: 4001, message: "the notebook is full".into(), data: None }),
            unknown => Err(RpcError::invalid_params().with_message(format!("unknown tool: {unknown}"))),
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server_details = ServerDetails {
        server_info: from_value(json!({ "name": "notes", "version": "1" }))?,
        capabilities: from_value(json!({ "tools": {} }))?,
        instructions: None,
        meta: None,
    };
    let transport = StdioTransport::new(Default::default())?;
    let handler = Notes.to_mcp_server_handler();
    let options = McpServerOptions { server_details, transport, handler, message_observer: None };
    Ok(server_runtime::create_server(options).start().await?)
}
