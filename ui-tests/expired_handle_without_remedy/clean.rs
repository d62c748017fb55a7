//! Texts that say how to go on, and things that the caller cannot renew.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Station {
    advice: String,
}

#[tool_router]
impl Station {
    #[tool]
    fn hire_locker(&self) -> String {
        "locker 7; the last one has expired".to_owned()
    }

    #[tool]
    fn open_locker(&self, Parameters(locker): Parameters<u32>) -> Result<String, String> {
        Err(format!("locker {locker} has expired; hire_locker has more"))
    }

    #[tool]
    fn departures(&self) -> Result<String, String> {
        Err("the cursor has expired: omit it to begin at the top".to_owned())
    }

    #[tool]
    fn pay(&self, Parameters(booking): Parameters<u32>) -> Result<String, String> {
        Err(format!("booking {booking} has expired. {}", self.advice))
    }

    #[tool]
    fn signal_box(&self, Parameters(host): Parameters<String>) -> Result<String, String> {
        Err(format!("the certificate of {host} has expired"))
    }

    #[tool]
    fn staff_gate(&self, Parameters(holder): Parameters<String>) -> Result<String, String> {
        Err(format!("the token of {holder} has expired"))
    }

    #[tool]
    fn delays(&self) -> Result<String, String> {
        std::fs::read_to_string("delays.txt").map_err(|_| "the session with the operator has expired".to_owned())
    }
}
