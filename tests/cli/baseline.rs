use std::fs;

use crate::project::{Project, RMCP, faulty_server, faulty_tool, manifest, server};

const FILE: &str = "mcp-lint-baseline.json";

/// As the first release wrote it. Never change this: it must stay readable.
const VERSION_1: &str = r#"{
  "version": 1,
  "findings": [
    {
      "path": "src/lib.rs",
      "item": "Server::read",
      "lint": "failure_as_protocol_error",
      "snippet": "map_err(|e|ErrorData::internal_error(format!(\"cannotreadnotes.txt:{e}\"),None))?",
      "package": "demo",
      "count": 1
    }
  ]
}
"#;

fn stored(project: &Project) -> String {
    fs::read_to_string(project.path(FILE)).unwrap()
}

fn accepted() -> Project {
    Project::faulty().file(FILE, VERSION_1)
}

#[test]
fn version_1_is_written_and_read() {
    let project = Project::faulty();
    project.run("--write-baseline -D warnings").exits(0).says("wrote mcp-lint-baseline.json");
    assert_eq!(stored(&project), VERSION_1);
    project.run_in("src", "-D warnings").exits(0).says("no findings; 1 in the baseline");
    project.run("--no-baseline -D warnings").exits(1);
}

#[test]
fn moved_lines_reformatting_and_crlf_do_not_disturb_it() {
    let moved = faulty_server("read").replace("|e| ", "|e| {\n// Why.\n").replace("None))?", "None,\n)\n})\n?");
    let source = format!("\u{feff}//! Notes.\n\n{moved}").replace('\n', "\r\n");
    accepted().file("src/lib.rs", source).run("-D warnings").exits(0).never_says("stale");
}

#[test]
fn a_new_fault_beside_an_old_one_is_reported() {
    let source = faulty_server("read");
    let line = source.lines().find(|line| line.contains("map_err")).unwrap();
    let twice = source.replace(line, &format!("{line}\nlet read = std::fs::read(text);\n{line}"));
    accepted().file("src/lib.rs", twice).run("-D warnings").exits(1).says("1 error; 1 in the baseline");
    let another_tool = server(&(faulty_tool("read") + &faulty_tool("write")));
    accepted().file("src/lib.rs", another_tool).run("").says("tool `write`").never_says("tool `read`");
}

#[test]
fn stale_entries_are_counted_and_pruning_accepts_nothing() {
    let project = accepted().file("src/lib.rs", faulty_server("write"));
    project.run("").exits(0).says("1 stale in the baseline");
    assert_eq!(stored(&project), VERSION_1);
    project.run("--prune-baseline").says("1 warning; 1 pruned");
    assert!(!stored(&project).contains("Server"));
}

#[test]
fn entries_that_a_run_could_not_confirm_are_kept() {
    let root = "[workspace]\nmembers = ['a', 'b']";
    let project = Project::empty().file("Cargo.toml", root).package("a", "a", RMCP).package("b", "b", RMCP);
    project.run("--write-baseline");
    let both = stored(&project);
    for arguments in ["-p a", "a", "b/src/lib.rs", "-A failure_as_protocol_error"] {
        project.run(&format!("--write-baseline {arguments}")).exits(0).never_says("pruned");
        assert_eq!(stored(&project), both, "{arguments}");
    }
    let project = project.file("b/src/lib.rs", "use rmcp::tool; fn (");
    project.run("--write-baseline");
    assert_eq!(stored(&project), both);
}

#[test]
fn the_path_comes_from_the_flag_or_the_settings() {
    let tables = format!("{RMCP}\n[package.metadata.mcp-lint]\nbaseline = 'known.json'");
    let project = Project::faulty().file("known.json", VERSION_1);
    project.run("--baseline known.json -D warnings").exits(0);
    project.run("--baseline missing.json").exits(2).says("missing.json");
    project.file("Cargo.toml", manifest("demo", &tables)).run("-D warnings").exits(0);
}

#[test]
fn a_damaged_or_newer_file_is_an_error_and_is_left_alone() {
    for (content, said) in [
        (&VERSION_1[..40], "is damaged"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        ("{\"version\": 2, \"other\": 1}", "update cargo-mcp-lint"),
    ] {
        let project = Project::faulty().file(FILE, content);
        project.run("").exits(2).says(said);
        project.run("--write-baseline").exits(2).says(said);
        assert_eq!(stored(&project), content);
    }
}
