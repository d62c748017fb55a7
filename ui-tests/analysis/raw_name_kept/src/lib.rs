//! Before 3.14, rmcp keeps the `r#` in the name of a tool.

use rmcp::{ErrorData, tool};

#[tool]
fn r#move() -> Result<(), ErrorData> {
    std::fs::write("tug", "on").map_err(|e| ErrorData::internal_error(format!("the tug is stuck: {e}"), None))
    //~^ failure_as_protocol_error
}
