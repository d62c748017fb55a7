//! Each way out of a tool's function.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, tool, tool_router};

struct Greenhouse;

struct Bed {
    name: String,
    litres: u32,
}

#[tool_router(server_handler)]
impl Greenhouse {
    #[tool]
    fn diary(&self) -> Result<CallToolResult, ErrorData> {
        let text = std::fs::read_to_string("diary.txt").map_err(unreadable)?; //~ failure_as_protocol_error
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]))
    }

    #[tool(name = "water_bed")]
    fn water(&self, Parameters(bed): Parameters<Bed>) -> Result<String, ErrorData> {
        if bed.litres > 40 {
            return Err(ErrorData::invalid_params("litres must be at most 40", None)); //~ failure_as_protocol_error
        }
        // A tool gets one finding, so this is only a further label.
        if bed.name.is_empty() {
            return Err(ErrorData::invalid_params("name is empty", None));
        }
        Ok(format!("watered {}", bed.name))
    }

    #[tool]
    fn forecast(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("forecast.txt").map_err(unreadable) //~ failure_as_protocol_error
    }
}

fn unreadable(error: std::io::Error) -> ErrorData {
    ErrorData::internal_error(format!("cannot read the records: {error}"), None)
}
