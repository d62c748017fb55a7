//! What a name means: module trees, imports, macros, impls and types. A crate is read when a name first enters it.

mod collect;
mod definitions;
mod files;
mod implementing;
mod impls;
mod macros;
mod names;
mod search;
mod serde_names;
mod types;

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{FileId, Name, Problem, Sources, Span};
use crate::syntax::{Expr, Import, Item, SyntaxError};
use crate::workspace::{PackageId, Target, TargetKind, Workspace};

pub use definitions::*;
pub use files::Skipping;
#[cfg(any(test, feature = "fuzzing"))]
pub use files::WHOLLY_PARSED_BYTES;
pub use impls::{Conversion, Member};
pub use names::{Def, Extern, Resolved};
pub use serde_names::Tagging;
pub use types::{Head, Scope, Signature, Ty};

pub struct Program {
    pub workspace: Rc<Workspace>,
    pub sources: Sources,
    pub problems: Vec<Problem>,
    cuts: BTreeSet<Span>,
    crates: Vec<Crate>,
    modules: Vec<Module>,
    definitions: Definitions,
    libraries: FxHashMap<PackageId, CrateId>,
    /// Local packages that are read as external code, because an SDK table describes them.
    opaque: Vec<PackageId>,
    test_packages: Vec<PackageId>,
    files: files::ParsedFiles,
    /// The files whose bodies nothing has asked for yet.
    skimmed: FxHashMap<FileId, Arc<[Item]>>,
    bytes_read: usize,
    pub skipping: Skipping,
    impl_index: impls::ImplIndex,
    searched_traits: FxHashSet<TraitId>,
    /// For each package that is not loaded, the traits that its text may implement.
    implemented_names: FxHashMap<PackageId, FxHashSet<Name>>,
    names: names::NameCache,
    types: types::TypeCache,
    block_modules: FxHashMap<(usize, ModuleId), ModuleId>,
    macro_budget: macros::Budget,
    /// How many crates are half read. A name that is missing then may yet appear.
    loading: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CrateId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModuleId(u32);

pub struct Crate {
    /// `None` for a loose file.
    pub package: Option<PackageId>,
    pub kind: TargetKind,
    pub files: Vec<FileId>,
    /// Of all its files.
    pub bytes: usize,
    pub functions: Vec<FunctionId>,
    pub constants: Vec<ConstantId>,
    pub adts: Vec<AdtId>,
    pub impls: Vec<ImplId>,
    root: ModuleId,
    macros: FxHashMap<Name, Vec<Rc<macros::Macro>>>,
    /// What each `use .. as` and type alias stands for, by last segment.
    renames: FxHashMap<Name, Vec<Name>>,
}

struct Module {
    krate: CrateId,
    parent: Option<ModuleId>,
    /// The items of a block see the names around it.
    is_block: bool,
    items: FxHashMap<(Name, names::Namespace), Def>,
    imports: FxHashMap<Name, Vec<Rc<Import>>>,
    globs: Vec<Rc<Import>>,
}

impl Program {
    pub fn new(workspace: Rc<Workspace>, opaque: Vec<PackageId>, skipping: Skipping) -> Self {
        Program {
            problems: workspace.problems.clone(),
            test_packages: workspace.only_for_tests(),
            workspace,
            opaque,
            sources: Sources::default(),
            cuts: BTreeSet::new(),
            crates: Vec::new(),
            modules: Vec::new(),
            definitions: Definitions::default(),
            libraries: FxHashMap::default(),
            files: Default::default(),
            skimmed: FxHashMap::default(),
            bytes_read: 0,
            skipping,
            impl_index: Default::default(),
            searched_traits: FxHashSet::default(),
            implemented_names: FxHashMap::default(),
            names: Default::default(),
            types: Default::default(),
            block_modules: FxHashMap::default(),
            macro_budget: Default::default(),
            loading: 0,
        }
    }

    pub fn load_target(&mut self, package: PackageId, target: &Target) -> CrateId {
        if let (TargetKind::Lib, Some(&known)) = (target.kind, self.libraries.get(&package)) {
            return known;
        }
        let id = self.add_crate(Some(package), target.kind);
        if target.kind == TargetKind::Lib {
            self.libraries.insert(package, id);
        }
        self.collect_crate(id, &target.root);
        id
    }

    /// Loads a file that no module tree holds. It may still use the dependencies of the package around it.
    pub fn load_loose(&mut self, path: &Path, package: Option<PackageId>) -> CrateId {
        let id = self.add_crate(package, TargetKind::Example);
        self.collect_crate(id, path);
        id
    }

    pub fn krate(&self, id: CrateId) -> &Crate {
        &self.crates[id.0 as usize]
    }

    pub fn root_scope(&self, id: CrateId) -> Scope {
        Scope::of_module(self.krate(id).root)
    }

    pub fn crate_of(&self, module: ModuleId) -> CrateId {
        self.module(module).krate
    }

    /// The body of a function, or `None` if it has none that parses.
    pub fn body<'f>(&mut self, function: &'f FunctionDef) -> Option<&'f Expr> {
        self.parse_bodies_ahead(function.syntax.span.file);
        function.syntax.body.as_ref()?.expr().inspect_err(|error| self.report_syntax(error, "function")).ok()
    }

    /// Records a place at which a limit kept code from being understood.
    pub fn note_cut(&mut self, span: Span) {
        self.cuts.insert(span);
    }

    pub fn cuts(&self) -> impl Iterator<Item = Span> {
        self.cuts.iter().copied().chain(self.macro_cut())
    }

    fn report_syntax(&mut self, error: &SyntaxError, place: &str) {
        if !self.problems.iter().any(|problem| problem.span == Some(error.span)) {
            let message = format!("cannot parse this {place}, so it is not linted: {}", error.message);
            self.problems.push(Problem { message, span: Some(error.span) });
        }
    }

    fn add_crate(&mut self, package: Option<PackageId>, kind: TargetKind) -> CrateId {
        let id = CrateId(self.crates.len() as u32);
        let root = self.add_module(id, None, false);
        self.crates.push(Crate {
            package,
            kind,
            root,
            files: Vec::new(),
            bytes: 0,
            functions: Vec::new(),
            constants: Vec::new(),
            adts: Vec::new(),
            impls: Vec::new(),
            macros: FxHashMap::default(),
            renames: FxHashMap::default(),
        });
        id
    }

    fn add_module(&mut self, krate: CrateId, parent: Option<ModuleId>, is_block: bool) -> ModuleId {
        let (items, imports) = Default::default();
        self.modules.push(Module { krate, parent, is_block, items, imports, globs: Vec::new() });
        ModuleId(self.modules.len() as u32 - 1)
    }

    fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0 as usize]
    }

    fn module_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.modules[id.0 as usize]
    }

    fn crate_mut(&mut self, module: ModuleId) -> &mut Crate {
        let id = self.crate_of(module);
        &mut self.crates[id.0 as usize]
    }
}
