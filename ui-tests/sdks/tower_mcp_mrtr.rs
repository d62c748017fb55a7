//! A bare `mrtr_handler` sends its `Err` as a JSON-RPC error. Behind a guard it sets `isError`.

use serde_json::json;
use tower_mcp::client::McpClient;
use tower_mcp::{CallToolResult, Error, RequestOutcome, Tool, ToolBuilder};

fn book() -> Tool {
    ToolBuilder::new("book")
        .mrtr_handler(|_, seat: String| async move {
            std::fs::write("seat.txt", seat).map_err(Error::tool_from)?; //~ failure_as_protocol_error
            Ok(RequestOutcome::Complete(CallToolResult::text("booked")))
        })
        .build()
}

fn refund() -> Tool {
    ToolBuilder::new("refund")
        .mrtr_handler(|_, seat: String| async move {
            std::fs::write("refund.txt", seat).map_err(Error::tool_from)?;
            Ok(RequestOutcome::Complete(CallToolResult::text("refunded")))
        })
        .guard(|_| Ok(()))
        .build()
}

async fn booked(client: &McpClient) -> tower_mcp::Result<bool> {
    let outcome = client.call_tool_once("book", json!("12A"), None, None).await?;
    Ok(outcome.is_complete()) //~ complete_as_success
}

async fn refunded(client: &McpClient) -> tower_mcp::Result<bool> {
    let outcome = client.call_tool_once("refund", json!("12A"), None, None).await?;
    Ok(matches!(outcome, RequestOutcome::Complete(result) if !result.is_error))
}
