//! The client program sends `requestState` and the answers to elicitations, so the model cannot mend them.

use rmcp::handler::server::tool::{InputResponses, RequestState};
use rmcp::{ErrorData, model::*, tool, tool_router};
struct S;
#[tool_router]
impl S {
    #[tool(description = "Open the project")]
    async fn open(&self, RequestState(request_state): RequestState) -> Result<CallToolResult, ErrorData> {
        if request_state.is_some() {
            return Err(ErrorData::invalid_params("requestState matches no open elicitation", None));
        }
        Ok(CallToolResult::success(vec![Content::text("opened")]))
    }

    #[tool(description = "Close the project")]
    async fn close(&self, InputResponses(answers): InputResponses) -> Result<CallToolResult, ErrorData> {
        answers.ok_or_else(|| ErrorData::invalid_params("the elicitation response is missing", None))?;
        Ok(CallToolResult::success(vec![Content::text("closed")]))
    }
}
