//! Someone looks at `isError`, or the whole result goes to someone who can.

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::{Peer, RoleClient};

fn text(result: &CallToolResult) -> String {
    result.content.iter().filter_map(|block| block.as_text()).map(|block| block.text.as_str()).collect()
}

fn failed(result: &CallToolResult) -> bool {
    result.is_error == Some(true)
}

async fn forecast(station: &Peer<RoleClient>) -> anyhow::Result<String> {
    let result = station.call_tool(CallToolRequestParams::new("forecast")).await?;
    let forecast = text(&result);
    if failed(&result) { Err(anyhow::anyhow!(forecast)) } else { Ok(forecast) }
}

async fn measure(station: &Peer<RoleClient>) -> anyhow::Result<CallToolResult> {
    let result = station.call_tool(CallToolRequestParams::new("rainfall")).await?;
    tracing::debug!("{} blocks", result.content.len());
    Ok(result)
}

async fn rainfall(station: &Peer<RoleClient>) -> anyhow::Result<Option<String>> {
    let result = measure(station).await?;
    Ok((!failed(&result)).then(|| text(&result)))
}

pub async fn relay(station: &Peer<RoleClient>, call: CallToolRequestParams) -> anyhow::Result<CallToolResult> {
    Ok(station.call_tool(call).await?)
}

async fn dump(station: &Peer<RoleClient>, call: CallToolRequestParams) -> anyhow::Result<()> {
    let result = station.call_tool(call).await?;
    eprintln!("{}", text(&result));
    println!("{}", serde_json::to_string(&result)?);
    Ok(())
}
