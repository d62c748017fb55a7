//! What the English words of a message say.

use super::guesses::has_any;
use crate::syntax::occurrences;
use crate::value::Origin;

pub fn claims_success(text: &str) -> bool {
    let text = text.to_lowercase();
    has_any(&text, &["succe", "ok_count", "_ok\""]) && !has_any(&text, &["unsucce", "not succe"])
}

/// What the words of a message say about the cause of a failure, if they say that it is not the tool's work.
pub fn cause_by_wording(message: &str) -> Option<Origin> {
    const REFUSALS: &[&str] =
        &["not found", "is disabled", "not enabled", "not available", "not allowed", "is blocked", "not registered"];
    let text = message.to_lowercase();
    let about_tool = has_any(
        &text,
        &[
            "unknown tool",
            "or disabled tool",
            "tools are disabled",
            "operations are disabled",
            "unknown mcp tool",
            "tool not found",
            "no such tool",
            "no tool named",
            "unsupported tool",
            "tool_not_found",
            "unrecognized tool",
        ],
    ) || text.split(": ").any(|clause| clause.starts_with("tool") && has_any(clause, REFUSALS));
    let serializes =
        ["serializ", "serialis"].iter().any(|stem| occurrences(&text, stem).any(|at| !text[..at].ends_with("de")));
    let is_machinery = serializes
        || has_any(&text, &["poison", "join error", "task join", "task panicked", "channel closed", "acquire lock"]);
    let is_cancellation =
        has_any(&text, &["request cancel", "call cancel", "operation cancel", "was cancel", "cancelled by"]);
    let is_request = has_any(
        &text,
        &[
            "missing params",
            "missing tool name",
            "missing 'name'",
            "missing name param",
            "tool name is required",
            "requeststate",
            "inputresponses",
            "elicitation response",
        ],
    );
    [
        (about_tool, Origin::ToolName),
        (is_cancellation, Origin::Cancellation),
        (is_machinery, Origin::Machinery),
        (is_request, Origin::Request),
    ]
    .into_iter()
    .find_map(|(holds, origin)| holds.then_some(origin))
}

/// Whether an `expect` or a `panic!` with this message says why it cannot happen.
pub fn states_invariant(message: &str) -> bool {
    const SIGNS: &[&str] = &[
        "checked",
        "validated",
        "verified",
        "guarantee",
        "always",
        "never",
        "just ",
        "above",
        "already",
        "invariant",
        "infallible",
        "cannot fail",
        "can't fail",
        "unreachable",
        "impossible",
        "bug",
        "static",
        "constant",
        "hardcoded",
        "hard-coded",
        "by construction",
    ];
    has_any(&message.to_lowercase(), SIGNS)
}

pub fn is_system_path(text: &str) -> bool {
    const ROOTS: &[&str] = &["/etc/", "/var/", "/opt/", "/srv/", "/home/", "/Users/", "/usr/", "/root/", "/mnt/"];
    !text.contains(' ') && ROOTS.iter().any(|root| text.starts_with(root))
}

/// Whether a text opens in a way that only the report of a failure does.
pub fn announces_failure(opening: &str) -> bool {
    let lower = opening.to_lowercase();
    let text = lower.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '…');
    let is_heading = |rest: &str| {
        rest.starts_with([':', '\n', '"']) || rest.split([' ', ':']).nth(1).is_some_and(|word| word.ends_with("ing"))
    };
    let packed: String = lower.chars().take(32).filter(|c| !c.is_whitespace()).collect();
    let is_json =
        [r#"{"success":false"#, r#"{"ok":false"#, r#"{"status":"error""#].iter().any(|start| packed.starts_with(start));
    is_json || text.starts_with("failed to ") || text.strip_prefix("error").is_some_and(is_heading)
}

/// Whether a text that is written after a failure is about that failure, and not about what was done in spite of it.
pub fn tells_of_failure(opening: &str) -> bool {
    const FAILURE: &[&str] = &[
        "fail",
        "error",
        "cannot",
        "can't",
        "could not",
        "couldn't",
        "unable",
        "invalid",
        "not found",
        "denied",
        "timed out",
        "unavailable",
    ];
    let lower = opening.to_lowercase();
    let sentence = lower.split('\n').find(|line| !line.trim().is_empty()).unwrap_or_default();
    let sentence = sentence.split(". ").next().unwrap_or_default();
    has_any(sentence, FAILURE)
        && !has_any(
            sentence,
            &[" but ", "errors", "… failed,", "warning", "success", "partial", "skipp", "fall", "note:"],
        )
}

/// Whether the message with which a tool is refused leaves open that it exists, and may just not be called.
pub fn may_refuse_by_policy(message: &str) -> bool {
    const ABSENCE: &[&str] =
        &["unknown", "found", "no such", "no tool", "exist", "unsupported", "unrecogni", "registered", "parse"];
    message.contains(|c: char| c.is_ascii_alphabetic()) && !has_any(&message.to_lowercase(), ABSENCE)
}

/// Whether a message says that there is no such tool.
pub fn denies_tool(message: &str) -> bool {
    cause_by_wording(message) == Some(Origin::ToolName)
}
