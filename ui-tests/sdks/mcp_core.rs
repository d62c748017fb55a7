//! The `Err` of a `#[tool]` sets `isError`, and a raw handler has no `Err`.

use mcp_core::server::Server;
use mcp_core::types::{CallToolRequest, Tool, ToolResponseContent};
use mcp_core::{tool_error_response, tool_text_content, tool_text_response};
use mcp_core_macros::tool;

#[tool(name = "stars")]
async fn list_stars(sky: String) -> anyhow::Result<ToolResponseContent> {
    if sky.is_empty() {
        anyhow::bail!("Bad request"); //~ vague_error_message
    }
    Ok(tool_text_content!(std::fs::read_to_string(sky)?))
}

fn serve(comets: Tool) {
    Server::builder("sky".into(), "1".into(), Default::default())
        .register_tool(Tool { name: "comets".into(), ..comets }, |_: CallToolRequest| {
            Box::pin(async move {
                match std::fs::read_to_string("comets.txt") {
                    Ok(comets) => tool_text_response!(comets),
                    Err(error) => tool_error_response!(format!("no comets: {error:?}")), //~ debug_error_leak
                }
            })
        })
        .build();
}

async fn seen(client: &mcp_core::client::Client<Pipe>) -> anyhow::Result<bool> {
    Ok(client.call_tool("comets", None).await?.is_error != Some(true))
}
