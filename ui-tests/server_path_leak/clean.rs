//! The caller's own path, a path that is only logged, and a path that is the answer.

use std::path::PathBuf;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Archive {
    root: PathBuf,
}

#[tool_router]
impl Archive {
    #[tool]
    fn import(&self, Parameters(file): Parameters<PathBuf>) -> Result<String, String> {
        std::fs::read_to_string(&file).map_err(|error| format!("cannot read {}: {error}", file.display()))
    }

    #[tool]
    fn read_box(&self, Parameters(name): Parameters<String>) -> Result<String, String> {
        let file = self.root.join(&name);
        std::fs::read_to_string(&file).map_err(|error| {
            tracing::warn!("reading {}: {error}", file.display());
            format!("cannot read box {name}: {error}")
        })
    }

    #[tool]
    fn location(&self) -> String {
        self.root.display().to_string()
    }
}
