//! A query with the caller's words in it is the caller's, even if other parts come from the database.

use rmcp::{handler::server::wrapper::Parameters, tool};
use rusqlite::Connection;

#[tool]
fn blank_column(Parameters(column): Parameters<String>) -> Result<String, String> {
    let database: Connection = clinic::database();
    let table: String = database.query_row("SELECT name FROM rota", [], |row| row.get(0)).unwrap_or_default();
    let statement = format!("UPDATE {table} SET {column} = NULL");
    database.execute(&statement, []).map_err(|error| format!("cannot blank it: {error}"))?;
    Ok("blanked".to_owned())
}

#[tool]
fn blank_notes() -> Result<String, String> {
    let database: Connection = clinic::database();
    let table: String = database.query_row("SELECT name FROM rota", [], |row| row.get(0)).unwrap_or_default();
    let statement = format!("UPDATE {table} SET notes = NULL");
    database.execute(&statement, []).map_err(|error| format!("cannot blank it: {error}"))?; //~ sensitive_error_leak
    Ok("blanked".to_owned())
}
