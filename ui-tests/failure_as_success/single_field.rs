//! A struct whose only field is the answer hides nothing. One whose field names what it holds is data.

use rmcp::{handler::server::wrapper::Json, tool};

#[derive(serde::Serialize)]
struct Answer {
    output: String,
}

#[derive(serde::Serialize)]
struct Health {
    last_incident: String,
}

#[tool]
fn menu() -> Json<Answer> {
    match std::fs::read_to_string("menu.txt") {
        Ok(output) => Json(Answer { output }),
        Err(error) => Json(Answer { output: format!("Error: cannot read the menu: {error}") }), //~ failure_as_success
    }
}

#[tool]
fn kitchen() -> Json<Health> {
    match std::fs::read_to_string("menu.txt") {
        Ok(_) => Json(Health { last_incident: "none".into() }),
        Err(error) => Json(Health { last_incident: format!("Error: cannot read the menu: {error}") }),
    }
}
