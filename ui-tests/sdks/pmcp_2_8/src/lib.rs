//! This version cannot set `isError`, so the help names the one that can.

use pmcp::{RequestHandlerExtra, Server, ToolHandler};
use serde_json::{Value, json};

struct Hives;

#[async_trait::async_trait]
impl ToolHandler for Hives {
    async fn handle(&self, _: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
        let hives = std::fs::read_to_string("hives.txt")?; //~ failure_as_protocol_error
        Ok(json!({ "hives": hives }))
    }
}

fn server() -> pmcp::Result<Server> {
    Server::builder().tool("hives", Hives).tool_typed_sync("season", |_: Value, _| Ok(json!("spring"))).build()
}
