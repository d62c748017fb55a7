//! Failures that leave in a result without `isError`.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, tool, tool_router};
use serde_json::json;

struct Bakery;

#[tool_router]
impl Bakery {
    #[tool]
    fn menu(&self) -> Result<CallToolResult, ErrorData> {
        match std::fs::read_to_string("menu.txt") {
            Ok(menu) => Ok(CallToolResult::success(vec![ContentBlock::text(menu)])),
            Err(error) => Ok(CallToolResult::success(vec![ContentBlock::text(error.to_string())])), //~ failure_as_success
        }
    }

    #[tool]
    fn bake(&self, Parameters(loaves): Parameters<u32>) -> String {
        if loaves > 40 {
            return "Error: the oven holds at most 40 loaves".to_owned(); //~ failure_as_success
        }
        format!("baking {loaves} loaves")
    }

    #[tool]
    fn order_flour(&self) -> CallToolResult {
        if let Err(error) = std::fs::write("order.txt", "flour") {
            return CallToolResult::structured(json!({ "success": false, "error": error.to_string() })); //~ failure_as_success
        }
        CallToolResult::structured(json!({ "success": true }))
    }

    #[tool]
    fn recipes(&self) -> String {
        std::fs::read_to_string("recipes.txt").unwrap_or_else(|error| format!("cannot read the recipes: {error}"))
        //~^ failure_as_success
    }
}
