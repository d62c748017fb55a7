//! Up to 0.2 a handler's `Err` is a JSON-RPC error.

use tower_mcp::{CallToolResult, Error, Tool, ToolBuilder};

fn timetable() -> tower_mcp::Result<Tool> {
    ToolBuilder::new("timetable")
        .handler(|line: String| async move {
            let times = std::fs::read_to_string(line).map_err(|error| Error::tool(error.to_string()))?;
            //~^ failure_as_protocol_error
            Ok(CallToolResult::text(times))
        })
        .build()
}

fn fares() -> tower_mcp::Result<Tool> {
    ToolBuilder::new("fares").handler_no_params(|| async {
        Ok(match std::fs::read_to_string("fares.txt") {
            Ok(fares) => CallToolResult::text(fares),
            Err(error) => CallToolResult::error(error.to_string()),
        })
    })
}
