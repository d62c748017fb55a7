//! The items of some iterators are never empty, and a filter is a check.

use rmcp::{handler::server::wrapper::Parameters, tool};

#[tool]
fn weekly_closes(Parameters(prices): Parameters<Vec<u32>>) -> String {
    prices.chunks(7).map(|week| week.last().unwrap().to_string()).collect()
}

#[tool]
fn session_opens(Parameters(days): Parameters<Vec<Vec<u32>>>) -> String {
    days.iter().filter(|day| !day.is_empty()).map(|day| day.first().unwrap().to_string()).collect()
}

#[tool]
fn daily_opens(Parameters(days): Parameters<Vec<Vec<u32>>>) -> String {
    days.iter().map(|day| day.first().unwrap().to_string()).collect() //~ panic_in_tool
}
