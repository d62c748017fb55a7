//! Defined codes with their meaning, and numbers that are never sent.

use rmcp::ErrorData;
use rmcp::model::ErrorCode;

const RESERVED_MIN: i32 = -32099;
const RESERVED_MAX: i32 = -32020;
const UPSTREAM_BUSY: i32 = -32055;
const QUIETEST_SAMPLE: i16 = -32768;

fn too_old() -> ErrorData {
    ErrorData::new(ErrorCode(-32022), "unsupported protocol version", None)
}

fn bad_shelf() -> ErrorData {
    ErrorData::new(ErrorCode(-32602), "shelf must be a number", None)
}

fn own_code() -> ErrorData {
    ErrorData::new(ErrorCode(-31999), "the glaze is still wet", None)
}

fn is_reserved(error: &ErrorData) -> bool {
    (RESERVED_MIN..=RESERVED_MAX).contains(&error.code.0)
}

fn should_retry(error: &ErrorData) -> bool {
    error.code.0 == UPSTREAM_BUSY || matches!(error.code, ErrorCode(-32056))
}

fn is_audible(sample: i16) -> bool {
    sample > QUIETEST_SAMPLE
}
