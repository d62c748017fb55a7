#[tool]
async fn sow(variety: String) -> Result<CallToolResult, McpError> {
    let tray = find_free_tray(&variety).await?; //~ failure_as_protocol_error
    Ok(CallToolResult::success(vec![Content::text(format!("sown in tray {tray}"))]))
}

fn not_a_tool(path: &str) -> std::io::Result<usize> {
    Ok(std::fs::read(path)?.len())
}
