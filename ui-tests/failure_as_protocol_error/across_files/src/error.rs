#[derive(Debug, thiserror::Error)]
pub enum SeedError {
    #[error("cannot read the seed list: {0}")]
    Unreadable(#[from] std::io::Error),
}

impl From<SeedError> for rmcp::ErrorData {
    fn from(error: SeedError) -> Self {
        Self::internal_error(error.to_string(), None)
    }
}
