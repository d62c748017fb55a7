//! The usual handler method, whose `Err` becomes a failed result.

use std::sync::Arc;

use async_trait::async_trait;
use rust_mcp_sdk::macros::{JsonSchema, mcp_tool};
use rust_mcp_sdk::mcp_server::{McpServerOptions, ServerHandler, server_runtime};
use rust_mcp_sdk::schema::schema_utils::CallToolError;
use rust_mcp_sdk::schema::{
    CallToolRequestParams, CallToolResult, ListToolsResult, PaginatedRequestParams, RpcError, ServerResult,
};
use rust_mcp_sdk::{McpServer, RequestContext, ServerDetails, StdioTransport, ToMcpServerHandler, tool_box};
use serde_json::{from_value, json};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

#[mcp_tool(name = "succeeds", description = "A test case")]
#[derive(Debug, serde::Deserialize, serde::Serialize, JsonSchema)]
pub struct Succeeds {}

#[mcp_tool(name = "failed_result", description = "A test case")]
#[derive(Debug, serde::Deserialize, serde::Serialize, JsonSchema)]
pub struct FailedResult {}

#[mcp_tool(name = "call_tool_error", description = "A test case")]
#[derive(Debug, serde::Deserialize, serde::Serialize, JsonSchema)]
pub struct ReadNotes {}

#[mcp_tool(name = "wrapped_rpc_error", description = "A test case")]
#[derive(Debug, serde::Deserialize, serde::Serialize, JsonSchema)]
pub struct WrappedRpcError {}

tool_box!(NoteTools, [Succeeds, FailedResult, ReadNotes, WrappedRpcError]);

struct Notes;

#[async_trait]
impl ServerHandler for Notes {
    async fn handle_list_tools_request(
        &self,
        _: Option<PaginatedRequestParams>,
        _: &RequestContext,
        _: Arc<dyn McpServer>,
    ) -> Result<ListToolsResult, RpcError> {
        let tools = NoteTools::tools();
        let page = json!({ "resultType": "complete", "tools": tools, "ttlMs": 0, "cacheScope": "private" });
        Ok(from_value(page).expect("the page follows the schema"))
    }

    async fn handle_call_tool_request(
        &self,
        params: CallToolRequestParams,
        _: &RequestContext,
        _: Arc<dyn McpServer>,
    ) -> Result<ServerResult, CallToolError> {
        match NoteTools::try_from(params)? {
            NoteTools::Succeeds(_) => Ok(CallToolResult::text_content(vec!["hello".into()]).into()),
            NoteTools::FailedResult(_) => {
                Ok(CallToolResult::with_error(CallToolError::from_message("the notebook is locked")).into())
            }
            NoteTools::ReadNotes(_) => {
                let notes = read_notes().map_err(CallToolError::new)?;
                Ok(CallToolResult::text_content(vec![notes.into()]).into())
            }
            NoteTools::WrappedRpcError(_) => {
                Err(CallToolError::new(RpcError::invalid_params().with_message("the title is empty")))
            }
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
