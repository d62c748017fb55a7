//! What is only logged, what the caller wrote, and the name of a secret without its value.

use std::backtrace::Backtrace;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use sqlx::{PgPool, query};

struct Clinic {
    pool: PgPool,
    max_tokens: usize,
}

#[tool_router]
impl Clinic {
    #[tool]
    async fn clear_queue(&self) -> Result<String, String> {
        query("DELETE FROM queue").execute(&self.pool).await.map_err(|error| {
            tracing::error!("{error}\n{}", Backtrace::capture());
            "cannot clear the queue; try again in a minute".to_owned()
        })?;
        Ok("cleared".to_owned())
    }

    #[tool]
    async fn run_sql(&self, Parameters(sql): Parameters<String>) -> Result<String, String> {
        query(&sql).execute(&self.pool).await.map_err(|error| format!("the statement failed: {error}"))?;
        Ok("done".to_owned())
    }

    #[tool]
    fn page_vet(&self) -> Result<String, String> {
        let key = std::env::var("PAGER_API_KEY").map_err(|error| format!("PAGER_API_KEY must be set: {error}"))?;
        std::fs::write("pager", key).map_err(|error| format!("cannot page the vet: {error}"))?;
        Ok("paged".to_owned())
    }

    #[tool]
    fn summarise(&self, Parameters(notes): Parameters<String>) -> Result<String, String> {
        if notes.len() > self.max_tokens {
            return Err(format!("the notes must fit in {} tokens", self.max_tokens));
        }
        Ok(notes)
    }
}
