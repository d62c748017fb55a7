//! A hand-written `call_tool` whose arms are the tools.

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

struct Greenhouse;

impl ServerHandler for Greenhouse {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match request.name.as_ref() {
            "diary" => {
                let text = std::fs::read_to_string("diary.txt").map_err(unreadable)?; //~ failure_as_protocol_error
                Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
            }
            "forecast" => match std::fs::read_to_string("forecast.txt") {
                Ok(text) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
                Err(error) => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()),
            },
            other => Err(ErrorData::invalid_params(format!("{other} is not on offer"), None)),
        }
    }
}

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the diary: {error}"), None)
}
