//! A driver's error, a secret and a backtrace. `{:?}` of the first is the other leak lint's.

use std::backtrace::Backtrace;

use rmcp::{tool, tool_router};
use sqlx::{PgPool, query};

struct Clinic {
    pool: PgPool,
    api_key: String,
}

#[tool_router]
impl Clinic {
    #[tool]
    async fn clear_queue(&self) -> Result<String, String> {
        let cleared = query("DELETE FROM queue").execute(&self.pool).await;
        cleared.map_err(|error| format!("cannot clear the queue: {error}"))?; //~ sensitive_error_leak
        Ok("cleared".to_owned())
    }

    #[tool]
    async fn clear_rota(&self) -> Result<String, String> {
        let cleared = query("DELETE FROM rota").execute(&self.pool).await;
        cleared.map_err(|error| format!("cannot clear the rota: {error:?}"))?; //~ debug_error_leak
        Ok("cleared".to_owned())
    }

    #[tool]
    fn page_vet(&self) -> Result<String, String> {
        std::fs::write("pager", "come").map_err(|_| format!("the pager refused {}", self.api_key))?; //~ sensitive_error_leak
        Ok("paged".to_owned())
    }

    #[tool]
    fn prices(&self) -> Result<String, String> {
        std::fs::read_to_string("prices.txt").map_err(|_| format!("cannot read the prices\n{}", Backtrace::capture()))
        //~^ sensitive_error_leak
    }
}
