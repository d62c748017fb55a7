use std::io::{self, Write};

use rmcp::ErrorData;
use rmcp::model::ErrorCode;

const CATALOG_OFFLINE: ErrorCode = ErrorCode(-32050);

#[derive(serde::Deserialize)]
pub struct Book {
    pub isbn: String,
    pub title: String,
}

pub struct CatalogError(io::Error);

impl From<CatalogError> for ErrorData {
    fn from(CatalogError(cause): CatalogError) -> Self {
        ErrorData::new(CATALOG_OFFLINE, format!("cannot read the catalog: {cause}"), None)
    }
}

pub fn load() -> Result<Vec<Book>, CatalogError> {
    let text = std::fs::read_to_string("catalog.json").map_err(CatalogError)?;
    serde_json::from_str(&text).map_err(|error| CatalogError(error.into()))
}

pub fn record_order(isbn: &str, copies: u32) -> io::Result<()> {
    let mut orders = std::fs::File::options().create(true).append(true).open("orders.csv")?;
    writeln!(orders, "{isbn},{copies}")
}
