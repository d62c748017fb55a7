//! `Debug` of what is no error, and of errors that no client sees.

use std::time::Duration;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Observatory;

struct Exposure {
    filter: String,
    seconds: u64,
}

#[tool_router(server_handler)]
impl Observatory {
    #[tool]
    fn expose(&self, Parameters(exposure): Parameters<Exposure>) -> Result<String, String> {
        // The name does not make it an error.
        let e = Duration::from_secs(exposure.seconds);
        if exposure.seconds > 600 {
            return Err(format!("{e:?} is too long for the filter {:?}", exposure.filter));
        }
        Ok("exposed".into())
    }

    #[tool]
    fn sightings(&self) -> Result<String, String> {
        let path = std::path::Path::new("sightings.txt");
        std::fs::read_to_string(path).map_err(|error| {
            tracing::warn!("reading the sightings: {error:?}");
            format!("cannot read {:?}: {error:#}", path.file_name())
        })
    }
}

fn check_at_startup() -> Result<Vec<u8>, String> {
    std::fs::read("stars.txt").map_err(|error| format!("{error:?}"))
}
