use serde_json::{Value, json};

use crate::project::{Project, RMCP, Run, faulty_server};

fn entries(run: &Run) -> Vec<Value> {
    serde_json::from_str(&run.stdout).unwrap()
}

fn fingerprints(source: &str) -> Vec<Value> {
    let run = Project::with_lib(source).file(".git", "").run("--message-format gitlab");
    entries(&run).iter().map(|entry| entry["fingerprint"].clone()).collect()
}

#[test]
fn a_finding_is_an_entry_and_is_in_the_log_too() {
    let project = Project::faulty().file(".git", "");
    let [entry] = &entries(&project.run("--message-format gitlab").exits(0).says("--> src/lib.rs:8"))[..] else {
        panic!("expected one entry")
    };
    assert_eq!(entry["check_name"], "mcp_lint::failure_as_protocol_error");
    assert_eq!(entry["severity"], "minor");
    assert_eq!(entry["location"], json!({ "path": "src/lib.rs", "lines": { "begin": 8 } }));
    assert!(entry["description"].as_str().unwrap().contains("`read`"));
    assert_eq!(entries(&project.run("--message-format gitlab -D warnings").exits(1))[0]["severity"], "major");
    assert!(entries(&project.run("--message-format gitlab -A all")).is_empty());
    project.run("--message-format gitlab,json").exits(2).says("two kinds of format");
}

#[test]
fn without_git_the_checkout_is_the_root_if_it_holds_the_workspace() {
    let project = Project::empty().package("rust/a 'é'", "demo", RMCP).file("elsewhere/file", "");
    let path_with = |variable, checkout| {
        let mut command = project.command("--message-format gitlab");
        command.current_dir(project.path("rust/a 'é'")).env(variable, project.path(checkout));
        entries(&Run::of(&mut command))[0]["location"]["path"].clone()
    };
    for variable in ["CI_PROJECT_DIR", "GITHUB_WORKSPACE"] {
        assert_eq!(path_with(variable, ""), "rust/a 'é'/src/lib.rs");
        assert_eq!(path_with(variable, "elsewhere"), "src/lib.rs");
    }
}

#[test]
fn fingerprints_survive_moved_lines_and_other_line_ends() {
    let source = faulty_server("read");
    let moved = format!("// A comment.\n\n{source}").replace("    ", "\t").replace('\n', "\r\n");
    assert_eq!(fingerprints(&source).len(), 1);
    assert_eq!(fingerprints(&source), fingerprints(&moved));
    assert_ne!(fingerprints(&source), fingerprints(&faulty_server("load")));
}

#[test]
fn findings_that_look_alike_get_different_fingerprints() {
    let fault = r#"std::fs::read("a").map_err(|e| ErrorData::internal_error(format!("cannot read a: {e:?}"), None))?;"#;
    let source = faulty_server("read").replace("Ok(text)", &format!("{fault}{fault}Ok(text)"));
    let all = fingerprints(&source);
    assert!(all.len() > 2, "{all:?}");
    assert!(all.iter().enumerate().all(|(index, fingerprint)| !all[..index].contains(fingerprint)), "{all:?}");
}
