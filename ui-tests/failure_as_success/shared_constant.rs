//! Two tools give the same constant, and each gets its own finding.

use rmcp::{handler::server::wrapper::Parameters, model::*, tool, tool_router};

#[derive(serde::Deserialize)]
struct Args {
    name: String,
}
struct S;

const NO_NAME: &str = r#"{"error":"name is empty"}"#;
fn upper(n: &str) -> String {
    if n.is_empty() {
        return NO_NAME.to_string();
    }
    n.to_uppercase()
}
fn lower(n: &str) -> String {
    if n.is_empty() {
        return NO_NAME.to_string();
    }
    n.to_lowercase()
}
#[tool_router]
impl S {
    #[tool]
    async fn shout(&self, Parameters(a): Parameters<Args>) -> String {
        upper(&a.name) //~ failure_as_success
    }
    #[tool]
    async fn whisper(&self, Parameters(a): Parameters<Args>) -> String {
        lower(&a.name) //~ failure_as_success
    }
}
