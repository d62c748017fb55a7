//! A rejection sets `isError`. Every other `Err` is still a JSON-RPC error.

use pmcp::{Error, RequestHandlerExtra, Server, ToolHandler, TypedSyncTool};
use serde_json::{Value, json};

struct Hives;

#[async_trait::async_trait]
impl ToolHandler for Hives {
    async fn handle(&self, _: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
        let hives = std::fs::read_to_string("hives.txt").map_err(|error| Error::tool_rejected(error.to_string(), None))?;
        Ok(json!({ "hives": hives }))
    }
}

fn harvest(arguments: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
    let Some(hive) = arguments["hive"].as_u64() else {
        return Err(Error::validation("hive must be a number")); //~ failure_as_protocol_error
    };
    Ok(json!({ "harvested": hive }))
}

fn server() -> pmcp::Result<Server> {
    Server::builder()
        .tool("hives", Hives)
        .tool("harvest", TypedSyncTool::new_with_schema("harvest", json!({ "type": "object" }), harvest))
        .tool_typed_sync_with_description("swarms", "Lists the swarms", |_: Value, _| {
            Ok(json!(std::fs::read_to_string("swarms.txt")?)) //~ failure_as_protocol_error
        })
        .build()
}
