use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

type Result<T> = std::result::Result<T, ErrorData>;

/// Not the SDK's.
struct Content(String);

impl From<Content> for rmcp::model::Content {
    fn from(content: Content) -> Self {
        Self::text(content.0)
    }
}

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour;

impl ServerHandler for Harbour {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult> {
        match request.name.as_ref() {
            "tides" => {
                let table = std::fs::read_to_string("tides.csv").map_err(unreadable)?; //~ failure_as_protocol_error
                Ok(CallToolResult::success(vec![Content(table).into()]))
            }
            other => Err(ErrorData::invalid_params(
                format!("unknown tool: {other}"),
                None,
            )),
        }
    }
}
