//! Each text raises one lint on wording, the most specific.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Station;

#[tool_router]
impl Station {
    #[tool]
    fn open_locker(&self, Parameters(locker): Parameters<u32>) -> Result<String, String> {
        Err(format!("failed to open it: locker {locker} has expired")) //~ expired_handle_without_remedy
    }

    #[tool]
    fn departures(&self) -> Result<String, String> {
        Err("Cursor expired".to_owned()) //~ expired_handle_without_remedy
    }

    #[tool]
    fn pay(&self, Parameters(booking): Parameters<u32>) -> Result<String, String> {
        Err(format!("unknown or expired booking {booking}")) //~ expired_handle_without_remedy
    }

    #[tool]
    fn board(&self) -> Result<String, String> {
        Err("Expired".to_owned()) //~ vague_error_message
    }

    #[tool]
    fn collect_luggage(&self) -> Result<String, String> {
        Err("the claim has expired".to_owned()) //~ expired_handle_without_remedy
    }
}
