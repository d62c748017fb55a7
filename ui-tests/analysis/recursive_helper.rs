//! A helper that calls itself still fails.

use std::path::Path;

use rmcp::{ErrorData, tool};

fn count(folder: &Path) -> std::io::Result<usize> {
    let mut total = 1;
    for entry in std::fs::read_dir(folder)? {
        total += count(&entry?.path())?;
    }
    Ok(total)
}

#[tool]
fn count_charts() -> Result<String, ErrorData> {
    let total = count(Path::new("charts"));
    let total = total.map_err(|e| ErrorData::internal_error(format!("cannot list the charts: {e}"), None))?;
    //~^ failure_as_protocol_error
    Ok(total.to_string())
}
