//! This version of rmcp speaks the one revision that defines -32042.

use rmcp::ErrorData;
use rmcp::model::ErrorCode;

pub fn sign_in() -> ErrorData {
    ErrorData::new(ErrorCode(-32042), "URL elicitation is required", None)
}

pub fn unpaid() -> ErrorData {
    ErrorData::new(ErrorCode(-32042), "the firing has not been paid for", None) //~ reserved_error_code
}
