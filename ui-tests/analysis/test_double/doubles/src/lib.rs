pub use rmcp::model::CallToolResult;

pub struct FakeStore;

impl server::Store for FakeStore {
    fn load(&self) -> Result<String, String> {
        std::fs::read_to_string("notes.txt").map_err(|error| format!("cannot load the notes: {error:?}"))
    }
}
