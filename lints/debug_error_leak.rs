use super::describe;
use crate::finding::{Context, Documentation, Finding, Help, Label, Level, Lint};
use crate::flow::{Analysis, Exposed, Exposure, Reply};
use crate::protocol::SpecSection;

pub static LINT: Lint = Lint {
    name: "debug_error_leak",
    default: Level::Warn,
    summary: "the `Debug` form of an error is sent to the client",
    spec: SpecSection::ToolSecurity,
    documentation: Documentation {
        what_it_does: "
Finds `{:?}` and `{:#?}` placeholders that put an error, or a list of errors, into the message or data of a JSON-RPC
error or into the content that reports a tool's failure.

`Debug` of anything else, such as a string, a path or a duration, is not reported. Nor is `{error:#}`, or an error that
is only logged.
",
        why_it_is_bad: "
`Debug` is written for the program's developers. It prints type names and private fields, which may hold URLs with
tokens, queries and paths, and for `anyhow` a backtrace. All that leaves the server and enters the model's context,
where it also hides the one sentence that the model needs.

Do not swap it for a stock phrase, which `vague_error_message` reports. Log the cause, then say which operation failed
and whether to retry or what to change.
",
        example: r#"
use rmcp::tool;

#[tool(description = "Reads the shop's opening hours")]
fn opening_hours() -> Result<String, String> {
    std::fs::read_to_string("hours.txt").map_err(|error| format!("{error:?}"))
}
"#,
        use_instead: r#"
use rmcp::tool;

#[tool(description = "Reads the shop's opening hours")]
fn opening_hours() -> Result<String, String> {
    std::fs::read_to_string("hours.txt").map_err(|error| {
        tracing::error!(?error, "reading hours.txt");
        format!("cannot read the opening hours: {error}; try again in a minute")
    })
}
"#,
        known_problems: "
A value counts as an error because it came out of an `Err`, so an error type whose `Debug` is harmless is reported too.
What a type from another crate prints for `Display` is not examined.
",
    },
    check,
};

fn check(context: &Context) -> Vec<Finding> {
    let analysis = context.analysis;
    let leaks = analysis.replies.iter().flat_map(|reply| {
        let exposures = reply.exposures.iter().filter(|exposure| exposure.kind == Exposed::DebugOfError);
        exposures.map(move |exposure| (exposure.span, (reply, exposure)))
    });
    describe::grouped(leaks).values().map(|leaks| report(analysis, leaks)).collect()
}

/// One finding for leaks through the same placeholder. The first stands for the rest.
fn report(analysis: &Analysis, leaks: &[(&Reply, &Exposure)]) -> Finding {
    let (reply, exposure) = leaks[0];
    let tools = describe::tools_of(leaks.iter().map(|(reply, _)| *reply));
    let message = match tools.as_slice() {
        [] => "the `Debug` form of an error is sent to the client".to_owned(),
        tools => format!("the `Debug` form of an error is sent by {}", describe::name_tools(analysis, tools)),
    };
    let label = format!("{} sees the error's type names and private fields", describe::reader(reply.channel));
    let advice = "log the `Debug` form, then say which operation failed and whether to retry or what to change; \
        `{}` gives the error's own message";
    let finding = Finding {
        help: Some(Help { advice: advice.to_owned(), code: None }),
        tools,
        ..Finding::new(&LINT, reply.unit, message, Label::new(exposure.span, label))
    };
    describe::with_ways(finding, &analysis.sources, leaks.iter().map(|(reply, _)| *reply))
}
