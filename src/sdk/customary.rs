//! The names that samples use when they name no SDK.

use super::*;
use crate::protocol::{self as code, Channel};

pub const SDK: Sdk = Sdk {
    name: "customary names",
    packages: &[],
    repository: "",
    entries: &[
        Entry::attribute("tool", &BY_TYPE),
        Entry::attribute("mcp_tool", &BY_TYPE),
        Entry::Customary { delivery: &BY_TYPE },
    ],
    api: API,
    error_types: ERRORS,
    result_types: RESULTS,
    revisions: Since(&[(FIRST, Revision::LATEST)]),
    remedies: Since(&[(FIRST, Remedy::as_result("Ok(CallToolResult::error(vec![Content::text(error.to_string())]))"))]),
    ..Sdk::USUAL
};

const ERRORS: &[&str] = &["McpError", "ErrorData", "JsonRpcError", "RpcError"];
const RESULTS: &[&str] = &["CallToolResult", "ToolResult"];
const BY_TYPE: Delivery = Delivery::new(&[(FIRST, OnErr::ByType(&[]))]);

const API: &[Row] = &[
    row(ERRORS, &["new", "custom", "with_code"], CODED_ERROR),
    row(ERRORS, &["parse_error"], error(code::PARSE_ERROR)),
    row(ERRORS, &["invalid_request", "InvalidRequest"], error(code::INVALID_REQUEST)),
    row(ERRORS, &["method_not_found", "MethodNotFound"], error(code::METHOD_NOT_FOUND)),
    row(ERRORS, &["invalid_params", "InvalidParams"], error(code::INVALID_PARAMS)),
    row(ERRORS, &["internal_error", "internal", "Internal", "InternalError"], error(code::INTERNAL_ERROR)),
    row(ERRORS, &["resource_not_found"], error(code::RESOURCE_NOT_FOUND)),
    row(RESULTS, &["success", "ok", "text", "structured", "Success"], Api::Result(Channel::Success)),
    row(RESULTS, &["error", "err", "failure", "structured_error", "Error"], Api::Result(Channel::IsError)),
    row(&["Content", "ContentBlock", "TextContent"], &["text", "new", "Text"], Api::Wrap),
    row(METHOD, &["call_tool", "call_tool_once"], Api::CallTool),
];
