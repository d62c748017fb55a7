//! Evaluates handlers and client calls, and says what goes on the wire.

mod clients;
mod codes;
mod dispatch;
mod display_form;
mod entries;
mod escape;
mod eval;
mod exposures;
mod facts;
mod false_success;
mod guesses;
mod hand_written;
mod outcome;
mod parameters;
mod phrases;
mod registered;
mod replies;
mod servers;
mod silences;
mod survey;
mod text;
mod units;
mod unknown_tool;
mod wire;

use std::rc::Rc;

use crate::program::{Program, Skipping};
use crate::sdk;
use crate::workspace::Workspace;

pub use facts::*;
pub use phrases::denies_tool;
use survey::Survey;

/// Needs a deep stack, on this thread and on rayon's.
pub fn analyze(workspace: Rc<Workspace>, skipping: Skipping) -> Analysis {
    let sdk_sources = workspace.ids().filter(|&id| sdk::is_sdk_source(workspace.package(id))).collect();
    let mut survey = Survey::new(Program::new(workspace, sdk_sources, skipping));
    survey.find_units();
    let mut entries = entries::Entries::default();
    for unit in survey.unit_ids() {
        survey.find_hand_written(unit, &mut entries);
        survey.find_declared(unit, &mut entries);
        survey.find_registered(unit, &mut entries);
        entries
            .generated
            .extend(survey.find_generated_servers(unit).into_iter().map(|(owner, server)| (unit, owner, server)));
    }
    survey.serve(entries);
    for unit in survey.unit_ids() {
        survey.find_client_calls(unit);
        survey.find_unreached_codes(unit);
    }
    survey.finish()
}
