//! Texts that end with the complaint.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Hotel {
    guests: std::collections::HashMap<u32, String>,
}

#[tool_router]
impl Hotel {
    #[tool]
    fn guest(&self, Parameters(booking): Parameters<u32>) -> Result<String, String> {
        self.guests.get(&booking).cloned().ok_or_else(|| format!("booking {booking} not found")) //~ unactionable_error_message
    }

    #[tool]
    fn wake_up(&self, Parameters(time): Parameters<String>) -> Result<String, String> {
        if time.len() != 5 {
            return Err(format!("cannot set the alarm: invalid time: {time}")); //~ unactionable_error_message
        }
        Ok("set".to_owned())
    }

    #[tool]
    fn check_out(&self) -> Result<String, String> {
        Err("Invalid input".to_owned()) //~ vague_error_message
    }
}
