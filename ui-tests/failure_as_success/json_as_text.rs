//! JSON that is written by hand, as text.

use rmcp::{handler::server::wrapper::Parameters, model::*, tool, tool_router};

#[derive(serde::Deserialize)]
struct Args {
    name: String,
}
struct S;

#[tool_router]
impl S {
    #[tool]
    async fn formatted(&self, Parameters(a): Parameters<Args>) -> String {
        match std::fs::read_to_string(&a.name) {
            Ok(t) => t,
            Err(e) => format!(r#"{{"success":false,"error":"{e}"}}"#), //~ failure_as_success
        }
    }
    #[tool]
    async fn literal(&self, Parameters(a): Parameters<Args>) -> String {
        if a.name.is_empty() {
            return r#"{"success":false,"error":"name is empty"}"#.to_string(); //~ failure_as_success
        }
        a.name
    }
    // Control: reported.
    #[tool]
    async fn error_first(&self, Parameters(a): Parameters<Args>) -> String {
        if a.name.is_empty() {
            return r#"{"error":"name is empty"}"#.to_string(); //~ failure_as_success
        }
        a.name
    }
}
