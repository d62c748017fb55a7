//! A constant path, and one below the server's own folder.

use std::path::PathBuf;

use rmcp::{tool, tool_router};

const CATALOGUE: &str = "/var/lib/archive/catalogue.txt";

struct Archive {
    root: PathBuf,
}

#[tool_router]
impl Archive {
    #[tool]
    fn catalogue(&self) -> Result<String, String> {
        std::fs::read_to_string(CATALOGUE).map_err(|error| format!("cannot read {CATALOGUE}: {error}")) //~ server_path_leak
    }

    #[tool]
    fn index(&self) -> Result<String, String> {
        let index = self.root.join("index.txt");
        std::fs::read_to_string(&index).map_err(|error| format!("cannot read {}: {error}", index.display()))
        //~^ server_path_leak
    }
}
