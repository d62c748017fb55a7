use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, tool, tool_router};

struct Observatory;

#[tool_router(server_handler)]
impl Observatory {
    #[tool]
    fn sightings(&self) -> Result<String, String> {
        std::fs::read_to_string("sightings.txt").map_err(|why| format!("cannot read the sightings: {why:?}"))
        //~^ debug_error_leak
    }

    #[tool]
    fn open_dome(&self) -> CallToolResult {
        answer(std::fs::write("dome", "open"))
    }

    #[tool]
    fn close_dome(&self) -> CallToolResult {
        answer(std::fs::write("dome", "closed"))
    }

    #[tool]
    fn clear_plates(&self) -> Result<String, String> {
        let mut problems = Vec::new();
        for plate in ["east.fits", "west.fits"] {
            if let Err(problem) = std::fs::remove_file(plate) {
                problems.push(problem);
            }
        }
        if !problems.is_empty() {
            return Err(format!("cannot clear the plates: {problems:?}")); //~ debug_error_leak
        }
        Ok("cleared".into())
    }

    #[tool]
    fn catalog(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("stars.txt").map_err(in_data) //~ failure_as_protocol_error
    }
}

fn answer(outcome: std::io::Result<()>) -> CallToolResult {
    match outcome {
        Ok(()) => CallToolResult::success(vec![]),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("the dome is stuck: {:#?}", error))]),
        //~^ debug_error_leak
    }
}

fn in_data(error: std::io::Error) -> ErrorData {
    let data = serde_json::json!({ "cause": format!("{error:?}") }); //~ debug_error_leak
    ErrorData::internal_error("cannot read the star catalog", Some(data))
}
