//! A panic's payload has no `Display` form, and its `Debug` form shows nothing.

use rmcp::{ErrorData, model::*, tool, tool_router};

struct Server;

#[tool_router]
impl Server {
    #[tool(description = "Count on a worker thread")]
    async fn count(&self) -> Result<CallToolResult, ErrorData> {
        // `payload` is a Box<dyn Any + Send>: it prints `Any { .. }` and has no Display.
        Ok(match std::thread::spawn(|| 3).join() {
            Ok(n) => CallToolResult::success(vec![Content::text(n.to_string())]),
            Err(payload) => {
                CallToolResult::error(vec![Content::text(format!("the counting thread panicked: {payload:?}"))])
            }
        })
    }
}
