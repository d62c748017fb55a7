use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};

type Result<T> = std::result::Result<T, ErrorData>;

/// Not the SDK's.
pub struct ContentBlock;

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour;

#[tool_router]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<String> {
        std::fs::read_to_string("tides.csv").map_err(unreadable) //~ failure_as_protocol_error
    }
}

#[tool_handler]
impl ServerHandler for Harbour {}
