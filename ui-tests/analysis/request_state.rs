//! The client program sends `requestState`, so the model cannot mend it.

use rmcp::{ErrorData, handler::server::tool::RequestState, model::*, tool, tool_router};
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
}
