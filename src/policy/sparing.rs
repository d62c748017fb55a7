//! Keeps suggestions away from code that the user has allowed, suppressed or excluded.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Scope;
use crate::finding::{Applicability, Edit, Finding, Suggestion};
use crate::flow::ToolId;

/// A suggestion that would also mend one of the `hidden` findings is made to spare it, or left to a person.
pub(super) fn spare(findings: &mut [Finding], hidden: &[Finding], scope: &Scope) {
    let mut spared: FxHashMap<&[Edit], Vec<ToolId>> = FxHashMap::default();
    for finding in hidden {
        finding.suggestions.iter().for_each(|it| spared.entry(&it.edits).or_default().extend(&finding.tools));
    }
    for tools in spared.values_mut() {
        tools.sort_by_key(|&tool| scope.analysis.tool(tool).name);
        tools.dedup_by_key(|tool| scope.analysis.tool(*tool).name);
    }
    let mut changed: FxHashMap<*const Suggestion, (Rc<Suggestion>, Rc<Suggestion>)> = FxHashMap::default();
    for finding in findings {
        for suggestion in &mut finding.suggestions {
            let (_, narrowed) = changed.entry(Rc::as_ptr(suggestion)).or_insert_with(|| {
                (suggestion.clone(), narrowed(suggestion, spared.get(&suggestion.edits[..]), scope))
            });
            let is_spared = |tool: &ToolId| spared.get(&suggestion.edits[..]).is_some_and(|tools| tools.contains(tool));
            *suggestion = if finding.tools.iter().any(is_spared) { for_a_person(suggestion) } else { narrowed.clone() };
        }
    }
}

fn narrowed(suggestion: &Rc<Suggestion>, spared: Option<&Vec<ToolId>>, scope: &Scope) -> Rc<Suggestion> {
    let sparing = |tools: &Vec<ToolId>| suggestion.sparing.as_ref().and_then(|spare| spare(tools)).map(Rc::new);
    match spared {
        _ if suggestion.edits.iter().any(|edit| scope.excludes(edit.span.file)) => for_a_person(suggestion),
        Some(tools) => sparing(tools).unwrap_or_else(|| for_a_person(suggestion)),
        None => suggestion.clone(),
    }
}

fn for_a_person(suggestion: &Rc<Suggestion>) -> Rc<Suggestion> {
    match suggestion.applicability {
        Applicability::MachineApplicable => {
            Rc::new(Suggestion { applicability: Applicability::MaybeIncorrect, ..Suggestion::clone(suggestion) })
        }
        _ => suggestion.clone(),
    }
}
