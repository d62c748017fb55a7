use rmcp::ServerHandler;
use rmcp::tool_handler;

use crate::Harbour;

#[tool_handler]
impl ServerHandler for Harbour {}
