//! A round trip that is complete may still have failed.

use pmcp::{Client, MrtrOutcome, StdioTransport};
use serde_json::json;

async fn harvested(client: &Client<StdioTransport>) -> pmcp::Result<bool> {
    match client.call_tool_mrtr("harvest".into(), json!({ "hive": 3 })).await? {
        MrtrOutcome::Complete(_) => Ok(true), //~ complete_as_success
        _ => Ok(false),
    }
}

async fn harvested_checked(client: &Client<StdioTransport>) -> pmcp::Result<bool> {
    match client.call_tool_mrtr("harvest".into(), json!({ "hive": 3 })).await? {
        MrtrOutcome::Complete(result) => Ok(!result.is_error),
        _ => Ok(false),
    }
}
