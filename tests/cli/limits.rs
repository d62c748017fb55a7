use crate::project::{Project, RMCP, manifest, with_tool};

fn with_module(content: String) -> Project {
    Project::with_lib(with_tool("Ok(a)", "mod other;")).file("src/other.rs", content)
}

fn spaces(mebibytes: usize) -> String {
    " ".repeat((mebibytes << 20) + 1)
}

#[test]
fn each_limit_on_a_source_file_is_named() {
    let nested = |open: &str, close: &str, n| format!("const A: u8 = {}1{};", open.repeat(n), close.repeat(n));
    for (content, limit) in [
        (spaces(8), "larger than the limit of 8 MiB"),
        (format!("m!({});", ";".repeat(2_000_000)), "limit of 2000000 tokens"),
        (nested("(", ")", 257), "deeper than the limit of 256"),
        (nested("!", "", 4_097), "nesting limit of 4096"),
        (nested("9", "", 40_000), "work limit of 16777216"),
    ] {
        with_module(content).run("").exits(0).says(limit).says("tool `read`").says("1 part of the input could not");
    }
}

#[test]
fn a_body_past_a_limit_is_reported_when_it_is_parsed_on_demand() {
    let deep = format!("pub fn f() -> Result<String, rmcp::ErrorData> {{ {}g() }}", "!".repeat(5_000));
    let project =
        Project::with_lib(with_tool("other::f()", "mod other;")).file("src/other.rs", deep + &" ".repeat(200_000));
    project.run("").exits(0).says("cannot parse this function").says("nesting limit").says("tool `read`");
}

#[test]
fn manifests_lock_files_and_baselines_have_a_size_limit() {
    let large = manifest("demo", RMCP) + &spaces(1);
    Project::faulty().file("Cargo.toml", large).run("").exits(2).says("Cargo.toml").says("limit of 1 MiB");
    Project::faulty().file("Cargo.lock", spaces(8)).run("").exits(0).says("limit of 8 MiB").says("tool `read`");
    Project::faulty().file("mcp-lint-baseline.json", spaces(64)).run("").exits(2).says("limit of 64 MiB");
}

#[test]
fn deep_nesting_in_manifests_lock_files_and_baselines_is_refused() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let nested = manifest("demo", &format!("metadata = {deep}"));
    Project::faulty().file("Cargo.toml", nested).run("").exits(2).says("Cargo.toml:5:").says("depth");
    Project::faulty().file("Cargo.lock", format!("a = {deep}")).run("").exits(0).says("depth").says("tool `read`");
    let baseline = format!(r#"{{"version": 1, "findings": {deep}}}"#);
    Project::faulty().file("mcp-lint-baseline.json", baseline).run("").exits(2).says("is damaged");
}

#[test]
fn huge_counts_in_a_baseline_do_not_overflow() {
    let entry = |item| {
        serde_json::json!({
            "path": "src/lib.rs", "item": item, "lint": "panic_in_tool", "snippet": "", "package": "demo",
            "count": usize::MAX,
        })
    };
    let baseline = serde_json::json!({ "version": 1, "findings": [entry("a"), entry("b")] });
    let project = Project::faulty().file("mcp-lint-baseline.json", baseline.to_string());
    project.run("").exits(0).says(&format!("{} stale", usize::MAX));
}
