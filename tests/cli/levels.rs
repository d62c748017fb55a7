use crate::project::{Project, server};

const WARNING: &str = "warning[failure_as_protocol_error]";
const ERROR: &str = "error[failure_as_protocol_error]";

#[test]
fn a_warning_passes_and_a_denied_finding_fails() {
    let project = Project::faulty();
    project.run("").exits(0).says(WARNING).says("`-W mcp_lint::failure_as_protocol_error` on by default");
    project.run("-D warnings").exits(1).says(ERROR).says("implied by `-D warnings`").says("1 error");
    project.run("-- --deny all").exits(1).says(ERROR);
    project.run("-A all").exits(0).says("no findings");
    project.run("-A warnings").exits(0).says("no findings");
}

#[test]
fn names_may_have_the_prefix_and_dashes() {
    let project = Project::faulty();
    for name in ["failure_as_protocol_error", "mcp_lint::failure_as_protocol_error", "failure-as-protocol-error"] {
        project.run(&format!("-D {name}")).exits(1).says("requested on the command line");
    }
}

#[test]
fn the_later_flag_wins() {
    let project = Project::faulty();
    project.run("-D all -A failure_as_protocol_error").exits(0).says("no findings");
    project.run("-A failure_as_protocol_error -D all").exits(1);
    project.run("-D all -A all -Dall").exits(1);
    project.run("-D all -- -W all").exits(0).says(WARNING);
    project.run("-D warnings -W warnings").exits(0).says(WARNING);
}

#[test]
fn denying_warnings_does_not_revive_an_allowed_lint() {
    Project::faulty().run("-A failure_as_protocol_error -D warnings").exits(0).says("no findings");
}

#[test]
fn a_forbidden_lint_cannot_be_allowed() {
    Project::faulty().run("-- -F failure_as_protocol_error -A all").exits(1).says(ERROR);
}

#[test]
fn a_group_sets_the_level_of_its_own_lints_only() {
    let project = Project::faulty();
    project.run("-D correctness").exits(1).says("implied by `-D mcp_lint::correctness`");
    project.run("-A mcp_lint::correctness").exits(0).says("no findings");
    project.run("-D security -D style -D pedantic").exits(0).says(WARNING);
    project.run("-D corectness").exits(2).says("did you mean `correctness`?");
}

#[test]
fn pedantic_lints_are_off_until_asked_for() {
    let tool =
        r#"#[tool] fn go(&self, room: String) -> Result<String, String> { Err(format!("unknown room {room}")) }"#;
    let project = Project::with_lib(server(tool));
    project.run("-D warnings").exits(0).says("no findings");
    project.run("-W pedantic").exits(0).says("warning[unactionable_error_message]");
    for lint in project.run("--list-lints --message-format json").json_lines() {
        assert_eq!(lint["group"] == "pedantic", lint["default"] == "allow", "{lint}");
    }
}
