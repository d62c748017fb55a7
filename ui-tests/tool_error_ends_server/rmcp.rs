//! The SDK owns the request loop, so neither `?` here is a tool's way out of it.

use rmcp::{ServiceExt, tool, tool_router};

struct Pool;

#[tool_router(server_handler)]
impl Pool {
    #[tool]
    fn lanes(&self) -> Result<String, String> {
        let mut lanes = String::new();
        for pool in ["indoor.txt", "outdoor.txt"] {
            lanes += &std::fs::read_to_string(pool).map_err(|error| format!("cannot read the lanes: {error}"))?;
        }
        Ok(lanes)
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    loop {
        Pool.serve(rmcp::transport::stdio()).await?.waiting().await?;
    }
}
