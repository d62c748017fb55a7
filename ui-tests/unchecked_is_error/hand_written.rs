//! Looking for a JSON-RPC `error` is not looking at `isError`.

use std::io::{BufRead, Write};

use serde_json::{Value, json};

fn request(input: &mut impl Write, output: &mut impl BufRead, method: &str, params: Value) -> anyhow::Result<Value> {
    writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))?;
    let mut line = String::new();
    output.read_line(&mut line)?;
    let reply: Value = serde_json::from_str(&line)?;
    if let Some(error) = reply.get("error") {
        anyhow::bail!("the station refused: {error}");
    }
    Ok(reply["result"].clone())
}

fn forecast(input: &mut impl Write, output: &mut impl BufRead) -> anyhow::Result<String> {
    let result = request(input, output, "tools/call", json!({ "name": "forecast" }))?; //~ unchecked_is_error
    Ok(result["content"][0]["text"].to_string())
}

fn rainfall(input: &mut impl Write, output: &mut impl BufRead) -> anyhow::Result<String> {
    let result = request(input, output, "tools/call", json!({ "name": "rainfall" }))?;
    anyhow::ensure!(result["isError"] != true, "the gauge failed");
    Ok(result["content"][0]["text"].to_string())
}

fn almanac(input: &mut impl Write, output: &mut impl BufRead) -> anyhow::Result<String> {
    let result = request(input, output, "prompts/get", json!({ "name": "almanac" }))?;
    Ok(result["messages"][0]["content"]["text"].to_string())
}
