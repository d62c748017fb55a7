mod error;
mod seeds;

use rmcp::{ErrorData as McpError, tool, tool_router};

struct Greenhouse;

#[tool_router(server_handler)]
impl Greenhouse {
    #[tool]
    fn list_seeds(&self) -> Result<String, McpError> {
        let names = seeds::names()?; //~ failure_as_protocol_error
        Ok(names.join(", "))
    }

    #[tool]
    fn count_seeds(&self) -> Result<String, McpError> {
        Ok(seeds::names().unwrap_or_default().len().to_string())
    }
}
