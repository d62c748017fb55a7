//! Clients that look at `isError`, pass the result on, or wait for something else.

use rmcp::model::*;
use rmcp::{Peer, RoleClient};

async fn in_a_guard(bakery: &Peer<RoleClient>) -> anyhow::Result<usize> {
    match bakery.call_tool_once(CallToolRequestParams::new("menu")).await? {
        CallToolResponse::Complete(result) if result.is_error != Some(true) => Ok(result.content.len()),
        _ => anyhow::bail!("the bakery gave no menu"),
    }
}

async fn in_a_helper(bakery: &Peer<RoleClient>) -> anyhow::Result<()> {
    if let CallToolResponse::Complete(result) = bakery.call_tool_once(CallToolRequestParams::new("menu")).await? {
        reject_failure(&result)?;
        println!("today's menu: {:?}", result.content);
    }
    Ok(())
}

fn reject_failure(result: &CallToolResult) -> anyhow::Result<()> {
    anyhow::ensure!(!result.is_error.unwrap_or(false), "the tool failed");
    Ok(())
}

pub async fn passed_on(bakery: &Peer<RoleClient>, call: CallToolRequestParams) -> anyhow::Result<CallToolResult> {
    match bakery.call_tool_once(call).await? {
        CallToolResponse::Complete(result) => Ok(result),
        _ => anyhow::bail!("the bakery wants more input"),
    }
}

async fn not_a_tool_call(bakery: &Peer<RoleClient>, recipe: ReadResourceRequestParams) -> anyhow::Result<bool> {
    let result = bakery.read_resource(recipe).await?;
    Ok(result.result_type.is_some_and(|kind| kind.is_complete()))
}
