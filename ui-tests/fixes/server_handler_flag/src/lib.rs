use rmcp::{ErrorData, tool, tool_router};

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the table: {error}"), None)
}

pub struct Harbour;

#[tool_router(server_handler)]
impl Harbour {
    #[tool]
    async fn tides(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("tides.csv").map_err(unreadable) //~ failure_as_protocol_error
    }
}
