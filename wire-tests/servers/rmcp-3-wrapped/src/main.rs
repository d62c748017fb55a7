use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

struct Notes;

#[tool_router]
impl Notes {
    #[tool]
    async fn succeeds(&self) -> String {
        "hello".to_owned()
    }

    #[tool]
    async fn with_data(&self) -> Result<String, ErrorData> {
        let data = serde_json::json!({ "limit": 80 });
        Err(ErrorData::invalid_params("the title is too long", Some(data)))
    }

    // mcp-lint: allow(failure_as_protocol_error) `--fix` must spare this tool
    #[tool]
    async fn suppressed(&self) -> Result<String, ErrorData> {
        read_notes().map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

#[tool_handler]
impl ServerHandler for Notes {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = ToolCallContext::new(self, request, context);
        let outcome = Self::tool_router().call(call).await;
        if let Err(error) = &outcome {
            eprintln!("a call failed: {error}");
        }
        outcome
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Notes.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
