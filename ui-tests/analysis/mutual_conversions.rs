//! Two error types that convert into each other. The analysis must end.

use rmcp::{ErrorData, tool};

enum DockError {
    Io(std::io::Error),
    Crane(Box<CraneError>),
}

enum CraneError {
    Dock(Box<DockError>),
}

impl From<CraneError> for DockError {
    fn from(error: CraneError) -> Self {
        DockError::Crane(Box::new(error))
    }
}

impl From<DockError> for CraneError {
    fn from(error: DockError) -> Self {
        CraneError::Dock(Box::new(error))
    }
}

impl From<DockError> for ErrorData {
    fn from(error: DockError) -> Self {
        match error {
            DockError::Io(cause) => ErrorData::internal_error(format!("cannot read the berth plan: {cause}"), None),
            DockError::Crane(cause) => DockError::from(*cause).into(),
        }
    }
}

fn plan() -> Result<String, DockError> {
    std::fs::read_to_string("berths").map_err(DockError::Io)
}

fn lift() -> Result<String, CraneError> {
    Ok(plan()?)
}

fn berth() -> Result<String, DockError> {
    lift()?;
    plan()
}

#[tool]
fn unload() -> Result<String, ErrorData> {
    Ok(berth()?) //~ failure_as_protocol_error
}
