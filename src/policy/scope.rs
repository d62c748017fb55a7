//! The part of an analysis that the user asked about.

use rustc_hash::FxHashSet;

use super::Settings;
use crate::finding::Finding;
use crate::flow::{Analysis, ToolId, Unit};
use crate::source::FileId;
use crate::workspace::{Coverage, Workspace};

pub struct Scope<'a> {
    pub workspace: &'a Workspace,
    pub analysis: &'a Analysis,
    pub settings: &'a Settings,
    named_files: FxHashSet<FileId>,
}

impl<'a> Scope<'a> {
    pub fn new(workspace: &'a Workspace, analysis: &'a Analysis, settings: &'a Settings) -> Self {
        let named_files = workspace.named_files.iter().filter_map(|path| analysis.sources.find(path)).collect();
        Scope { workspace, analysis, settings, named_files }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        match self.coverage(self.analysis.unit(finding.unit)) {
            _ if self.excludes(finding.primary.span.file) => false,
            Coverage::Dependency => false,
            Coverage::NamedFiles => {
                let tools = finding.tools.iter().map(|&tool| self.analysis.tool(tool).span);
                let mut touched = finding.labels().map(|label| label.span).chain(tools);
                touched.any(|span| self.named_files.contains(&span.file))
            }
            Coverage::Whole => true,
        }
    }

    pub fn excludes(&self, file: FileId) -> bool {
        self.settings.excludes(&self.analysis.sources.file(file).path)
    }

    /// Whether a source file could not be read, so that a fault that was not found may still be there.
    pub fn has_unread_code(&self) -> bool {
        let in_sources = &self.analysis.problems[self.workspace.problems.len()..];
        in_sources.iter().any(|problem| problem.span.is_none_or(|span| !self.excludes(span.file)))
    }

    /// The files in which every finding that any run could have is found.
    pub fn fully_checked_files(&self) -> FxHashSet<FileId> {
        let is_complete = |unit: &&Unit| unit.package.is_none_or(|id| self.workspace.package(id).has_whole_workspace);
        let units = self.units().filter(|_| !self.has_unread_code()).filter(is_complete);
        units.flat_map(|unit| &unit.files).copied().collect()
    }

    pub fn units(&self) -> impl Iterator<Item = &'a Unit> {
        self.analysis.units.iter().filter(|unit| self.includes(unit))
    }

    /// The tools in the order of the source. A tool that several crates compile has an id for each.
    pub fn tools(&self) -> Vec<Vec<ToolId>> {
        let analysis = self.analysis;
        let identity = |&id: &ToolId| {
            let tool = analysis.tool(id);
            (analysis.sources.order(tool.span), tool.name.map(|name| name.as_str()))
        };
        let all = (0..analysis.tools.len()).map(ToolId);
        let mut ids: Vec<_> = all.filter(|&id| self.includes(analysis.unit(analysis.tool(id).unit))).collect();
        ids.sort_by_key(identity);
        ids.chunk_by(|a, b| identity(a) == identity(b)).map(<[_]>::to_vec).collect()
    }

    fn includes(&self, unit: &Unit) -> bool {
        self.coverage(unit) != Coverage::Dependency
    }

    fn coverage(&self, unit: &Unit) -> Coverage {
        unit.package.map_or(Coverage::Whole, |id| self.workspace.package(id).coverage)
    }
}
