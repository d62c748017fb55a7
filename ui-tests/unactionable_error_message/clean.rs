//! Texts that go on to a reason, the choices or a tool, and complaints about things that are no handles.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Hotel {
    breakfasts: Vec<String>,
}

#[tool_router]
impl Hotel {
    #[tool]
    fn todays_bookings(&self) -> String {
        "none".to_owned()
    }

    #[tool]
    fn guest(&self, Parameters(booking): Parameters<u32>) -> Result<String, String> {
        Err(format!("booking {booking} not found in todays_bookings"))
    }

    #[tool]
    fn wake_up(&self, Parameters(time): Parameters<String>) -> Result<String, String> {
        Err(format!("invalid time {time} (HH:MM)"))
    }

    #[tool]
    fn breakfast(&self, Parameters(kind): Parameters<String>) -> Result<String, String> {
        Err(format!("unknown breakfast {kind}: {}", self.breakfasts.join(", ")))
    }

    #[tool]
    fn nights(&self, Parameters(nights): Parameters<String>) -> Result<String, String> {
        let nights: u8 = nights.parse().map_err(|error| format!("invalid nights: {error}"))?;
        Ok(format!("{nights} nights"))
    }

    #[tool]
    fn print(&self, Parameters(file): Parameters<String>) -> Result<String, String> {
        std::fs::read_to_string(&file).map_err(|_| format!("file not found: {file}"))
    }

    #[tool]
    fn minibar(&self, Parameters(room): Parameters<u32>) -> Result<String, String> {
        Err(format!("no count for room {room}: invalid sensor reading"))
    }
}
