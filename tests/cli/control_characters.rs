//! What the user's code and file names hold must reach terminals and CI logs as text.

use crate::project::{Project, RMCP, Run, faulty_server, manifest};

const RAW: &str = "\x1b[2J\x07\x7f\u{9b}1m\u{202e}##[error]##vso[task.complete]";
const ESCAPED: &str = r"\x1b]0;title\x07\u{9b}\r\n::error::forged\n";

/// Its file names, tool name, messages, comments and suppressions all hold commands.
fn hostile() -> Project {
    let name = if cfg!(unix) { format!("::error::{RAW}\r\n::notice::.rs") } else { "##[error].rs".to_owned() };
    let source = faulty_server("read")
        .replace("#[tool]", &format!("#[tool(name = \"::error::{ESCAPED}\")]"))
        .replace("cannot read", &format!("{RAW}{ESCAPED} cannot read"))
        .replace("let text", &format!("/* {RAW} */ let text"));
    let source = format!("{source}// mcp-lint: allow({RAW})\n#[path = \"{ESCAPED}\"] mod gone;\n");
    let tables = format!("{RMCP}\n[lib]\npath = {}", serde_json::json!(name)).replace('\x7f', "\\u007f");
    Project::empty().file("Cargo.toml", manifest("demo", &tables)).file(&name, source)
}

#[track_caller]
fn assert_is_text(output: &str) {
    let is_active = |c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || c == '\u{202e}';
    assert!(!output.contains(is_active) && !output.contains("##[") && !output.contains("##vso["), "{output:?}");
    let commands = output.lines().filter(|line| line.trim_start().starts_with("::"));
    assert_eq!(commands.filter(|line| !line.starts_with("::warning ")).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn in_every_format() {
    let project = hostile();
    for format in ["human", "short", "json", "github", "sarif", "gitlab"] {
        for listing in ["", "--list-tools"] {
            let mut command = project.command(&format!("-v --message-format {format} {listing}"));
            let run = Run::of(command.env("GITHUB_STEP_SUMMARY", project.path("summary.md"))).exits(0).says("1 tool");
            assert!((run.stdout.clone() + &run.stderr).contains("forged"), "{format} {listing}");
            assert_is_text(&run.stdout);
            assert_is_text(&run.stderr);
        }
    }
    assert_is_text(&project.read("summary.md"));
}

#[test]
fn json_keeps_the_value() {
    let messages = hostile().run("--message-format json").json_lines();
    let lines = messages.iter().filter_map(|message| message["message"]["spans"][0]["text"][0]["text"].as_str());
    assert!(lines.into_iter().any(|line| line.contains(RAW)), "{messages:?}");
}

#[test]
fn in_the_messages_of_fixes_and_errors() {
    let project = hostile();
    let fixable = faulty_server("read").replace("Result<String,", "Result<rmcp::model::CallToolResult,");
    let name = if cfg!(unix) { format!("src/bin/{RAW}.rs") } else { "src/bin/##[error].rs".to_owned() };
    let project = project.file(&name, fixable).committed().file(&format!("{name}.txt"), "");
    assert_is_text(&project.run("--fix").exits(2).stderr);
    assert_is_text(&project.run("--fix --diff").exits(0).says("would fix").stderr);
    assert_is_text(&project.run("--fix --allow-dirty").exits(0).says("fixed").stderr);
    assert_is_text(&Run::of(project.command("").arg(RAW)).exits(2).says("cannot open").stderr);
}
