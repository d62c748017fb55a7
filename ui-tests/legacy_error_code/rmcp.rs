//! rmcp rewrites -32002 for a missing resource, and for nothing else.

use rmcp::model::{CallToolResult, ErrorCode, ReadResourceRequestParams, ReadResourceResult};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext, tool, tool_router};

const GALLERY_CLOSED: ErrorCode = ErrorCode(-32001); //~ legacy_error_code

fn closed() -> ErrorData {
    ErrorData::new(GALLERY_CLOSED, "the gallery is closed", None)
}

fn no_ticket() -> ErrorData {
    ErrorData::new(ErrorCode(-32002), "buy a ticket first", None) //~ legacy_error_code
}

struct Museum;

#[tool_router]
impl Museum {
    #[tool]
    fn book_tour(&self) -> Result<CallToolResult, ErrorData> {
        Err(ErrorData::resource_not_found("no guide is free today", None)) //~ failure_as_protocol_error legacy_error_code
    }
}

impl ServerHandler for Museum {
    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResult, ErrorData> {
        Err(ErrorData::resource_not_found(format!("no exhibit at {}", request.uri), None))
    }
}
