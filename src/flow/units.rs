//! Decides which crates hold MCP code, without parsing the others.

use std::path::Path;
use std::rc::Rc;

use rayon::prelude::*;

use super::Unit;
use super::guesses::has_any;
use super::survey::{Survey, UnitCrate};
use crate::program::{CrateId, Skipping};
use crate::protocol::{Revision, TOOLS_CALL};
use crate::sdk::{self, InUse};
use crate::source::read_text;
use crate::workspace::{Coverage, Package, PackageId, Target, TargetKind};

/// What code says that uses an SDK which another package re-exports.
const SDK_WORDS: &[&str] = &["#[tool", "CallToolResult", "call_tool", "ServerHandler"];
/// What marks a package of one file, with neither an SDK nor a dispatcher, as a sample.
const SAMPLE_WORDS: &[&str] = &["CallToolResult", "McpError", "\"resultType\""];
/// How every number in JSON-RPC's own range starts.
pub(super) const CODE_PREFIX: &str = "-32";

impl Survey {
    pub fn find_units(&mut self) {
        let workspace = self.program().workspace.clone();
        let mut held = rustc_hash::FxHashSet::default();
        for id in workspace.ids().filter(|&id| workspace.package(id).coverage != Coverage::Dependency) {
            let package = workspace.package(id);
            let inherited = sdk::inherited(&workspace, id);
            let words = telling_words(package, !inherited.is_empty());
            let mut says_so = None;
            for target in &package.targets {
                let is_example = target.kind == TargetKind::Example;
                let mut sdks = sdk::declared(&workspace, id, is_example);
                if sdk::is_sdk_source(package) {
                    let Some(own) = sdk::find(&package.name).filter(|_| is_example) else { continue };
                    sdks = vec![InUse { sdk: own, version: package.version.clone() }];
                }
                let is_wanted = package.coverage == Coverage::NamedFiles || self.program().skipping == Skipping::Off;
                if sdks.is_empty() && !is_wanted && !*says_so.get_or_insert_with(|| says_any(package, &words)) {
                    continue;
                }
                let krate = self.program().load_target(id, target);
                held.extend(self.program().krate(krate).files.iter().copied());
                let import_names = package.dependencies.iter().filter(|it| sdk::find(&it.package).is_some());
                let import_names: Vec<&str> = import_names.map(|it| it.import_name.as_str()).collect();
                if self.crate_says(krate, &import_names)
                    || self.crate_says(krate, &words)
                    || sdk::is_sdk_source(package)
                {
                    let sdks =
                        if sdks.is_empty() && self.crate_says(krate, SDK_WORDS) { inherited.clone() } else { sdks };
                    let may_be_sample =
                        self.program().krate(krate).files.len() == 1 && self.crate_says(krate, SAMPLE_WORDS);
                    self.add_unit(Some(id), target.clone(), krate, sdks, may_be_sample);
                }
            }
        }
        for path in &workspace.named_files {
            if self.program().sources.find(path).is_none_or(|file| !held.contains(&file)) {
                let around = workspace.ids().filter(|&id| path.starts_with(workspace.package(id).manifest.dir()));
                self.add_loose_file(path, around.max_by_key(|&id| workspace.package(id).manifest.dir()));
            }
        }
    }

    fn add_loose_file(&mut self, path: &Path, package: Option<PackageId>) {
        const WORDS: &[&str] = &[
            "ToolResult",
            "JsonRpcError",
            "RpcError",
            "ErrorData",
            "#[mcp_tool",
            "resultType",
            "tool_call",
            TOOLS_CALL,
            CODE_PREFIX,
        ];
        let program = self.program();
        let krate = program.load_loose(path, package);
        let declared = package.map(|id| sdk::declared(&program.workspace, id, true)).unwrap_or_default();
        let mut sdks: Vec<InUse> = Vec::new();
        for sdk in program.imported_crates(krate).iter().filter_map(|name| sdk::find(name)) {
            let known = declared.iter().find(|known| known.sdk.name == sdk.name);
            sdks.push(known.cloned().unwrap_or(InUse { sdk, version: None }));
        }
        sdks.sort_by_key(|found| found.sdk.name);
        sdks.dedup();
        if !sdks.is_empty() || [WORDS, SDK_WORDS, SAMPLE_WORDS].iter().any(|words| self.crate_says(krate, words)) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            self.add_unit(
                package,
                Target { name, kind: TargetKind::Example, root: path.to_owned() },
                krate,
                sdks,
                true,
            );
        }
    }

    fn add_unit(
        &mut self,
        package: Option<PackageId>,
        target: Target,
        id: CrateId,
        sdks: Vec<InUse>,
        may_be_sample: bool,
    ) {
        let is_named = |revision: &Revision| self.crate_says(id, &[&format!("\"{revision}\"")]);
        let by_sdk = sdks.iter().map(InUse::revision).max();
        let revision = by_sdk.or_else(|| Revision::ALL.into_iter().rfind(is_named)).unwrap_or(Revision::LATEST);
        let files = self.program().krate(id).files.clone();
        self.facts.units.push(Unit { package, target, files, sdk: sdks.first().cloned(), revision });
        self.evaluator.mcp_crates.insert(id);
        self.crates.push(UnitCrate { id, may_be_sample: may_be_sample && sdks.is_empty(), sdks: Rc::from(sdks) });
    }

    fn crate_says(&self, krate: CrateId, words: &[&str]) -> bool {
        let program = &self.evaluator.program;
        program.krate(krate).files.iter().any(|&file| has_any(&program.sources.file(file).text, words))
    }
}

fn telling_words(package: &Package, inherits_sdk: bool) -> Vec<&'static str> {
    let mut words = vec![TOOLS_CALL];
    words.extend(SAMPLE_WORDS);
    if inherits_sdk {
        words.extend(SDK_WORDS);
    }
    if package.name.contains("mcp") {
        words.push(CODE_PREFIX);
    }
    words
}

/// Whether a source file of the package holds one of the words.
fn says_any(package: &Package, words: &[&str]) -> bool {
    package.source_files().par_iter().any(|path| read_text(path).is_ok_and(|text| has_any(&text, words)))
}
