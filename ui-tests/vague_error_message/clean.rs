//! Short texts that say enough, and stock phrases that report no tool's failure.

use std::sync::Mutex;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, tool, tool_router};

struct Ferry {
    passengers: Mutex<Vec<String>>,
}

struct Trip {
    port: String,
}

#[tool_router(server_handler)]
impl Ferry {
    #[tool]
    fn book(&self, Parameters(trip): Parameters<Trip>) -> Result<String, String> {
        match trip.port.len() {
            0 => Err("Invalid port".into()),
            1 => Err("Ferry not found".into()),
            2 => Err(format!("Invalid input: {}", trip.port)),
            _ => Ok("booked".into()),
        }
    }

    #[tool]
    fn prefixed(&self) -> Result<String, String> {
        std::fs::read_to_string("timetable.txt").map_err(|error| {
            tracing::error!("Failed");
            "Error: ".to_string() + &error.to_string()
        })
    }

    #[tool]
    fn upstream_default(&self) -> Result<String, String> {
        let answer = harbour::ask("berths");
        if answer["ok"] == false {
            return Err(answer["message"].as_str().unwrap_or("Unknown error").to_string());
        }
        Ok(answer.to_string())
    }

    #[tool]
    fn standard_wording(&self) -> Result<String, ErrorData> {
        let passengers = self.passengers.lock().map_err(|_| ErrorData::internal_error("Internal error", None))?;
        Ok(passengers.join(", "))
    }

    #[tool]
    fn with_details(&self) -> CallToolResult {
        CallToolResult::structured_error(serde_json::json!({ "error": "Invalid input", "field": "port" }))
    }

    #[tool]
    fn sea_state(&self) -> CallToolResult {
        CallToolResult::success(vec![ContentBlock::text("unknown")])
    }
}
