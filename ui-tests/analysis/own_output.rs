//! Turning the server's own bytes into text is part of serializing.

use rmcp::{ErrorData, model::*, tool, tool_router};

struct Notes {
    items: Vec<String>,
}

#[tool_router]
impl Notes {
    #[tool(description = "Export all notes")]
    async fn export(&self) -> Result<CallToolResult, ErrorData> {
        let mut bytes = Vec::new();
        serde_json::to_writer(&mut bytes, &self.items)
            .map_err(|e| ErrorData::internal_error(format!("cannot serialize notes: {e}"), None))?;
        let text = String::from_utf8(bytes)
            .map_err(|e| ErrorData::internal_error(format!("export is not UTF-8: {e}"), None))?;
        Ok(CallToolResult::success(vec![Content::text(text)]))
    }
}
