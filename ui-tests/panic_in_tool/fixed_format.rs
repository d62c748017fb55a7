//! Two fixed bounds pick a field of a known format.

use rmcp::{handler::server::wrapper::Parameters, tool};

#[tool(description = "Gives the month of a stamp such as 2026-03-14")]
fn month_of(Parameters(stamp): Parameters<String>) -> String {
    if stamp.len() < 10 { stamp } else { stamp[5..7].to_owned() }
}
