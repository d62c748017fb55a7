use super::Revision;

pub const PARSE_ERROR: i64 = -32700;
pub const INVALID_REQUEST: i64 = -32600;
pub const METHOD_NOT_FOUND: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL_ERROR: i64 = -32603;
pub const RESOURCE_NOT_FOUND: i64 = -32002;
pub const HEADER_MISMATCH: i64 = -32020;
pub const MISSING_CLIENT_CAPABILITY: i64 = -32021;
pub const UNSUPPORTED_PROTOCOL_VERSION: i64 = -32022;
pub const URL_ELICITATION_REQUIRED: i64 = -32042;

/// A code in MCP's reserved range to which the specification gives a meaning.
#[derive(Debug, PartialEq, Eq)]
pub struct DefinedCode {
    pub number: i64,
    pub meaning: &'static str,
    /// Lower-case stems, one of which a name or message with this meaning holds.
    pub stems: &'static [&'static str],
    only_in: Option<Revision>,
}

pub const DEFINED_CODES: &[DefinedCode] = &[
    DefinedCode { number: HEADER_MISMATCH, meaning: "header mismatch", stems: &["header"], only_in: None },
    DefinedCode {
        number: MISSING_CLIENT_CAPABILITY,
        meaning: "missing client capability",
        stems: &["capabilit", "elicitation", "sampling"],
        only_in: None,
    },
    DefinedCode {
        number: UNSUPPORTED_PROTOCOL_VERSION,
        meaning: "unsupported protocol version",
        stems: &["version", "revision"],
        only_in: None,
    },
    DefinedCode {
        number: URL_ELICITATION_REQUIRED,
        meaning: "URL elicitation required",
        stems: &["elicit"],
        only_in: Some(Revision::V2025_11_25),
    },
];

impl DefinedCode {
    pub fn find(number: i64) -> Option<&'static DefinedCode> {
        DEFINED_CODES.iter().find(|defined| defined.number == number)
    }

    pub fn is_in(&self, revision: Revision) -> bool {
        self.only_in.is_none_or(|only| only == revision)
    }
}

/// Who owns a number in the space of error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeRange {
    Standard,
    Legacy,
    ReservedByMcp,
    ReservedByJsonRpc,
    Application,
}

impl CodeRange {
    /// Whether it lies in JSON-RPC's own range and is no standard code.
    pub fn is_unusual(self) -> bool {
        !matches!(self, CodeRange::Standard | CodeRange::Application)
    }

    pub fn of(number: i64) -> Self {
        match number {
            PARSE_ERROR | INTERNAL_ERROR..=INVALID_REQUEST => CodeRange::Standard,
            -32019..=-32000 => CodeRange::Legacy,
            -32099..=-32020 => CodeRange::ReservedByMcp,
            -32768..=-32100 => CodeRange::ReservedByJsonRpc,
            _ => CodeRange::Application,
        }
    }
}
