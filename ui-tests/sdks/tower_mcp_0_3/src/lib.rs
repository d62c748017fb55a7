//! From 0.3 on the same `Err` sets `isError`.

use tower_mcp::{CallToolResult, Error, Tool, ToolBuilder};

fn timetable() -> tower_mcp::Result<Tool> {
    ToolBuilder::new("timetable")
        .handler(|line: String| async move {
            if line.is_empty() {
                return Err(Error::tool("Invalid input")); //~ vague_error_message
            }
            let times = std::fs::read_to_string(line).map_err(|error| Error::tool(error.to_string()))?;
            Ok(CallToolResult::text(times))
        })
        .build()
}
