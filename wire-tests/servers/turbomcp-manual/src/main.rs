//! A hand-written `call_tool`, whose `Err` becomes a JSON-RPC error.

use serde_json::Value;
use turbomcp::prelude::*;

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

#[derive(Clone)]
struct Notes;

impl McpHandler for Notes {
    fn server_info(&self) -> ServerInfo {
        ServerInfo::new("notes", "1")
    }

    fn list_tools(&self) -> Vec<Tool> {
        let names = ["succeeds", "failed_result", "internal_error", "invalid_params", "rate_limited"];
        names.map(|name| Tool::new(name, "A test case")).into()
    }

    async fn call_tool<'a>(&'a self, name: &'a str, _: Value, _: &'a RequestContext) -> McpResult<ToolResult> {
        match name {
            "succeeds" => Ok(ToolResult::text("hello")),
            "failed_result" => Ok(ToolResult::error("the notebook is locked")),
            "internal_error" => {
                let notes = read_notes().map_err(|error| McpError::internal(error.to_string()))?;
                Ok(ToolResult::text(notes))
            }
            "invalid_params" => Err(McpError::invalid_params("the title is empty")),
            "rate_limited" => Err(McpError::rate_limited("only one note a minute")),
            unknown => Err(McpError::tool_not_found(unknown)),
        }
    }

    fn list_resources(&self) -> Vec<Resource> {
        Vec::new()
    }

    async fn read_resource<'a>(&'a self, uri: &'a str, _: &'a RequestContext) -> McpResult<ResourceResult> {
        Err(McpError::resource_not_found(uri))
    }

    fn list_prompts(&self) -> Vec<Prompt> {
        Vec::new()
    }

    async fn get_prompt<'a>(
        &'a self,
        name: &'a str,
        _: Option<Value>,
        _: &'a RequestContext,
    ) -> McpResult<PromptResult> {
        Err(McpError::prompt_not_found(name))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> McpResult<()> {
    Notes.run_stdio().await
}
