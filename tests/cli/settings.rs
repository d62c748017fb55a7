use crate::project::{Project, RMCP, faulty_server, manifest, server};

fn with_settings(settings: &str) -> Project {
    Project::faulty().file("Cargo.toml", manifest("demo", &format!("{RMCP}\n[package.metadata.mcp-lint]\n{settings}")))
}

#[test]
fn flags_beat_the_package_and_the_package_beats_the_workspace() {
    let root =
        "[workspace]\nmembers = ['a', 'b']\n[workspace.metadata.mcp-lint.lints]\nfailure_as_protocol_error = 'deny'";
    let own = format!("{RMCP}\n[package.metadata.mcp-lint]\nlints.failure-as-protocol-error = {{ level = 'allow' }}");
    let project = Project::empty().file("Cargo.toml", root).package("a", "a", RMCP).package("b", "b", &own);
    project.run("").exits(1).says("tool `a`").says("set by `metadata.mcp-lint`").never_says("tool `b`");
    project.run("-W failure_as_protocol_error").exits(0).says("tool `a`").says("tool `b`");
}

#[test]
fn a_lint_beats_all_whatever_their_order() {
    with_settings("lints = { failure_as_protocol_error = 'warn', all = 'deny' }").run("").exits(0).says("1 warning");
}

#[test]
fn a_group_beats_all_and_a_lint_beats_its_group() {
    with_settings("lints = { correctness = 'deny', all = 'allow' }").run("").exits(1);
    with_settings("lints = { panic_in_tool = 'warn', correctness = 'allow' }").run("").says("no findings");
    with_settings("lints = { failure_as_protocol_error = 'warn', 'mcp_lint::correctness' = 'deny' }").run("").exits(0);
}

#[test]
fn excluded_files_have_no_findings_and_no_parse_warnings() {
    let project = with_settings("exclude = ['./src/generated/**']")
        .file("src/lib.rs", format!("mod generated {{ mod old; mod broken; }}\n{}", faulty_server("own")))
        .file("src/generated/old.rs", faulty_server("old"))
        .file("src/generated/broken.rs", "fn (");
    assert_eq!(project.flagged_files("", ""), ["src/lib.rs"]);
}

#[test]
fn the_protocol_decides_codes_unless_a_flag_does() {
    let source = "pub fn ask() -> rmcp::ErrorData { rmcp::ErrorData::url_elicitation_required(\"elicitation\", None) }";
    let project = with_settings("protocol = '2025-11-25'").file("src/lib.rs", source);
    project.run("").exits(0).says("no findings");
    project.run("--protocol 2026-07-28").exits(1).says("-32042");
}

#[test]
fn extra_phrases_are_vague() {
    let tool = "#[tool] fn go(&self) -> Result<String, String> { Err(\"Échec!\".into()) }";
    with_settings("").file("src/lib.rs", server(tool)).run("").says("no findings");
    with_settings("vague-phrases = ['échec']").file("src/lib.rs", server(tool)).run("").says("vague_error_message");
}

#[test]
fn a_bad_setting_is_named_with_its_place() {
    for (settings, said) in [
        ("exlude = []", "did you mean `exclude`?"),
        ("lints.vague_eror_message = 'deny'", "did you mean `vague_error_message`?"),
        ("lints.all = 'denny'", "did you mean `deny`?"),
        ("protocol = '2020-01-01'", "known revisions"),
        ("exclude = 'src'", "expected a sequence"),
        ("exclude = ['src/{a']", "src/{a"),
    ] {
        with_settings(settings).run("").exits(2).says("Cargo.toml:8:").says(said);
    }
}
