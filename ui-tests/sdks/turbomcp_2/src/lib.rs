//! Before 3.0 the `Err` of a `#[tool]` is a JSON-RPC error.

use turbomcp::prelude::*;

#[derive(Clone)]
struct Kiln;

#[server(name = "kiln")]
impl Kiln {
    #[tool("Reads the firing log")]
    async fn firings(&self) -> McpResult<String> {
        std::fs::read_to_string("firings.txt").map_err(|error| McpError::internal(error.to_string()))
        //~^ failure_as_protocol_error
    }

    #[tool("Names the glazes")]
    async fn glazes(&self) -> McpResult<String> {
        Ok("celadon, tenmoku".into())
    }
}
