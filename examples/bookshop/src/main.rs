//! An MCP server with deliberate faults, for `cargo mcp-lint` to find.

mod catalog;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, ServiceExt, schemars, tool, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Search {
    title: String,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Order {
    isbn: String,
    copies: u32,
}

#[derive(Clone)]
struct Bookshop;

#[tool_router(server_handler)]
impl Bookshop {
    #[tool(description = "Lists the ISBNs of the books with these words in their title")]
    fn search(&self, Parameters(search): Parameters<Search>) -> Result<CallToolResult, ErrorData> {
        let books = catalog::load()?;
        let found = books.into_iter().filter(|book| book.title.contains(&search.title));
        Ok(CallToolResult::success(found.map(|book| ContentBlock::text(book.isbn)).collect()))
    }

    #[tool(description = "Orders copies of a book")]
    fn order(&self, Parameters(order): Parameters<Order>) -> Result<String, String> {
        if order.copies == 0 {
            return Err("Invalid input".into());
        }
        catalog::record_order(&order.isbn, order.copies).map_err(|error| format!("cannot order: {error:?}"))?;
        Ok(format!("ordered {} of {}", order.copies, order.isbn))
    }

    #[tool(description = "Tells when the shop is open")]
    fn opening_hours(&self) -> Result<String, String> {
        std::fs::read_to_string("hours.txt").map_err(|error| format!("cannot read the opening hours: {error}"))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Bookshop.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
