use rmcp::model::{CallToolRequestParams, CallToolResult, Content};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour;

impl ServerHandler for Harbour {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "tides" => {
                let table = std::fs::read_to_string("tides.csv").map_err(unreadable)?; //~ failure_as_protocol_error
                Ok(CallToolResult::success(vec![Content::text(table)]))
            }
            other => Err(ErrorData::invalid_params(
                format!("unknown tool: {other}"),
                None,
            )),
        }
    }
}
