use rmcp::ErrorData;
use rmcp::model::ErrorCode;

const KILN_BUSY: ErrorCode = ErrorCode(-32060); //~ reserved_error_code
const UNUSED_ERROR_CODE: i32 = -32061; //~ reserved_error_code

enum KilnError {
    TooHot,
    DoorOpen,
    Empty,
}

impl From<KilnError> for ErrorData {
    fn from(error: KilnError) -> Self {
        let code = match error {
            KilnError::TooHot => -32070, //~ reserved_error_code
            KilnError::DoorOpen => -32500, //~ reserved_error_code
            KilnError::Empty => 7001,
        };
        ErrorData::new(ErrorCode(code), "the kiln cannot fire", None)
    }
}

fn firing() -> ErrorData {
    ErrorData::new(KILN_BUSY, "the kiln is firing", None)
}

fn cooling() -> ErrorData {
    ErrorData { code: KILN_BUSY, message: "the kiln is cooling".into(), data: None }
}

fn out_of_clay() -> ErrorData {
    ErrorData::new(ErrorCode(-32022), "the clay has run out", None) //~ reserved_error_code
}

fn sign_in() -> ErrorData {
    ErrorData::new(ErrorCode(-32042), "URL elicitation is required", None) //~ reserved_error_code
}
