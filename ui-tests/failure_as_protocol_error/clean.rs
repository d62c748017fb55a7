//! Failures that reach the model, and protocol errors that are right.

use std::sync::Mutex;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool, tool_handler, tool_router};

struct Greenhouse {
    beds: Mutex<Vec<String>>,
}

struct Bed {
    name: String,
}

#[tool_router]
impl Greenhouse {
    #[tool]
    fn string_error(&self) -> Result<String, String> {
        let text = std::fs::read_to_string("diary.txt").map_err(|error| format!("cannot read the diary: {error}"))?;
        Ok(text)
    }

    #[tool]
    fn caught(&self) -> Result<CallToolResult, ErrorData> {
        Ok(match diary() {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        })
    }

    #[tool]
    fn cannot_fail(&self, Parameters(bed): Parameters<Bed>) -> Result<String, ErrorData> {
        Ok(shout(&bed.name)?)
    }

    #[tool]
    fn poisoned_lock(&self) -> Result<String, ErrorData> {
        let beds = self.beds.lock().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(beds.join(", "))
    }

    #[tool]
    fn own_output(&self) -> Result<String, ErrorData> {
        serde_json::to_string(&["north", "south"]).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    #[tool]
    async fn joined_task(&self) -> Result<String, ErrorData> {
        let task = tokio::task::spawn_blocking(|| "21 degrees".to_string());
        task.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    #[tool]
    fn defined_by_the_specification(&self) -> Result<String, ErrorData> {
        Err(ErrorData::header_mismatch("the Mcp-Name header differs from the body", None))
    }
}

#[tool_handler]
impl ServerHandler for Greenhouse {
    async fn read_resource(
        &self,
        _: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text(diary()?, "greenhouse://diary")]).into())
    }
}

fn diary() -> Result<String, ErrorData> {
    std::fs::read_to_string("diary.txt")
        .map_err(|error| ErrorData::internal_error(format!("cannot read the diary: {error}"), None))
}

fn shout(name: &str) -> Result<String, ErrorData> {
    Ok(name.to_uppercase())
}
