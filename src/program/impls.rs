//! Finds methods, trait impls and `From` conversions.
//!
//! Impls are indexed by how their types are spelt and checked when asked for, so that indexing loads no crate.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{AdtId, AliasId, ConstantId, CrateId, FunctionId, Head, ImplId, ModuleId, Owner, Program, TraitId, Ty};
use crate::source::Name;
use crate::syntax::{Path, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Function(FunctionId),
    Constant(ConstantId),
    Alias(AliasId),
}

/// A way to make one type of another.
#[derive(Clone)]
pub enum Conversion {
    Function(FunctionId),
    /// A variant with a `#[from]` field.
    Variant(AdtId, usize, Name),
}

#[derive(Default)]
pub(super) struct ImplIndex {
    by_type: FxHashMap<Name, Vec<ImplId>>,
    by_trait: FxHashMap<Name, Vec<ImplId>>,
    methods: FxHashMap<Name, Vec<FunctionId>>,
    members: FxHashMap<Head, Rc<FxHashMap<Name, Member>>>,
    conversions: FxHashMap<Head, Rc<[(Ty, Conversion)]>>,
}

impl Program {
    pub(super) fn index_impl(&mut self, id: ImplId) {
        let definition = self.impl_def(id);
        let renames = &self.crates[self.crate_of(definition.module).0 as usize].renames;
        let index = &mut self.impl_index;
        let spellings = |path: &Path| {
            let mut names = vec![path.last()];
            names.extend(renames.get(&path.last()).into_iter().flatten());
            names.sort();
            names.dedup();
            names
        };
        let self_path = match &definition.syntax.self_ty {
            Type::Path(path) => Some(path),
            Type::Bounds(bounds) => bounds.first(),
            _ => None,
        };
        for name in self_path.map(spellings).unwrap_or_default() {
            index.by_type.entry(name).or_default().push(id);
        }
        for name in definition.syntax.trait_path.as_ref().map(spellings).unwrap_or_default() {
            index.by_trait.entry(name).or_default().push(id);
        }
        index.members.clear();
        index.conversions.clear();
        self.index_methods(&definition.members);
    }

    pub(super) fn index_trait(&mut self, id: TraitId) {
        self.index_methods(&self.trait_def(id).members);
    }

    fn index_methods(&mut self, members: &[(Name, Member)]) {
        for &(name, member) in members {
            if let Member::Function(id) = member
                && self.function(id).syntax.has_receiver
            {
                self.impl_index.methods.entry(name).or_default().push(id);
            }
        }
    }

    /// Whether `written` may mean `name` in this crate, as it stands or through a rename.
    pub fn may_stand_for(&self, module: ModuleId, written: Name, name: &str) -> bool {
        let renames = &self.krate(self.crate_of(module)).renames;
        written == name || renames.get(&written).is_some_and(|originals| originals.iter().any(|it| *it == name))
    }

    pub fn type_name(&self, head: Head) -> Option<Name> {
        Some(match head {
            Head::Adt(id) => self.adt(id).syntax.name,
            Head::Dyn(id) => self.trait_def(id).syntax.name,
            Head::Extern(_, name) => name,
            Head::Result => "Result".into(),
            Head::Option => "Option".into(),
            Head::Text => "String".into(),
            _ => return None,
        })
    }

    pub fn impls_for(&mut self, head: Head) -> Vec<ImplId> {
        let spelt = self.type_name(head).and_then(|name| self.impl_index.by_type.get(&name).cloned());
        spelt.into_iter().flatten().filter(|&id| self.impl_scope(id).self_ty.head.agrees_with(head)).collect()
    }

    /// The method `method` of the impl of the external trait `trait_name` for a type.
    pub fn trait_method(&mut self, head: Head, trait_name: &str, method: &str) -> Option<FunctionId> {
        self.impls_for(head).into_iter().find_map(|id| {
            let definition = self.impl_def(id);
            match definition
                .member(method)
                .filter(|_| definition.trait_name().is_some_and(|name| name == trait_name))?
            {
                Member::Function(function) => Some(function),
                _ => None,
            }
        })
    }

    /// The trait of an impl, with its type arguments.
    pub fn implemented_trait(&mut self, id: ImplId) -> Ty {
        let Some(path) = self.impl_def(id).syntax.trait_path.clone() else { return Ty::default() };
        let scope = self.impl_scope(id);
        self.resolve_type(&scope, &Type::Path(path))
    }

    /// Whether `ty` is the one implementor of a trait with `as_any`, so that a downcast to it succeeds.
    pub fn is_only_downcast(&mut self, ty: &Ty) -> bool {
        self.impls_for(ty.head).into_iter().any(|id| {
            self.impl_def(id).member("as_any").is_some()
                && matches!(self.implemented_trait(id).head, Head::Dyn(of) if self.impls_of(of).len() == 1)
        })
    }

    pub fn impls_of(&mut self, id: TraitId) -> Vec<ImplId> {
        let spelt = self.impl_index.by_trait.get(&self.trait_def(id).syntax.name).cloned();
        spelt.into_iter().flatten().filter(|&found| self.implemented_trait(found).head == Head::Dyn(id)).collect()
    }

    /// The impl by which a type has a trait: its own, else a blanket one.
    pub fn impl_for(&mut self, id: TraitId, head: Head) -> Option<ImplId> {
        let own = self.impls_for(head).into_iter().find(|&found| self.implemented_trait(found).head == Head::Dyn(id));
        own.or_else(|| {
            self.impls_of(id)
                .into_iter()
                .find(|&found| matches!(self.impl_scope(found).self_ty.head, Head::Dyn(_) | Head::Unknown))
        })
    }

    /// The types that have a trait, also through a blanket impl over another trait.
    pub fn implementors(&mut self, id: TraitId) -> Vec<Ty> {
        let mut traits = vec![id];
        let mut types = indexmap::IndexSet::new();
        let mut next = 0;
        while let Some(&current) = traits.get(next) {
            next += 1;
            self.load_implementing(current);
            let mut impls = self.impls_of(current);
            // Not in the order in which their crates happened to be loaded.
            impls.sort_by_key(|&found| self.sources.order(self.impl_def(found).syntax.span));
            for found in impls {
                if self.is_test_double(found, current) {
                    continue;
                }
                let ty = self.impl_scope(found).self_ty;
                match ty.head {
                    Head::Dyn(other) if !traits.contains(&other) => traits.push(other),
                    Head::Adt(_) | Head::Extern(..) => drop(types.insert(ty)),
                    _ => {}
                }
            }
        }
        types.into_iter().collect()
    }

    /// Whether an impl of another package's trait lies in a package that is only a dev-dependency.
    fn is_test_double(&self, id: ImplId, of: TraitId) -> bool {
        let package = |module: ModuleId| self.krate(self.crate_of(module)).package;
        let own = package(self.impl_def(id).module);
        own != package(self.trait_def(of).module) && own.is_some_and(|own| self.test_packages.contains(&own))
    }

    /// A member of a type: its own, then those of its traits, then the traits' defaults.
    pub fn member(&mut self, ty: &Ty, name: Name) -> Option<Member> {
        if !self.impl_index.members.contains_key(&ty.head) {
            self.impl_index.members.insert(ty.head, Rc::default());
            let members = self.gather_members(ty.head);
            self.impl_index.members.insert(ty.head, Rc::new(members));
        }
        self.impl_index.members[&ty.head].get(&name).copied()
    }

    fn gather_members(&mut self, head: Head) -> FxHashMap<Name, Member> {
        let mut impls = self.impls_for(head);
        impls.sort_by_key(|&id| self.impl_def(id).trait_name().is_some());
        let mut members: Vec<(Name, Member)> = Vec::new();
        let mut traits = if let Head::Dyn(id) = head { vec![id] } else { Vec::new() };
        for id in impls {
            members.extend(&self.impl_def(id).members);
            if let Head::Dyn(implemented) = self.implemented_trait(id).head {
                traits.push(implemented);
            }
        }
        let mut next = 0;
        while let Some(definition) = traits.get(next).map(|&id| self.trait_def(id)) {
            next += 1;
            members.extend(&definition.members);
            for bound in &definition.syntax.supertraits {
                if let Head::Dyn(parent) =
                    self.resolve_type(&super::Scope::of_module(definition.module), &Type::Path(bound.clone())).head
                    && !traits.contains(&parent)
                {
                    traits.push(parent);
                }
            }
        }
        members.into_iter().rev().collect()
    }

    /// The methods of this name, with a body, that code in `user` could call.
    pub fn methods_named(&self, user: CrateId, name: Name) -> Vec<FunctionId> {
        let package = self.krate(user).package;
        let is_visible = |krate: CrateId| {
            let home = self.krate(krate).package;
            let dependencies = package.into_iter().flat_map(|id| &self.workspace.package(id).dependencies);
            krate == user
                || (home.is_some_and(|home| self.libraries.get(&home) == Some(&krate))
                    && dependencies.map(|dependency| dependency.local).chain([package]).any(|known| known == home))
        };
        let all = self.impl_index.methods.get(&name).into_iter().flatten().copied();
        all.filter(|&id| {
            self.function(id).syntax.body.is_some() && is_visible(self.crate_of(self.function(id).home.module))
        })
        .collect()
    }

    /// The type whose impl or trait holds a function.
    pub fn owner_type(&mut self, id: FunctionId) -> Ty {
        let home = self.function(id).home;
        if home.owner == Owner::Module { Ty::default() } else { self.scope_at(home).self_ty }
    }

    /// Each source type with the way in which it becomes `target`. An unknown source is a blanket impl.
    pub fn conversions(&mut self, target: Head) -> Rc<[(Ty, Conversion)]> {
        if let Some(known) = self.impl_index.conversions.get(&target) {
            return known.clone();
        }
        let mut all = Vec::new();
        for id in self.impls_for(target) {
            let definition = self.impl_def(id);
            if let Some(Member::Function(function)) = definition.member("from").or(definition.member("try_from")) {
                all.push((
                    self.signature(function, &Ty::default(), &[]).parameters.first().cloned().unwrap_or_default(),
                    Conversion::Function(function),
                ));
            }
        }
        for id in self.impl_index.by_trait.get(&"Into".into()).cloned().unwrap_or_default() {
            if let Some(Member::Function(function)) = self.impl_def(id).member("into")
                && self.implemented_trait(id).argument(0).head.agrees_with(target)
            {
                all.push((self.impl_scope(id).self_ty, Conversion::Function(function)));
            }
        }
        if let Head::Adt(id) = target {
            for (index, variant) in self.adt(id).syntax.variants.iter().enumerate() {
                if let Some(field) = variant.fields.iter().find(|field| field.attributes.find("from").is_some()) {
                    all.push((
                        self.field_type(&Ty::of(target), index, field.name),
                        Conversion::Variant(id, index, field.name),
                    ));
                }
            }
        }
        let all: Rc<[_]> = all.into();
        self.impl_index.conversions.insert(target, all.clone());
        all
    }
}
