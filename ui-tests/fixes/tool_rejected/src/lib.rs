use pmcp::{Error, Server, ServerBuilder, SyncTool};
use serde_json::{Value, json};

fn tides(_arguments: Value) -> pmcp::Result<Value> {
    let table = std::fs::read_to_string("tides.csv");
    let table = table.map_err(|e| Error::internal(format!("no tides: {e}")))?; //~ failure_as_protocol_error
    Ok(json!(table))
}

fn moor(arguments: Value) -> pmcp::Result<Value> {
    if arguments["length"].as_u64() > Some(90) {
        return Err(Error::Validation("`length` must be at most 90".into())); //~ failure_as_protocol_error
    }
    Ok(json!("moored"))
}

pub fn harbour() -> ServerBuilder {
    Server::builder()
        .tool("tides", SyncTool::new("tides", tides))
        .tool("moor", SyncTool::new("moor", moor))
}
