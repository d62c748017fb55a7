//! The flag is computed from the text, and `[]` stands in for a list that cannot be serialized.

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
struct Out {
    text: String,
    is_error: bool,
}
impl Out {
    fn classify(text: String) -> Self {
        let is_error = text.starts_with("listing failed");
        Self { text, is_error }
    }
}
fn run() -> Out {
    match store::names() {
        Ok(names) => Out::classify(serde_json::to_string(&names).unwrap_or_else(|_| "[]".into())),
        Err(e) => Out::classify(format!("listing failed: {e}")),
    }
}
struct S;
impl ServerHandler for S {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let out = match request.name.as_ref() {
            "names" => run(),
            other => return Err(ErrorData::invalid_params(format!("unknown tool {other}"), None)),
        };
        if out.is_error {
            Ok(CallToolResult::error(vec![Content::text(out.text)]))
        } else {
            Ok(CallToolResult::success(vec![Content::text(out.text)]))
        }
    }
}
