//! Successes that have met a failure on their way, and failures that are marked late.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{tool, tool_router};
use serde_json::json;

struct Bakery {
    breads: Vec<String>,
}

#[tool_router]
impl Bakery {
    #[tool]
    fn find_bread(&self, Parameters(name): Parameters<String>) -> String {
        match self.breads.iter().find(|bread| bread.contains(&name)) {
            Some(bread) => bread.clone(),
            None => "No breads match.".to_owned(),
        }
    }

    #[tool]
    fn special(&self) -> String {
        match std::fs::read_to_string("special.txt") {
            Ok(special) => special,
            Err(_) => self.breads.join(", "),
        }
    }

    #[tool]
    fn sell(&self, Parameters(bread): Parameters<String>) -> String {
        if let Err(error) = std::fs::write("last-sale.txt", &bread) {
            tracing::warn!("not noted: {error}");
        }
        format!("sold {bread}")
    }

    #[tool]
    fn print_labels(&self, Parameters(breads): Parameters<Vec<String>>) -> String {
        let mut lines = Vec::new();
        for bread in breads {
            match std::fs::write("label.txt", &bread) {
                Ok(()) => lines.push(format!("{bread}: printed")),
                Err(error) => lines.push(format!("{bread}: {error}")),
            }
        }
        lines.join("\n")
    }

    #[tool]
    fn validate_recipe(&self, Parameters(recipe): Parameters<String>) -> CallToolResult {
        match serde_json::from_str::<serde_json::Value>(&recipe) {
            Ok(_) => CallToolResult::structured(json!({ "valid": true })),
            Err(error) => CallToolResult::structured(json!({ "valid": false, "reason": error.to_string() })),
        }
    }

    #[tool]
    fn menu(&self) -> CallToolResult {
        match std::fs::read_to_string("menu.txt") {
            Ok(menu) => CallToolResult::success(vec![ContentBlock::text(menu)]),
            Err(error) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(error.to_string())]);
                result.is_error = Some(true);
                result
            }
        }
    }
}
