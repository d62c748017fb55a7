//! One conversion decides for all tools, so it gets the one finding.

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
        let outcome = match request.name.as_ref() {
            "diary" => diary(),
            "forecast" => forecast(),
            _ => return Err(ErrorData::invalid_params("Unknown tool", None)),
        };
        match outcome {
            Ok(text) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            Err(error) => Err(ErrorData::internal_error(error.to_string(), None)), //~ failure_as_protocol_error
        }
    }
}

fn diary() -> anyhow::Result<String> {
    Ok(std::fs::read_to_string("diary.txt")?)
}

fn forecast() -> anyhow::Result<String> {
    anyhow::bail!("the weather station is offline")
}
