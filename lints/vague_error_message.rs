use super::describe;
use crate::finding::{Context, Documentation, Finding, Help, Label, Level, Lint};
use crate::flow::{Analysis, Part, Reply, Wording};
use crate::protocol::{self, Channel, SpecSection};
use crate::source::Span;
use crate::value::Blame;

pub static LINT: Lint = Lint {
    name: "vague_error_message",
    default: Level::Warn,
    summary: "the text of a tool's failure names no field, thing, cause or remedy",
    spec: SpecSection::ToolErrors,
    documentation: Documentation {
        what_it_does: r#"
Finds failures of a tool call whose whole text is a constant made of stock words, such as "Error", "Invalid input",
"Not found" or "Something went wrong", or is empty.

A text is not reported if it names a field or a thing ("query is empty", "User not found"), holds a value, comes with
`data` that says more, or only stands in for an upstream message that is absent. Nor is JSON-RPC's standard wording
beside its own code, outside a tool's work.
"#,
        why_it_is_bad: "
The text is all that the model has to go on. If it does not say what failed, the model repeats the call, guesses at
other arguments or gives up. Logging the cause does not help, since the model cannot read the log.

There is no need to expose internals. Log the cause, then say which operation failed and whether to retry or what to
change. That also satisfies `debug_error_leak`.
",
        example: r#"
use rmcp::tool;

#[tool(description = "Reads the shop's opening hours")]
fn opening_hours() -> Result<String, String> {
    std::fs::read_to_string("hours.txt").map_err(|error| {
        tracing::error!(?error, "reading hours.txt");
        "Something went wrong".to_string()
    })
}
"#,
        use_instead: r#"
use rmcp::tool;

#[tool(description = "Reads the shop's opening hours")]
fn opening_hours() -> Result<String, String> {
    std::fs::read_to_string("hours.txt").map_err(|error| {
        tracing::error!(?error, "reading hours.txt");
        "cannot read the opening hours; try again in a minute".to_string()
    })
}
"#,
        known_problems: "
The test is a list of English stock words. One word outside the list makes a text pass, however little it says, and so
does any text in another language. The setting `vague-phrases` adds whole texts.
",
    },
    check,
};

/// Words that say that something failed, and not what or why.
const STOCK_WORDS: &str = "\
    a an argument arguments args bad be call cannot could data did err error errors exception execute executing \
    execution expired fail failed failure fatal found general generic happened has in incorrect input internal \
    invalid is issue it no nope not occured occurred oops operation param parameter parameters params parse problem \
    process processing provided request server service something sorry that the there this to tool unable unexpected \
    unhandled unknown unspecified unsuccessful valid value was went while work wrong your";

const STANDARD_WORDINGS: &[(i64, &str)] = &[
    (protocol::PARSE_ERROR, "parse error"),
    (protocol::INVALID_REQUEST, "invalid request"),
    (protocol::METHOD_NOT_FOUND, "method not found"),
    (protocol::INVALID_PARAMS, "invalid params"),
    (protocol::INVALID_PARAMS, "invalid parameters"),
    (protocol::INTERNAL_ERROR, "internal error"),
];

fn check(context: &Context) -> Vec<Finding> {
    let analysis = context.analysis;
    let failures = analysis.replies.iter().filter(|reply| is_bare_failure(reply));
    let vague = failures.flat_map(|reply| {
        reply.wordings.iter().filter_map(move |wording| {
            let text = wording.constant().filter(|_| !wording.is_fallback)?;
            let words = words(&text);
            let is_listed = context.options(reply.unit).vague_phrases.iter().any(|phrase| self::words(phrase) == words);
            let is_fault = (is_listed || is_vague(&words)) && !is_standard_wording(reply, &words);
            Some((literal(wording).filter(|_| is_fault)?, (reply, text)))
        })
    });
    describe::grouped(vague).into_iter().map(|(literal, uses)| report(analysis, literal, &uses)).collect()
}

/// Whether it is a tool's failure with nothing but its text to explain it.
fn is_bare_failure(reply: &Reply) -> bool {
    let is_failure = reply.channel != Channel::Success || reply.cause.is_some();
    reply.tool.is_some() && is_failure && !reply.has_details
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_vague(words: &[String]) -> bool {
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    // In "Tool failed" the word is filler; in "Unknown tool" it is the thing that is missing.
    let names_the_tool = has("tool") && (has("found") || words == ["unknown", "tool"] || words == ["invalid", "tool"]);
    !names_the_tool && words.iter().all(|word| STOCK_WORDS.split(' ').any(|stock| stock == word))
}

fn is_standard_wording(reply: &Reply, words: &[String]) -> bool {
    let has_code = |number| reply.codes.is_empty() || reply.codes.iter().any(|code| code.number == number);
    reply.channel == Channel::ProtocolError
        && reply.blame != Blame::Work
        && STANDARD_WORDINGS.iter().any(|&(number, wording)| has_code(number) && wording.split(' ').eq(words))
}

/// The last literal that has words: those before it are usually a shared prefix such as "Error: ".
fn literal(wording: &Wording) -> Option<Span> {
    let literals = wording.parts.iter().filter_map(|part| match part {
        Part::Literal(text, span) if *span != Span::default() => Some((text.contains(char::is_alphanumeric), *span)),
        _ => None,
    });
    literals.max_by_key(|&(has_words, _)| has_words).map(|(_, span)| span)
}

fn report(analysis: &Analysis, literal: Span, uses: &[(&Reply, String)]) -> Finding {
    let (reply, text) = &uses[0];
    let tools = describe::tools_of(uses.iter().map(|(reply, _)| *reply));
    let message = format!("a failure of {} does not say what went wrong", describe::name_tools(analysis, &tools));
    let label = format!("{} sees only {}", describe::reader(reply.channel), describe::quote(text));
    let advice = "log the cause, then say which operation or argument failed and whether to retry or what to change";
    let finding = Finding {
        help: Some(Help { advice: advice.to_owned(), code: None }),
        tools,
        ..Finding::new(&LINT, reply.unit, message, Label::new(literal, label))
    };
    describe::with_ways(finding, &analysis.sources, uses.iter().map(|(reply, _)| *reply))
}
