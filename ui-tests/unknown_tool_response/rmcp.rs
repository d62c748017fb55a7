//! Each wrong answer to an unknown name raises this lint only.

use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, ErrorCode};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};

type Context = RequestContext<RoleServer>;

fn text(text: &str) -> Vec<ContentBlock> {
    vec![ContentBlock::text(text)]
}

struct Ferry;

impl ServerHandler for Ferry {
    async fn call_tool(&self, request: CallToolRequestParams, _: Context) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "crossings" => Ok(CallToolResult::success(text("hourly"))),
            _ => Ok(CallToolResult::error(text("no such tool"))), //~ unknown_tool_response
        }
    }
}

struct Tram;

impl ServerHandler for Tram {
    async fn call_tool(&self, request: CallToolRequestParams, _: Context) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "stops" => Ok(CallToolResult::success(text("harbour, market"))),
            _ => Ok(CallToolResult::success(text("Error: no such tool"))), //~ unknown_tool_response
        }
    }
}

struct Bus;

impl ServerHandler for Bus {
    async fn call_tool(&self, request: CallToolRequestParams, _: Context) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "routes" => Ok(CallToolResult::success(text("4, 9"))),
            _ => Err(ErrorData::new(ErrorCode(-32004), "no such tool", None)), //~ unknown_tool_response
        }
    }
}
