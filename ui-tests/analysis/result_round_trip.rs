//! Failing to encode or decode the server's own result is no failure of the tool.

use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock};
use rmcp::{ErrorData, ServerHandler};

struct Harbour;

fn tides() -> CallToolResult {
    match std::fs::read_to_string("tides") {
        Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("cannot read the tide table: {error}"))]),
    }
}

impl ServerHandler for Harbour {
    async fn call_tool(&self, request: CallToolRequestParams) -> Result<CallToolResult, ErrorData> {
        let encoded = match request.name.as_ref() {
            "tides" => serde_json::to_value(tides()).map_err(malformed)?,
            other => return Err(ErrorData::invalid_params(format!("{other} is not on offer"), None)),
        };
        serde_json::from_value(encoded).map_err(malformed)
    }
}

fn malformed(error: serde_json::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot convert the result: {error}"), None)
}
