//! Builds a crate's module tree and registers its items.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Namespace;
use super::{
    AdtDef, AliasDef, ConstantDef, CrateId, Def, FunctionDef, Home, ImplDef, ImplId, Member, ModuleId, Owner, Program,
    TraitDef, TraitId,
};
use crate::source::{Crash, Name, Problem, Span};
use crate::syntax::{self, Code, ExprKind, Item, Type, conditional_items, parse_arguments, parse_items, parse_members};
use crate::workspace::normalize;

/// Where items stand, and where the files that they name are looked for.
#[derive(Clone)]
struct Place {
    module: ModuleId,
    /// The base of `include!` and of `#[path]`.
    file_dir: Rc<Path>,
    /// Where the file of a plain `mod x;` lies.
    child_dir: Rc<Path>,
}

struct PendingFile {
    path: PathBuf,
    declaration: Option<Span>,
    place: Place,
}

#[derive(Default)]
struct Pending {
    files: Vec<PendingFile>,
    /// Expanded after the files, as a macro may be defined in any of them.
    macro_calls: Vec<(Vec<Name>, Code, Place)>,
    impls: Vec<(Arc<syntax::Impl>, ModuleId)>,
    seen: FxHashSet<PathBuf>,
    real_dirs: FxHashMap<PathBuf, PathBuf>,
}

impl Pending {
    fn is_new(&mut self, file: &Path) -> bool {
        let resolve = |dir: &PathBuf| dunce::canonicalize(dir).unwrap_or_else(|_| dir.clone());
        let dir = self.real_dirs.entry(file.parent().unwrap_or(file).to_owned()).or_insert_with_key(resolve);
        self.seen.insert(dir.join(file.file_name().unwrap_or_default()))
    }
}

impl Program {
    pub(super) fn collect_crate(&mut self, id: CrateId, root: &Path) {
        let dir: Rc<Path> = root.parent().unwrap_or(root).into();
        let place = Place { module: self.krate(id).root, file_dir: dir.clone(), child_dir: dir };
        let files = vec![PendingFile { path: root.to_owned(), declaration: None, place }];
        Crash::catch(|| self.finish(Pending { files, ..Pending::default() }))
            .unwrap_or_else(|crash| crash.happened_in(format!("the crate of {}", root.display())));
    }

    /// The module that holds the items of a block.
    pub fn block_module(&mut self, around: ModuleId, items: &Arc<[Item]>) -> ModuleId {
        let key = (Arc::as_ptr(items).addr(), around);
        if let Some(&known) = self.block_modules.get(&key) {
            return known;
        }
        let module = self.add_module(self.crate_of(around), Some(around), true);
        self.block_modules.insert(key, module);
        let nowhere: Rc<Path> = Path::new("").into();
        let mut pending = Pending::default();
        self.collect(items, &Place { module, file_dir: nowhere.clone(), child_dir: nowhere }, &mut pending);
        pending.files.clear();
        self.finish(pending);
        module
    }

    fn finish(&mut self, mut pending: Pending) {
        self.loading += 1;
        while !(pending.files.is_empty() && pending.macro_calls.is_empty()) {
            if pending.files.is_empty() {
                for (path, arguments, place) in std::mem::take(&mut pending.macro_calls) {
                    self.collect_macro_call(&path, &arguments, &place, &mut pending);
                }
            }
            let mut wave = std::mem::take(&mut pending.files);
            // Each file joins a crate once, which also ends cycles of `#[path]`, `include!` and links.
            wave.retain(|file| pending.is_new(&file.path));
            self.parse_files(wave.iter().map(|file| (file.path.clone(), file.declaration)));
            for file in wave {
                if let Some((id, items)) = self.files[&file.path].clone() {
                    self.crate_mut(file.place.module).files.push(id);
                    self.crate_mut(file.place.module).bytes += self.sources.file(id).text.len();
                    self.collect(&items, &file.place, &mut pending);
                }
            }
        }
        for (syntax, module) in pending.impls {
            self.collect_impl(syntax, module);
        }
        self.loading -= 1;
    }

    fn collect(&mut self, items: &[Item], place: &Place, pending: &mut Pending) {
        let module = place.module;
        let home = Home { module, owner: Owner::Module };
        for item in items {
            match item {
                Item::Function(_) | Item::Constant(_) | Item::Alias(_) => self.collect_free(item, home),
                Item::Adt(syntax) => {
                    let id = self.add_adt(AdtDef { syntax: syntax.clone(), module, serde: Default::default() });
                    self.crate_mut(module).adts.push(id);
                    self.define(module, syntax.name, Namespace::Type, Def::Adt(id));
                    if !syntax.is_enum {
                        self.define(module, syntax.name, Namespace::Value, Def::Adt(id));
                    }
                }
                Item::Trait(syntax) => {
                    let id = TraitId(self.definitions.trait_def.len() as u32);
                    let members = self.collect_members(&syntax.members, Home { module, owner: Owner::Trait(id) });
                    self.add_trait(TraitDef { syntax: syntax.clone(), module, members });
                    self.index_trait(id);
                    self.define(module, syntax.name, Namespace::Type, Def::Trait(id));
                }
                Item::Impl(syntax) => pending.impls.push((syntax.clone(), module)),
                Item::Import(import) => self.collect_import(import, module),
                Item::Module(child) => self.collect_module(child, place, pending),
                Item::MacroDefinition { name, rules } => self.define_macro(module, *name, rules),
                Item::MacroCall(call) => {
                    pending.macro_calls.push((call.path.clone(), call.arguments.clone(), place.clone()));
                }
            }
        }
    }

    fn define(&mut self, module: ModuleId, name: Name, namespace: Namespace, def: Def) {
        self.module_mut(module).items.entry((name, namespace)).or_insert(def);
    }

    fn collect_free(&mut self, item: &Item, home: Home) {
        match (item, self.collect_member(item, home)) {
            // Of two versions for different features, the one that does the work is taken.
            (Item::Function(syntax), Some((name, Member::Function(id)))) if !syntax.attributes.is_fallback() => {
                self.module_mut(home.module).items.insert((name, Namespace::Value), Def::Function(id));
            }
            (_, Some((name, Member::Function(id)))) => {
                self.define(home.module, name, Namespace::Value, Def::Function(id))
            }
            (_, Some((name, Member::Constant(id)))) => {
                self.define(home.module, name, Namespace::Value, Def::Constant(id))
            }
            (_, Some((name, Member::Alias(id)))) => {
                if let Type::Path(target) = &self.alias(id).syntax.ty {
                    self.crate_mut(home.module).renames.entry(name).or_default().push(target.last());
                }
                self.define(home.module, name, Namespace::Type, Def::Alias(id));
            }
            (_, None) => {}
        }
    }

    fn collect_member(&mut self, item: &Item, home: Home) -> Option<(Name, Member)> {
        Some(match item {
            Item::Function(syntax) => {
                let id = self.add_function(FunctionDef { syntax: syntax.clone(), home });
                self.crate_mut(home.module).functions.push(id);
                (syntax.name, Member::Function(id))
            }
            Item::Constant(syntax) => {
                let id = self.add_constant(ConstantDef { syntax: syntax.clone(), home });
                self.crate_mut(home.module).constants.push(id);
                (syntax.name, Member::Constant(id))
            }
            Item::Alias(syntax) => {
                (syntax.name, Member::Alias(self.add_alias(AliasDef { syntax: syntax.clone(), home })))
            }
            _ => return None,
        })
    }

    fn collect_members(&mut self, items: &[Item], home: Home) -> Vec<(Name, Member)> {
        let (mut members, mut fallbacks) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::MacroCall(call) => {
                    let code = self.expand_own_macro(home.module, &call.path, &call.arguments);
                    let expanded = code.and_then(|code| parse_members(&code).ok()).unwrap_or_default();
                    members.extend(self.collect_members(&expanded, home));
                }
                Item::Function(function) if function.attributes.is_fallback() => {
                    fallbacks.extend(self.collect_member(item, home));
                }
                _ => members.extend(self.collect_member(item, home)),
            }
        }
        members.extend(fallbacks);
        members
    }

    fn collect_impl(&mut self, syntax: Arc<syntax::Impl>, module: ModuleId) {
        // The slot is taken first, as expanding a member may load another crate.
        let id: ImplId = self.add_impl(ImplDef { syntax: syntax.clone(), module, members: Vec::new() });
        let members = self.collect_members(&syntax.members, Home { module, owner: Owner::Impl(id) });
        self.definitions.impl_def[id.0 as usize] = Rc::new(ImplDef { syntax, module, members });
        self.crate_mut(module).impls.push(id);
        self.index_impl(id);
    }

    fn collect_import(&mut self, import: &syntax::Import, module: ModuleId) {
        let shared = Rc::new(import.clone());
        let Some(name) = import.name else { return self.module_mut(module).globs.push(shared) };
        self.module_mut(module).imports.entry(name).or_default().push(shared);
        if let Some(&original) = import.path.last().filter(|&&original| original != name) {
            self.crate_mut(module).renames.entry(name).or_default().push(original);
        }
    }

    fn collect_module(&mut self, child: &syntax::Module, place: &Place, pending: &mut Pending) {
        let module = self.add_module(self.crate_of(place.module), Some(place.module), false);
        let key = (child.name, Namespace::Type);
        if !(child.attributes.is_fallback() && self.module(place.module).items.contains_key(&key)) {
            self.module_mut(place.module).items.insert(key, Def::Module(module));
        }
        let explicit = child.attributes.find("path").and_then(syntax::Attribute::as_string);
        let explicit = explicit.map(|path| normalize(&place.file_dir.join(path)));
        let own_dir = place.child_dir.join(child.name.as_str());
        if let Some(items) = &child.items {
            let dir: Rc<Path> = explicit.unwrap_or(own_dir).into();
            return self.collect(items, &Place { module, file_dir: dir.clone(), child_dir: dir }, pending);
        }
        let is_explicit = explicit.is_some();
        let candidates =
            explicit.map_or_else(|| vec![own_dir.with_extension("rs"), own_dir.join("mod.rs")], |path| vec![path]);
        let Some(path) = candidates.into_iter().find(|path| path.symlink_metadata().is_ok()) else {
            // A module behind a feature or platform is often generated or not checked out.
            if child.attributes.find("cfg").is_none() {
                let message = format!("cannot find the file of module `{}`, so it is not linted", child.name);
                self.problems.push(Problem { message, span: Some(child.span) });
            }
            return;
        };
        let file_dir: Rc<Path> = path.parent().unwrap_or(&path).into();
        let child_dir = if is_explicit { file_dir.clone() } else { own_dir.into() };
        pending.files.push(PendingFile {
            path,
            declaration: Some(child.span),
            place: Place { module, file_dir, child_dir },
        });
    }

    fn collect_macro_call(&mut self, path: &[Name], arguments: &Code, place: &Place, pending: &mut Pending) {
        let expansions = match (self.expand_own_macro(place.module, path, arguments), path.last().map(Name::as_str)) {
            (Some(code), _) => vec![code],
            (None, Some("cfg_if" | "cfg_select")) if self.macro_budget.spend(arguments) => conditional_items(arguments),
            (None, Some("include")) => return self.collect_include(arguments, place, pending),
            _ => Vec::new(),
        };
        for items in expansions.iter().flat_map(parse_items) {
            self.collect(&items, place, pending);
        }
    }

    fn collect_include(&mut self, arguments: &Code, place: &Place, pending: &mut Pending) {
        let Some([argument]) = parse_arguments(arguments).and_then(|all| <[_; 1]>::try_from(all).ok()) else { return };
        let ExprKind::Text(name) = argument.kind else { return };
        let including = &self.sources.file(argument.span.file).path;
        let path = normalize(&including.with_file_name(name.as_str()));
        let dir: Rc<Path> = path.parent().unwrap_or(&path).into();
        let place = Place { module: place.module, file_dir: dir.clone(), child_dir: dir };
        pending.files.push(PendingFile { path, declaration: Some(argument.span), place });
    }
}
