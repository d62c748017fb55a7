//! A tool that the server's mode turns off is refused with a protocol error.

use rmcp::{ErrorData, tool};

struct Notes {
    is_read_only: bool,
}

impl Notes {
    #[tool(description = "Clears the notes")]
    fn clear(&self) -> Result<String, ErrorData> {
        if self.is_read_only {
            return Err(ErrorData::invalid_request("write operations are disabled on this server", None));
        }
        Ok("cleared".to_owned())
    }
}
