use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::project::{Project, RMCP, Run, faulty_server, faulty_tool, server};

/// The run and its job summary. Where the tests themselves run on GitHub, that job's summary is left alone.
fn annotate(project: &Project, dir: &str, arguments: &str) -> (Run, String) {
    let summary = project.path("summary.md");
    let mut command = project.command(&format!("--message-format github {arguments}"));
    let run = Run::of(command.current_dir(project.path(dir)).env("GITHUB_STEP_SUMMARY", &summary));
    (run, fs::read_to_string(summary).unwrap_or_default())
}

#[test]
fn a_finding_is_one_command_and_one_row() {
    let project = Project::faulty().file(".git/HEAD", "").file("summary.md", "earlier");
    let (run, summary) = annotate(&project, "", "");
    let stdout = run.exits(0).says("1 warning").stdout;
    assert_eq!(stdout.lines().count(), 1);
    assert!(stdout.starts_with("::warning file=src/lib.rs,line=8,endLine=8,col="), "{stdout}");
    assert!(stdout.contains(",title=mcp_lint%3A%3Afailure_as_protocol_error::src/lib.rs:8:"), "{stdout}");
    assert!(stdout.contains("%0Ahelp: ") && stdout.contains("%0Aat src/lib.rs:"), "{stdout}");
    assert!(summary.starts_with("earlier\n## mcp-lint\n") && summary.contains("`failure_as_protocol_error`"));
}

#[test]
fn paths_start_at_the_repository_from_any_directory() {
    for marker in [".git", ".git/HEAD"] {
        let project = Project::empty().file(marker, "").package("rust/server", "demo", RMCP);
        for (dir, arguments) in [("rust/server", ""), ("rust/server/src", ""), ("", "rust"), ("rust", "server")] {
            let stdout = annotate(&project, dir, arguments).0.stdout;
            assert!(stdout.starts_with("::warning file=rust/server/src/lib.rs,"), "in {dir}: {stdout}");
        }
    }
}

#[test]
fn errors_come_before_warnings() {
    let vague = "    #[tool]\n    fn size(&self) -> Result<String, String> { Err(\"failed\".to_owned()) }\n";
    let project = Project::with_lib(server(&(faulty_tool("read") + vague)));
    let (run, summary) = annotate(&project, "", "-D vague_error_message");
    let stdout = run.exits(1).stdout;
    assert_eq!(
        stdout.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        ["::error", "::warning"]
    );
    assert!(summary.find("| error |").unwrap() < summary.find("| warning |").unwrap());
}

#[test]
#[cfg(unix)]
fn names_from_the_source_stay_text() {
    let tool = r#"#[tool(name = "a\n::error::%0A ##[error] `|` <img src=x> [b](c) *d*")]"#;
    let source = faulty_server("read").replace("#[tool]", tool);
    let project = Project::empty().file(".git", "").file("a,b:c%\n::error::|<b>.rs", source);
    let (run, summary) = annotate(&project, "", ".");
    assert_eq!(run.stdout.lines().count(), 1);
    assert!(run.stdout.starts_with("::warning file=a%2Cb%3Ac%25%0A%3A%3Aerror%3A%3A|<b>.rs,line=8,"), "{}", run.stdout);
    assert!(run.stdout.contains("::error::%250A") && !run.stdout.contains("##["), "{}", run.stdout);

    let (mut text, mut cells) = (String::new(), 0);
    for event in Parser::new_ext(&summary, Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) => text.push_str(&part),
            Event::InlineHtml(tag) => assert!(matches!(&*tag, "<code>" | "</code>"), "{summary}"),
            Event::Start(Tag::TableCell) => cells += 1,
            Event::Start(Tag::Link { .. } | Tag::Emphasis | Tag::HtmlBlock) => panic!("markup in:\n{summary}"),
            _ => {}
        }
    }
    assert_eq!(cells, 8);
    assert!(text.contains("|<b>.rs:8:") && text.contains("<img src=x> [b](c) *d*"), "{text}");
}

#[test]
fn the_summary_stays_under_githubs_limit() {
    const LIMIT: usize = 1 << 20;
    let tools: String = (0..30).map(|number| faulty_tool(&format!("read_{number}"))).collect();
    let project = Project::with_lib(server(&tools)).file("summary.md", "x".repeat(LIMIT - 6000));
    let (run, summary) = annotate(&project, "", "");
    assert_eq!(run.stdout.lines().count(), 30);
    assert!(summary.len() <= LIMIT && summary.contains("| warning |") && summary.contains("more findings did not fit"));
}

#[test]
fn a_clean_run_says_so_and_a_problem_is_annotated() {
    let (run, summary) = annotate(&Project::faulty(), "", "-A all");
    assert!(run.exits(0).stdout.is_empty() && summary.contains("No findings."));
    let (run, _) = annotate(&Project::faulty().file("Cargo.lock", "?"), "", "-A all");
    assert!(run.stdout.starts_with("::warning ") && run.stdout.contains("title=mcp-lint::"), "{}", run.stdout);
}

#[test]
fn the_summary_is_optional_but_must_be_writable() {
    let project = Project::faulty();
    Run::of(project.command("--message-format github").env_remove("GITHUB_STEP_SUMMARY")).exits(0);
    annotate(&project.file("summary.md/file", ""), "", "").0.exits(2).says("cannot write the job summary");
}
