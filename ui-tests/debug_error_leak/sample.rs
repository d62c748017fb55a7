fn handle_tool_call(star: &str) -> ToolResult {
    match look_up(star) {
        Ok(position) => ToolResult::success(format!("{position:?}")),
        Err(error) => ToolResult::error(format!("cannot find {star:?}: {error:?}")), //~ debug_error_leak
    }
}
