use tower_mcp::error::{JsonRpcError, ResultExt};
use tower_mcp::tool::McpTool;
use tower_mcp::{CallToolResult, Error, McpRouter, StdioTransport, ToolBuilder, tool_fn};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NoArguments {}

#[tool_fn(description = "A test case")]
async fn invalid_params(_arguments: NoArguments) -> Result<CallToolResult, Error> {
    Err(Error::invalid_params("the title is empty"))
}

struct FailedOutput;

impl McpTool for FailedOutput {
    const NAME: &'static str = "failed_result_as_output";
    const DESCRIPTION: &'static str = "A test case";
    type Input = NoArguments;
    type Output = CallToolResult;

    async fn call(&self, _: NoArguments) -> Result<CallToolResult, Error> {
        Ok(CallToolResult::error("the notebook is locked"))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let succeeds =
        ToolBuilder::new("succeeds").no_params_handler(|| async { Ok(CallToolResult::text("hello")) }).build();
    let failed_result = ToolBuilder::new("failed_result")
        .handler(|_: NoArguments| async { Ok(CallToolResult::error("the notebook is locked")) })
        .build();
    let question_mark = ToolBuilder::new("question_mark")
        .handler(|_: NoArguments| async {
            let notes = read_notes().tool_context("cannot read the notes")?;
            Ok(CallToolResult::text(notes))
        })
        .build();
    let mrtr_error = ToolBuilder::new("mrtr_error")
        .mrtr_handler(|_, _: NoArguments| async { Err(Error::tool("the notebook is locked")) })
        .build();
    let mrtr_own_code = ToolBuilder::new("mrtr_own_code")
        .mrtr_handler(|_, _: NoArguments| async {
            Err(Error::JsonRpc(JsonRpcError { code: 4001, message: "the notebook is full".into(), data: None }))
        })
        .build();
    let mrtr_guarded = ToolBuilder::new("mrtr_guarded")
        .mrtr_handler(|_, _: NoArguments| async { Err(Error::tool("the notebook is locked")) })
        .guard(|_: &_| Ok(()))
        .build();

    let router = McpRouter::new()
        .server_info("notes", "1")
        .tool(succeeds)
        .tool(failed_result)
        .tool(question_mark)
        .tool(invalid_params_tool())
        .tool(FailedOutput.into_tool())
        .tool(mrtr_error)
        .tool(mrtr_own_code)
        .tool(mrtr_guarded);
    StdioTransport::new(router).run().await
}
