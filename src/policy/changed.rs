//! Narrows findings to those that a change touches.

use std::collections::hash_map::Entry;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::source::Sources;
use crate::workspace::Changes;

pub(super) fn touched(findings: Vec<Finding>, changes: &Changes, sources: &Sources) -> Result<Vec<Finding>> {
    let mut changed = FxHashMap::default();
    for file in findings.iter().flat_map(Finding::labels).map(|label| label.span.file) {
        if let Entry::Vacant(entry) = changed.entry(file) {
            entry.insert(changes.lines(&sources.file(file).path)?);
        }
    }
    let is_touched = |finding: &Finding| {
        finding.labels().any(|label| {
            let (first, last) = (sources.start(label.span).line, sources.end(label.span).line);
            changed[&label.span.file].iter().any(|lines| *lines.start() <= last && first <= *lines.end())
        })
    };
    Ok(findings.into_iter().filter(is_touched).collect())
}
