use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::{Peer, RoleClient};

async fn print_menu(bakery: &Peer<RoleClient>) -> anyhow::Result<()> {
    let response = bakery.call_tool_once(CallToolRequestParams::new("menu")).await?;
    if let CallToolResponse::Complete(result) = response {
        //~^ complete_as_success
        println!("today's menu: {:?}", result.content);
    }
    Ok(())
}

async fn ordered(bakery: &Peer<RoleClient>) -> anyhow::Result<bool> {
    let response = bakery.call_tool_once(CallToolRequestParams::new("order")).await?;
    Ok(matches!(response, CallToolResponse::Complete(_))) //~ complete_as_success
}

async fn preheat(bakery: &Peer<RoleClient>) -> anyhow::Result<()> {
    let result = bakery.call_tool(CallToolRequestParams::new("preheat")).await?;
    if result.result_type.is_some_and(|kind| kind.is_complete()) {
        //~^ complete_as_success
        tracing::info!("preheating succeeded");
    }
    Ok(())
}
