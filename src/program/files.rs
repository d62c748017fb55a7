//! Reads and parses files, many at once, and each only once.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Program;
use crate::source::{Crash, FileId, Problem, Span, read_text};
use crate::syntax::{Bodies, Body, Code, Item, parse_file};
use crate::workspace::relative;

pub(super) type ParsedFiles = FxHashMap<PathBuf, Option<(FileId, Arc<[Item]>)>>;

/// This much takes no time to parse, so that a small project hears of each syntax error, reached or not.
pub const WHOLLY_PARSED_BYTES: usize = 128 << 10;

/// Whether code that no request can reach is left unparsed. Findings are the same either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skipping {
    On,
    Off,
}

impl Program {
    /// Where one body is needed its neighbours often are, so idle threads start on them.
    pub(super) fn parse_bodies_ahead(&mut self, file: FileId) {
        if let Some(items) = self.skimmed.remove(&file) {
            let path = self.sources.file(file).path.clone();
            rayon::spawn(move || {
                Crash::catch(|| parse_bodies(&items)).unwrap_or_else(|it| it.happened_in(path.display()))
            });
        }
    }

    /// Fills `self.files` for each path. The span is that of the declaration which names the file.
    pub(super) fn parse_files(&mut self, wanted: impl Iterator<Item = (PathBuf, Option<Span>)>) {
        let fresh: Vec<_> = wanted
            .filter(|(path, _)| !self.files.contains_key(path) && self.files.insert(path.clone(), None).is_none())
            .collect();
        let texts: Vec<_> = fresh.par_iter().map(|(path, _)| read_text(path).map(Arc::<str>::from)).collect();
        // Ids are given out here, so that they do not depend on how threads are scheduled.
        let mut readable = Vec::new();
        for ((path, span), text) in fresh.into_iter().zip(texts) {
            match text {
                Ok(text) => {
                    self.bytes_read += text.len();
                    let is_whole = self.skipping == Skipping::Off || self.bytes_read <= WHOLLY_PARSED_BYTES;
                    let code = Code::file(self.sources.add(path.clone(), text.clone()), text);
                    readable.push((path, code, if is_whole { Bodies::Now } else { Bodies::OnDemand }));
                }
                Err(error) => {
                    let name = relative(&path, &self.workspace.base);
                    self.problems
                        .push(Problem { message: format!("cannot read {name}, so it is not linted: {error}"), span });
                }
            }
        }
        let parse = |(path, code, bodies): &(PathBuf, Code, Bodies)| {
            Crash::catch(|| parse_file(code, *bodies)).unwrap_or_else(|crash| crash.happened_in(path.display()))
        };
        let parsed: Vec<_> = readable.par_iter().with_max_len(1).map(parse).collect();
        for ((path, code, bodies), items) in readable.into_iter().zip(parsed) {
            let items = items.inspect_err(|error| self.report_syntax(error, "file")).unwrap_or_default();
            let (id, items) = (code.span().file, Arc::<[Item]>::from(items));
            self.skimmed.extend((bodies == Bodies::OnDemand).then(|| (id, items.clone())));
            self.files.insert(path, Some((id, items)));
        }
    }
}

fn parse_bodies(items: &[Item]) {
    for item in items {
        match item {
            Item::Function(function) => function.body.iter().for_each(Body::prepare),
            Item::Impl(block) => parse_bodies(&block.members),
            _ => {}
        }
    }
}
