//! The content is used by the caller, or by the caller's caller.

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::{Peer, RoleClient};

async fn forecast(station: &Peer<RoleClient>) -> anyhow::Result<String> {
    let result = station.call_tool(CallToolRequestParams::new("forecast")).await?; //~ unchecked_is_error
    Ok(result.content.iter().filter_map(|block| block.as_text()).map(|block| block.text.as_str()).collect())
}

async fn measure(station: &Peer<RoleClient>) -> anyhow::Result<CallToolResult> {
    Ok(station.call_tool(CallToolRequestParams::new("rainfall")).await?) //~ unchecked_is_error
}

async fn rainfall(station: &Peer<RoleClient>) -> anyhow::Result<Option<serde_json::Value>> {
    Ok(measure(station).await?.structured_content)
}
