//! A boxed error shows as the driver's does, unless a context has been put around it.

use anyhow::Context;
use rmcp::tool;
use rusqlite::Connection;

fn delete_orders(database: &Connection) -> anyhow::Result<usize> {
    Ok(database.execute("DELETE FROM orders", [])?)
}

fn delete_baskets(database: &Connection) -> anyhow::Result<usize> {
    database.execute("DELETE FROM baskets", []).context("the baskets are in use")
}

#[tool]
fn cancel_orders() -> Result<String, String> {
    let count = delete_orders(&shop::database()).map_err(|error| format!("cannot cancel: {error}"))?; //~ sensitive_error_leak
    Ok(count.to_string())
}

#[tool]
fn empty_baskets() -> Result<String, String> {
    let count = delete_baskets(&shop::database()).map_err(|error| format!("cannot empty: {error}"))?;
    Ok(count.to_string())
}
