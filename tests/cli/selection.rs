use crate::project::{Project, RMCP, faulty_server};

const A: &str = "crates/alpha/src/lib.rs";
const B: &str = "crates/beta/src/lib.rs";

fn workspace(settings: &str) -> Project {
    Project::empty()
        .file("Cargo.toml", format!("[workspace]\nmembers = [\"crates/*\"]\n{settings}"))
        .package("crates/alpha", "alpha", &format!("{RMCP}\nbeta = {{ path = \"../beta\" }}"))
        .package("crates/beta", "beta", RMCP)
}

#[test]
fn packages_are_picked_as_cargo_picks_them() {
    let project = workspace("");
    assert_eq!(project.flagged_files(".", ""), [A, B]);
    assert_eq!(project.flagged_files("crates/alpha/src", ""), [A]);
    assert_eq!(project.flagged_files("crates/alpha", "--workspace"), [A, B]);
    assert_eq!(project.flagged_files(".", "-p beta"), [B]);
    assert_eq!(project.flagged_files(".", "--workspace --exclude beta"), [A]);
    assert_eq!(project.flagged_files(".", "--manifest-path crates/beta/Cargo.toml"), [B]);
}

#[test]
fn default_members_are_honoured() {
    let project = workspace("default-members = [\"crates/beta\"]");
    assert_eq!(project.flagged_files(".", ""), [B]);
    assert_eq!(project.flagged_files(".", "--workspace"), [A, B]);
}

#[test]
fn a_misspelt_package_gets_the_nearest_name() {
    workspace("").run("-p alpah").exits(2).says("did you mean `alpha`?");
}

#[test]
fn a_folder_means_every_package_under_it() {
    let project = Project::empty()
        .file("all/.gitignore", "ignored/")
        .package("all/one", "one", RMCP)
        .package("all/deep/two", "two", RMCP)
        .package("all/target/built", "built", RMCP)
        .package("all/.hidden", "hidden", RMCP)
        .package("all/ignored", "ignored", RMCP);
    assert_eq!(project.flagged_files(".", "all"), ["deep/two/src/lib.rs", "one/src/lib.rs"]);
}

#[test]
fn a_named_file_shows_only_the_findings_that_touch_it() {
    let project =
        Project::with_lib("mod a;\nmod b;").file("src/a.rs", faulty_server("a")).file("src/b.rs", faulty_server("b"));
    assert_eq!(project.flagged_files(".", "src/b.rs"), ["src/b.rs"]);
    assert_eq!(project.flagged_files(".", "src/b.rs src/a.rs"), ["src/a.rs", "src/b.rs"]);
}

#[test]
fn a_file_outside_any_module_tree_is_its_own_root() {
    let project = Project::faulty().file("sketch.rs", faulty_server("sketch"));
    assert_eq!(project.flagged_files(".", "sketch.rs"), ["sketch.rs"]);

    let project = Project::empty().file("loose/one.rs", faulty_server("one"));
    assert_eq!(project.flagged_files(".", "loose/one.rs"), ["loose/one.rs"]);
    assert_eq!(project.flagged_files(".", "loose"), ["one.rs"]);
}

#[test]
fn the_summary_states_what_is_assumed_of_a_sample() {
    let project = Project::empty().file("sample.rs", crate::project::faulty_tool("read"));
    project.run("sample.rs").exits(0).says("checked 1 file (no SDK found, so customary names were assumed): 1 tool");
}
