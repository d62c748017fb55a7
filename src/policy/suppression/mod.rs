//! Comments and attributes that allow a lint in one place.

mod read;

use std::collections::BTreeMap;

use super::levels::Selector;
use crate::finding::Finding;
use crate::source::{Crash, FileId, Problem, Sources};
use read::Written;

#[derive(Default)]
pub(super) struct Suppressions {
    by_file: BTreeMap<FileId, Vec<Suppression>>,
    /// Those that reach into the files of other modules.
    wide: Vec<Suppression>,
    misspelt: Vec<Problem>,
}

struct Suppression {
    written: Written,
    selector: Selector,
    is_used: bool,
}

impl Suppressions {
    pub fn read(sources: &Sources, files: impl IntoIterator<Item = FileId>) -> Self {
        let mut all = Suppressions::default();
        for id in files {
            let file = sources.file(id);
            for found in Crash::catch(|| read::read(id, file)).unwrap_or_else(|it| it.happened_in(file.path.display()))
            {
                match found {
                    Ok(written) => all.add(written),
                    Err(malformed) => {
                        all.misspelt.push(Problem { message: malformed.message, span: Some(malformed.span) })
                    }
                }
            }
        }
        all
    }

    fn add(&mut self, written: Written) {
        match written.name.parse() {
            Ok(selector) => {
                let list = if written.modules.is_some() {
                    &mut self.wide
                } else {
                    self.by_file.entry(written.span.file).or_default()
                };
                list.push(Suppression { written, selector, is_used: false });
            }
            Err(error) => {
                let message = format!("cannot suppress `{}`: {error}", written.name);
                self.misspelt.push(Problem { message, span: Some(written.span) });
            }
        }
    }

    /// Whether a suppression covers the finding. Each that does is thereby used.
    pub fn hide(&mut self, finding: &Finding, sources: &Sources) -> bool {
        let span = finding.primary.span;
        let module = sources.file(span.file).path.with_extension("");
        let covers = |written: &Written| {
            let has_an_end = written.span.file == span.file
                && [span.lo, span.hi.saturating_sub(1)].iter().any(|&at| written.bytes.contains(&(at as usize)));
            has_an_end || written.modules.as_ref().is_some_and(|folder| module.starts_with(folder))
        };
        let candidates = self.by_file.get_mut(&span.file).into_iter().flatten().chain(&mut self.wide);
        let covering = candidates.filter(|it| {
            (it.selector.names(finding.lint) || matches!(it.selector, Selector::Warnings)) && covers(&it.written)
        });
        covering.map(|it| it.is_used = true).count() > 0
    }

    /// The misspelt ones, and the unused ones in files of which every use was seen.
    pub fn into_notices(self, is_fully_checked: impl Fn(FileId) -> bool) -> Vec<Problem> {
        let all = self.by_file.into_values().flatten().chain(self.wide);
        let unused = all.filter(|it| !it.is_used && is_fully_checked(it.written.span.file)).map(|it| Problem {
            message: format!("unused suppression: there is no `{}` finding here", it.written.name),
            span: Some(it.written.span),
        });
        unused.chain(self.misspelt).collect()
    }
}
