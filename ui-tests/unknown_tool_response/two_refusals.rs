//! Two places refuse an unknown tool, each with a code of its own.

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use std::collections::HashMap;

struct Hub {
    plugins: HashMap<String, String>,
}

#[derive(strum::EnumString)]
enum Builtin {
    Ping,
}

fn builtin(tool_name: &str) -> anyhow::Result<CallToolResult> {
    let tool = match Builtin::from_str(tool_name) {
        Ok(tool) => tool,
        Err(e) => return Err(anyhow::anyhow!("bad tool name: {e}")),
    };
    match tool {
        Builtin::Ping => Ok(CallToolResult::success(vec![Content::text("pong")])),
    }
}

fn split_name(full: String) -> anyhow::Result<(String, String)> {
    match full.split_once('-') {
        Some((plugin, tool)) => Ok((plugin.to_string(), tool.to_string())),
        None => Err(anyhow::anyhow!("no plugin prefix in {full}")),
    }
}

impl ServerHandler for Hub {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        match split_name(request.name.to_string()) {
            Ok((plugin, tool_name)) => {
                let Some(reply) = self.plugins.get(&plugin) else {
                    return Err(ErrorData::method_not_found::<CallToolRequestMethod>()); //~ unknown_tool_response
                };
                Ok(CallToolResult::success(vec![Content::text(format!("{reply} {tool_name}"))]))
            }
            Err(_) => builtin(&request.name).map_err(|e| ErrorData::invalid_request(e.to_string(), None)),
        }
    }
}
