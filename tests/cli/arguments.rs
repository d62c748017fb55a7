use crate::project::Project;

#[test]
fn cargo_and_a_direct_call_give_the_same() {
    let project = Project::faulty();
    assert_eq!(project.run("mcp-lint").exits(0).stderr, project.run("").says("1 warning").stderr);
}

#[test]
fn only_a_leading_subcommand_name_is_dropped() {
    let project = Project::empty().package("mcp-lint", "inner", crate::project::RMCP);
    project.run("mcp-lint mcp-lint").exits(0).says("package `inner`");
}

#[test]
fn build_flags_change_nothing() {
    let project = Project::faulty();
    let flags = "--all-targets --all-features --locked --offline --no-deps -F a --features b,c -j 2 --release --tests";
    assert_eq!(project.run(flags).exits(0).stderr, project.run("").stderr);
}

#[test]
fn bad_arguments_name_the_cause() {
    let project = Project::faulty();
    project.run("--no-such-flag").exits(2).says("--no-such-flag");
    project.run("-- -D vague_eror_message").exits(2).says("did you mean `vague_error_message`?");
    project.run("-D warning").exits(2).says("did you mean `warnings`?");
    project.run("--explain debug_leak").exits(2).says("did you mean `debug_error_leak`?");
    project.run("--protocol 2020-01-01").exits(2).says("known revisions: 2024-11-05");
    project.run("--message-format human,json").exits(2).says("two kinds of format");
}

#[test]
fn every_listed_lint_is_explained() {
    let project = Project::empty();
    let table = project.run("--list-lints").exits(0).stdout;
    let reference = project.run("--explain all").exits(0).stdout;
    let lints = project.run("--list-lints --message-format json").json_lines();
    assert!(lints.len() >= 5);
    for name in lints.iter().map(|lint| lint["name"].as_str().unwrap()) {
        let explanation = project.run(&format!("--explain {name}")).exits(0).stdout;
        assert!(explanation.starts_with(&format!("## {name}\n")), "{explanation}");
        assert!(table.contains(name) && reference.contains(&explanation), "{name}");
    }
}
