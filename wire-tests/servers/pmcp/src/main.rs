use async_trait::async_trait;
use pmcp::types::{CallToolResult, Content, ServerCapabilities};
use pmcp::{Error, ErrorCode, RequestHandlerExtra, Server, SyncTool, ToolHandler, mcp_tool};
use serde_json::{Value, json};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NoArguments {}

struct ReadNotes;

#[async_trait]
impl ToolHandler for ReadNotes {
    async fn handle(&self, _: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
        let notes = read_notes()?;
        Ok(json!(notes))
    }
}

struct Rejects;

#[async_trait]
impl ToolHandler for Rejects {
    async fn handle(&self, _: Value, _: RequestHandlerExtra) -> pmcp::Result<Value> {
        Err(Error::tool_rejected("the notebook is locked", None))
    }
}

#[mcp_tool(description = "A test case")]
async fn invalid_params(_arguments: NoArguments) -> pmcp::Result<Value> {
    Err(Error::invalid_params("the title is empty"))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> pmcp::Result<()> {
    let server = Server::builder()
        .name("notes")
        .version("1")
        .capabilities(ServerCapabilities::tools_only())
        .tool("succeeds", SyncTool::new("succeeds", |_| Ok(json!("hello"))))
        .tool("converted_by_sdk", ReadNotes)
        .tool("rejected", Rejects)
        .tool("invalid_params", invalid_params())
        .tool_typed("own_code", |_: NoArguments, _| async {
            Err(Error::protocol(ErrorCode::other(4001), "the notebook is full"))
        })
        .tool_typed("flag_in_value", |_: NoArguments, _| async {
            Ok(json!({ "isError": true, "reason": "the notebook is locked" }))
        })
        .tool_with_result("failed_result", |_: NoArguments, _| {
            Box::pin(async { Ok(CallToolResult::error(vec![Content::text("the notebook is locked")])) })
        })
        .build()?;
    server.run_stdio().await
}
