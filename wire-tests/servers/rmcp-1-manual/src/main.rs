use rmcp::model::{
    CallToolRequestParams, CallToolResult, Content, JsonObject, ListToolsResult, PaginatedRequestParams, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

/// Always fails: the tests run the server in an empty folder.
fn read_notes() -> std::io::Result<String> {
    std::fs::read_to_string("notes.txt")
}

struct Notes;

impl ServerHandler for Notes {
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let names = ["succeeds", "question_mark", "with_data", "false_success"];
        let tools = names.map(|name| Tool::new(name, "A test case", JsonObject::new()));
        Ok(ListToolsResult::with_all_items(tools.into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        match request.name.as_ref() {
            "succeeds" => Ok(CallToolResult::success(vec![Content::text("hello")])),
            "question_mark" => {
                let notes = read_notes().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
                Ok(CallToolResult::success(vec![Content::text(notes)]))
            }
            "with_data" => {
                let data = serde_json::json!({ "limit": 80 });
                Err(ErrorData::invalid_params("the title is too long", Some(data)))
            }
            "false_success" => match read_notes() {
                Ok(notes) => Ok(CallToolResult::success(vec![Content::text(notes)])),
                Err(error) => {
                    let text = format!("Error: {error}");
                    Ok(CallToolResult::success(vec![Content::text(text)]))
                }
            },
            other => Err(ErrorData::internal_error(format!("unknown tool: {other}"), None)),
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Notes.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
