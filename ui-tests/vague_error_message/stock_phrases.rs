use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, tool, tool_router};

const REFUSAL: &str = "Bad request."; //~ vague_error_message

#[derive(Debug, thiserror::Error)]
enum TicketError {
    #[error("Expired")] //~ vague_error_message
    Expired,
    #[error("the ticket is for another ferry")]
    WrongFerry,
}

struct Ferry;

struct Ticket {
    number: u32,
}

#[tool_router(server_handler)]
impl Ferry {
    #[tool]
    fn timetable(&self) -> Result<String, String> {
        std::fs::read_to_string("timetable.txt").map_err(|error| {
            tracing::error!(%error, "reading the timetable");
            "Something went wrong".to_string() //~ vague_error_message
        })
    }

    #[tool]
    fn board(&self, Parameters(ticket): Parameters<Ticket>) -> Result<String, String> {
        validate(ticket.number).map_err(|error| error.to_string())?;
        Ok("welcome aboard".into())
    }

    #[tool]
    fn refund(&self, Parameters(ticket): Parameters<Ticket>) -> CallToolResult {
        match ticket.number {
            0 => refuse(REFUSAL),
            1 => refuse(""), //~ vague_error_message
            _ => CallToolResult::success(vec![]),
        }
    }

    #[tool]
    fn upgrade(&self) -> CallToolResult {
        refuse(REFUSAL)
    }

    /// A wrong channel and a wrong text are two faults.
    #[tool]
    fn fares(&self) -> Result<String, ErrorData> {
        std::fs::read_to_string("fares.txt").map_err(|_| ErrorData::internal_error("Internal error", None))
        //~^ failure_as_protocol_error vague_error_message
    }
}

fn validate(number: u32) -> Result<(), TicketError> {
    match number {
        0..100 => Err(TicketError::Expired),
        100..200 => Err(TicketError::WrongFerry),
        _ => Ok(()),
    }
}

fn refuse(text: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(text)])
}
