//! A failed status lies under the `data` of an envelope.

use rmcp::{ErrorData, Json, tool, tool_router};
#[derive(serde::Serialize)]
struct Found {
    status: String,
    issues: Vec<Issue>,
    ids: Vec<u32>,
}
struct S;
async fn find() -> Result<Found, ErrorData> {
    match backend::search().await {
        Ok(ids) => Ok(Found { status: "ok".to_owned(), issues: vec![], ids }),
        Err(e) => Ok(Found { status: "failed".to_owned(), issues: vec![Issue::from_error(&e)], ids: vec![] }),
    }
}
#[derive(serde::Serialize)]
struct Issue {
    message: String,
}
impl Issue {
    fn from_error(e: &backend::Error) -> Self {
        Self { message: e.to_string() }
    }
}
#[derive(serde::Serialize)]
struct Envelope<T> {
    summary: String,
    data: T,
}
#[tool_router]
impl S {
    #[tool(description = "Search the mailbox")]
    async fn search(&self) -> Result<Json<Envelope<Found>>, ErrorData> {
        let data = find().await?;
        Ok(Json(Envelope { summary: "search result".into(), data })) //~ failure_as_success
    }
}
