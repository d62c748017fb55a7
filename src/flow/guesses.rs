//! Guesses from names. They are a last resort, for what types and values do not tell.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::program::AdtDef;
use crate::protocol::TOOLS_CALL;
use crate::source::Name;
use crate::syntax::Adt;
use crate::value::Origin;

/// The members by which an implementor of a tool trait says what it is called.
pub const NAMING_MEMBERS: &[&str] = &[
    "name",
    "NAME",
    "tool_name",
    "TOOL_NAME",
    "definition",
    "tool_definition",
    "tool",
    "metadata",
    "spec",
    "info",
    "schema",
    "descriptor",
];

/// Lower-case words, with `snake_case` and `CamelCase` split.
pub fn words(text: &str) -> Vec<String> {
    text.to_snake_case().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn has_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// The method that a variant of an SDK's request enum stands for.
pub fn request_variant(name: &str) -> Option<&'static str> {
    match name {
        "CallToolRequest" | "CallTool" | "ToolsCall" => Some(TOOLS_CALL),
        "ClientRequest" | "Request" => None,
        _ => name.ends_with("Request").then_some("another method"),
    }
}

/// The string from which a variant is parsed, by serde or by strum.
pub fn parsed_variant_name(adt: &AdtDef, index: usize) -> Name {
    let variant = &adt.syntax.variants[index];
    let serde_name = adt.serde().variants[index].name;
    match variant.attributes.string("strum", "serialize") {
        Some(given) => given.as_str().into(),
        None if serde_name != variant.name => serde_name,
        None => variant.name.to_snake_case().as_str().into(),
    }
}

/// Whether a method of this name, on a value of unknown type, is far more likely std's than the workspace's.
pub fn is_std_method(name: Name) -> bool {
    const COMMON: &str = "all and_then any append as_array as_bool as_bytes as_deref as_f64 as_i64 as_mut as_object \
        as_ref as_slice as_str as_u64 borrow borrow_mut chain chars clear clone cloned collect contains contains_key \
        context copied count display drain ends_with entry enumerate eq err expect extend filter filter_map find \
        find_map first flat_map flatten flush fmt fold for_each get get_mut insert inspect inspect_err into into_inner \
        into_iter into_owned is_empty is_err is_none is_ok is_some is_some_and iter iter_mut join keys last len lines \
        lock map map_err map_or map_or_else max min next ok ok_or ok_or_else or or_else parse pointer pop push push_str \
        read recv remove replace retain rev send skip sort split starts_with strip_prefix sum take then to_lowercase \
        to_owned to_string to_vec transpose trim try_into unwrap unwrap_or unwrap_or_default unwrap_or_else values \
        with_context write write_all write_fmt write_str zip";
    static NAMES: LazyLock<FxHashSet<Name>> = LazyLock::new(|| COMMON.split(' ').map(Name::from).collect());
    NAMES.contains(&name)
}

/// Whether a method's name is unlikely to be that of an external crate's method too.
pub fn is_distinctive(name: &str) -> bool {
    const SHARED: &str = "\
        read_to_string read_line is_dir is_file file_name to_path_buf fetch_one fetch_all query_row query_map \
        is_success is_error with_capacity to_uppercase";
    name.contains('_') && !is_among(name, SHARED)
}

pub fn is_tool_trait(name: &str) -> bool {
    let words = words(name);
    let is_one_tool = words.iter().any(|word| matches!(word.as_str(), "tool" | "command" | "action" | "operation"));
    let is_many = words.iter().any(|word| {
        matches!(word.as_str(), "provider" | "registry" | "router" | "backend" | "server" | "source" | "manager")
    });
    is_one_tool && !is_many
}

/// Whether a struct holds a tool's name beside its handler.
pub fn is_tool_record(adt: &Adt) -> bool {
    let has = |names: &str| adt.variants[0].fields.iter().any(|field| is_among(&field.name, names));
    !adt.is_enum && adt.name.contains("Tool") && has("name") && has("handler call callback run func execute invoke")
}

/// Whether a database method of this name is given the text of a query.
pub fn takes_query(name: &str) -> bool {
    ["query", "execute", "prepare", "exec", "simple_query", "raw_sql", "batch_execute"]
        .iter()
        .any(|start| name.starts_with(start))
}

pub fn is_customary_handler(name: &str) -> bool {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    has(&["tool", "tools"]) && has(&["call", "handle", "handler", "execute", "run", "invoke", "dispatch"])
}

const OTHER_PROTOCOLS: &[&str] = &["lsp", "a2a", "acp", "cdp", "devtools", "dap", "eth", "ethereum"];

/// Whether the name of an item in this text may be that of another protocol.
pub fn may_name_other_protocol(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_in_header = |at: usize| {
        let before = &text[text.floor_char_boundary(at.saturating_sub(80))..at];
        let before = before.rsplit('\n').next().unwrap_or(before);
        !has_any(before, &["(", "//", "\""])
            && has_any(before, &["fn ", "mod ", "impl", "struct ", "enum ", "trait ", "const "])
    };
    OTHER_PROTOCOLS.iter().any(|name| memmem::find_iter(text.as_bytes(), name).any(is_in_header))
}

/// Whether a file's path, or its text, shows that it speaks another JSON-RPC protocol.
pub fn is_other_protocol(path: &str, text: &str) -> bool {
    const METHODS: &[&str] =
        &["\"textDocument/", "\"message/send\"", "\"session/prompt\"", "\"eth_", "\"Runtime.", "lsp_types"];
    !text.contains(TOOLS_CALL)
        && (words(path).iter().any(|word| OTHER_PROTOCOLS.contains(&word.as_str())) || has_any(text, METHODS))
}

/// Whether a constant of this name marks the end of a range, and is no code itself.
pub fn is_range_bound(name: &str) -> bool {
    words(name).iter().any(|word| {
        matches!(
            word.as_str(),
            "min" | "max" | "start" | "end" | "base" | "range" | "first" | "last" | "lower" | "upper"
        )
    })
}

/// Whether a handler's parameter is the server's own, and no part of the request.
pub fn is_context(name: &str, type_name: &str) -> bool {
    let is_named_so =
        matches!(name.trim_start_matches('_'), "ctx" | "context" | "state" | "extra" | "runtime" | "peer");
    is_named_so || has_any(type_name, &["Context", "Peer", "State", "Extension", "CancellationToken", "Meta"])
}

/// The part of a request that a dispatcher's parameter of this name holds.
pub fn request_parameter(name: &str) -> Option<Origin> {
    match name.trim_start_matches('_') {
        "name" | "tool_name" | "tool" => Some(Origin::ToolName),
        "arguments" | "args" => Some(Origin::Argument),
        "request" | "req" | "params" | "method" => Some(Origin::Request),
        _ => None,
    }
}

/// Whether a file, by its package and path or by its text, is part of what speaks MCP.
pub fn is_about_mcp(place: &str, text: &str) -> bool {
    place.contains("mcp") || has_any(text, &[TOOLS_CALL, "mcp", "Mcp", "MCP"])
}

/// Whether a function of this name asks only if something has ended, however it went.
pub fn asks_completeness(name: &str) -> bool {
    has_any(name, &["complete", "done", "finished", "terminal", "final", "pending", "needs", "poll"])
}

/// Whether a function of this name waits for the answer to a request that was sent before.
pub fn reads_response(name: &str) -> bool {
    let words = words(name);
    let has = |list| words.iter().any(|word| is_among(word, list));
    has("read recv receive wait await next") && has("response reply")
}

pub fn is_tool_result_type(name: &str) -> bool {
    name.contains("Tool") && (name.ends_with("Result") || name.ends_with("Response"))
}

/// Whether a method of this name gives an option that the data alone decides.
pub fn is_lookup(method: &str) -> bool {
    matches!(
        method,
        "as_str" | "as_i64" | "as_u64" | "as_f64" | "as_bool" | "as_array" | "as_object" | "and_then" | "split_once"
    )
}

/// Whether the text of an external call names one that bad data or the outside world can make fail.
pub fn names_fallible_call(call: &str) -> bool {
    const VERBS: &str = "\
        open read create remove rename copy connect send output spawn json metadata canonicalize execute query \
        prepare fetch decode parse discover load";
    let path = call.split('(').next().unwrap_or_default();
    let name = path.split("::<").next().unwrap_or_default().rsplit(':').next().unwrap_or_default();
    is_among(name.split('_').next().unwrap_or_default(), VERBS)
        || matches!(name, "from_str" | "from_value" | "from_slice" | "from_reader" | "from_str_radix" | "current_dir")
        || has_any(path, &["fs::", "Regex::new"])
}

pub fn is_validator(function: &str) -> bool {
    ["validate", "check", "ensure", "verify", "require"].iter().any(|word| function.contains(word))
}

/// Whether a string of this name is of a kind that has only ASCII characters.
pub fn is_ascii_by_name(name: &str) -> bool {
    const KINDS: &str = "\
        id ids uuid hash sha oid commit digest hex iso date time timestamp at key token address";
    words(name).iter().any(|word| is_among(word, KINDS))
}

/// Whether a test of a string shows where its characters start.
pub fn fixes_char_boundary(test: &str) -> bool {
    has_any(test, &["starts_with", "is_char_boundary", "is_ascii", "is_match", "as_bytes"])
}

pub fn is_secret_field(name: &str) -> bool {
    const ENDINGS: &str = "\
        password api_key client_secret secret_key private_key access_token auth_token api_token connection_string \
        database_url db_url dsn";
    ENDINGS
        .split(' ')
        .any(|ending| name.strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('_')))
}

pub fn is_secret_variable(name: &str) -> bool {
    is_secret_field(&name.to_lowercase()) || name.ends_with("_TOKEN") || name.ends_with("_SECRET")
}

/// Whether the only field of a wrapper, if it has this name, is what the tool gives.
pub fn is_payload_field(name: &str) -> bool {
    matches!(name, "0" | "result" | "output" | "message" | "response" | "value")
}

/// Whether an object with this key is a verdict, of which an error is a part.
pub fn is_verdict_key(key: &str) -> bool {
    matches!(
        key.trim_start_matches("is_"),
        "valid"
            | "healthy"
            | "available"
            | "exists"
            | "connected"
            | "reachable"
            | "installed"
            | "found"
            | "results"
            | "passed"
    )
}

/// Whether it is the job of a tool of this name to say that its input is wrong.
pub fn judges_input(tool: &str) -> bool {
    words(tool).iter().any(|word| is_among(word, "validate validation check verify lint diagnostics"))
}

/// Whether it is the job of a tool of this name to say that something does not work.
pub fn probes(tool: &str) -> bool {
    words(tool)
        .iter()
        .any(|word| is_among(word, "status health test ping doctor diagnose exists connection connectivity"))
}

/// Whether a tool of this name runs a query that its caller wrote.
pub fn runs_callers_query(tool: &str) -> bool {
    words(tool).iter().any(|word| matches!(word.as_str(), "query" | "sql" | "execute" | "explain"))
}

/// Whether a value of a type with this name may be, or tell of, a failure.
pub fn may_report_failure(type_name: &str) -> bool {
    type_name == "Value" || has_any(type_name, &["Result", "Error", "Response", "Output", "Outcome", "Future"])
}

/// Whether the function or macro in which this text ends may know no more of a value than that it has `Debug`.
pub fn ends_in_generic_code(text: &str) -> bool {
    let starts_function =
        |&at: &usize| text[at..].strip_prefix("fn").is_some_and(|it| it.starts_with(char::is_whitespace));
    let start = memchr::memrchr_iter(b'f', text.as_bytes()).find(starts_function);
    has_any(&text[start.unwrap_or_default()..], &["Debug", "$"])
}

pub fn names_file_call(call: &str) -> bool {
    has_any(call.split('(').next().unwrap_or_default(), &["fs::", "File::"])
}

/// Whether a call only finishes the sending of a line.
pub fn ends_line(call: &str) -> bool {
    call.starts_with("flush") || call.contains(r#""\n""#)
}
