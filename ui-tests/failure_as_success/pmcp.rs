//! pmcp sends a handler's value as content, whatever its keys.

use pmcp::{RequestHandlerExtra, Server, ToolHandler};
use serde_json::{Value, json};

struct Menu;

#[async_trait::async_trait]
impl ToolHandler for Menu {
    async fn handle(&self, _: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
        match std::fs::read_to_string("menu.txt") {
            Ok(menu) => Ok(json!({ "menu": menu })),
            Err(error) => Ok(json!({ "error": error.to_string() })), //~ failure_as_success
        }
    }
}

fn server() -> pmcp::Result<Server> {
    Server::builder().tool("menu", Menu).build()
}
