fn call_tool(port: &str) -> CallToolResult {
    if port.is_empty() {
        return CallToolResult::error("Invalid input"); //~ vague_error_message
    }
    if port.len() > 40 {
        return CallToolResult::error("port is longer than 40 letters");
    }
    CallToolResult::success("booked")
}
