//! Types, as far as they choose a method or a conversion. References, smart pointers, locks and futures are left out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::Namespace;
use super::{AdtId, AliasId, Def, FunctionId, Home, ImplId, Member, ModuleId, Owner, Program, TraitId};
use crate::source::Name;
use crate::syntax::{Generic, Path, Type};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub head: Head,
    arguments: Option<Rc<[Ty]>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Head {
    #[default]
    Unknown,
    Adt(AdtId),
    /// Any type with this trait of the workspace.
    Dyn(TraitId),
    /// Crate and name, as in [`super::Extern`].
    Extern(Name, Name),
    Result,
    Option,
    Text,
    Tuple,
    List,
    Map,
    /// Its argument is what a call returns.
    Function,
}

/// What names mean at some place in the code.
#[derive(Clone, Default)]
pub struct Scope {
    pub module: ModuleId,
    pub self_ty: Ty,
    generics: Rc<[(Name, Ty)]>,
}

pub struct Signature {
    pub scope: Scope,
    pub parameters: Vec<Ty>,
    pub output: Ty,
}

#[derive(Default)]
pub(super) struct TypeCache {
    signatures: FxHashMap<(FunctionId, Ty, Vec<Ty>), Rc<Signature>>,
    impl_scopes: FxHashMap<ImplId, Scope>,
    fields: FxHashMap<(Ty, usize, Name), Ty>,
    /// Steps left for the type in hand, as aliases can be recursive or grow exponentially.
    budget: usize,
    depth: usize,
}

const TRANSPARENT: &[&str] = &[
    "Arc",
    "Rc",
    "Box",
    "Pin",
    "Cow",
    "Mutex",
    "RwLock",
    "RefCell",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "OwnedMutexGuard",
    "Ref",
    "RefMut",
    "LazyLock",
    "Lazy",
    "ArcSwap",
    "Future",
    "BoxFuture",
    "LocalBoxFuture",
];

impl Ty {
    pub fn new(head: Head, arguments: impl IntoIterator<Item = Ty>) -> Self {
        let arguments: Vec<Ty> = arguments.into_iter().collect();
        Ty { head, arguments: (!arguments.is_empty()).then(|| arguments.into()) }
    }

    pub fn of(head: Head) -> Self {
        Ty { head, arguments: None }
    }

    pub fn external(krate: &str, name: &str) -> Self {
        Ty::of(Head::Extern(krate.into(), name.into()))
    }

    pub fn arguments(&self) -> &[Ty] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn argument(&self, index: usize) -> Ty {
        self.arguments().get(index).cloned().unwrap_or_default()
    }

    pub fn is_known(&self) -> bool {
        self.head != Head::Unknown
    }

    /// What a panic carries. Its `Debug` form shows nothing of it.
    pub fn panic_payload() -> Self {
        Ty::external("std", "Any")
    }

    pub fn is_json(&self) -> bool {
        matches!(self.head, Head::Extern(krate, name) if krate == "serde_json" && name == "Value")
    }

    pub fn is_path(&self) -> bool {
        matches!(self.head, Head::Extern(krate, name) if matches!((krate.as_str(), name.as_str()), ("std", "Path") | (_, "PathBuf")))
    }

    pub fn external_name(&self) -> Option<&'static str> {
        match self.head {
            Head::Extern(_, name) => Some(name.as_str()),
            _ => None,
        }
    }
}

impl Head {
    /// As `==`, but an external type whose crate is not known may be that of any crate.
    pub fn agrees_with(self, other: Head) -> bool {
        match (self, other) {
            (Head::Extern(crate_a, a), Head::Extern(crate_b, b)) => {
                a == b && (crate_a == crate_b || crate_a.is_empty() || crate_b.is_empty())
            }
            _ => self == other,
        }
    }
}

impl Scope {
    pub fn of_module(module: ModuleId) -> Self {
        Scope { module, self_ty: Ty::default(), generics: Rc::new([]) }
    }

    pub fn of_type(module: ModuleId, self_ty: Ty) -> Self {
        Scope { self_ty, ..Scope::of_module(module) }
    }

    pub(super) fn generic(&self, name: Name) -> Option<&Ty> {
        self.generics.iter().rfind(|(known, _)| *known == name).map(|(_, ty)| ty)
    }
}

impl Program {
    pub fn resolve_type(&mut self, scope: &Scope, ty: &Type) -> Ty {
        const BUDGET: usize = 256;
        if self.types.depth == 0 {
            self.types.budget = BUDGET;
        }
        let Some(left) = self.types.budget.checked_sub(1) else { return Ty::default() };
        (self.types.budget, self.types.depth) = (left, self.types.depth + 1);
        let resolved = match ty {
            Type::Path(Path { self_ty: Some(owner), segments, .. }) => {
                let owner = self.resolve_type(scope, owner);
                self.associated_type(&owner, segments.last().copied().unwrap_or_default())
            }
            Type::Path(path) => self.resolve_type_segments(scope, &path.segments, &path.arguments),
            Type::Tuple(parts) => Ty::new(Head::Tuple, self.resolve_types(scope, parts)),
            Type::Slice(item) => Ty::new(Head::List, [self.resolve_type(scope, item)]),
            Type::Bounds(bounds) => self.bounded_type(scope, bounds),
            Type::Unknown => Ty::default(),
        };
        self.types.depth -= 1;
        resolved
    }

    pub fn resolve_types(&mut self, scope: &Scope, types: &[Type]) -> Vec<Ty> {
        types.iter().map(|ty| self.resolve_type(scope, ty)).collect()
    }

    pub(super) fn resolve_type_segments(&mut self, scope: &Scope, segments: &[Name], arguments: &[Type]) -> Ty {
        let Some(&first) = segments.first() else { return Ty::default() };
        if let Some(ty) = if first == "Self" { Some(&scope.self_ty) } else { scope.generic(first) } {
            return segments[1..].iter().fold(ty.clone(), |owner, &name| self.associated_type(&owner, name));
        }
        let mut arguments = self.resolve_types(scope, arguments);
        let head = match self.resolve_segments(scope.module, segments, Namespace::Type) {
            Def::Adt(id) => Head::Adt(id),
            Def::Trait(id) => Head::Dyn(id),
            Def::Alias(id) => return self.alias_target(id, &arguments),
            Def::Extern(item) => match item.name.as_str() {
                name if TRANSPARENT.contains(&name) && !arguments.is_empty() => return arguments.swap_remove(0),
                "Option" => Head::Option,
                "String" | "str" => Head::Text,
                "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "Iterator" | "IntoIterator" => Head::List,
                "HashMap" | "BTreeMap" | "IndexMap" | "DashMap" | "FxHashMap" => Head::Map,
                "Fn" | "FnMut" | "FnOnce" | "AsyncFn" | "AsyncFnOnce" => Head::Function,
                // A crate's own alias, such as `io::Result<T>`, stands for its own error.
                name if name == "Result" || (name.ends_with("Result") && arguments.len() == 1) => {
                    arguments.resize(arguments.len().max(1), Ty::default());
                    if arguments.len() == 1 {
                        arguments.push(Ty::external(&item.krate, &name.replace("Result", "Error")));
                    }
                    Head::Result
                }
                _ => Head::Extern(item.krate, item.name),
            },
            _ => Head::Unknown,
        };
        Ty::new(head, arguments)
    }

    /// The most telling of the traits that a type is known by.
    fn bounded_type(&mut self, scope: &Scope, bounds: &[Path]) -> Ty {
        let types = bounds.iter().map(|bound| self.resolve_type(scope, &Type::Path(bound.clone())));
        let is_telling =
            |ty: &Ty| !matches!(ty.head, Head::Extern(_, name) if name != "Error" && !name.contains("Result"));
        let all: Vec<(Ty, &Path)> = types.zip(bounds).collect();
        let telling = all.into_iter().find(|(ty, bound)| is_telling(ty) || bound.last() == "Future");
        telling.map(|(ty, _)| ty).unwrap_or_default()
    }

    pub(super) fn alias_target(&mut self, id: AliasId, arguments: &[Ty]) -> Ty {
        let alias = self.alias(id);
        let scope = self.scope_at(alias.home);
        let scope = self.with_generics(scope, &alias.syntax.generics, arguments);
        self.resolve_type(&scope, &alias.syntax.ty)
    }

    pub fn associated_type(&mut self, owner: &Ty, name: Name) -> Ty {
        match self.member(owner, name) {
            Some(Member::Alias(id)) => self.alias_target(id, &[]),
            _ => Ty::default(),
        }
    }

    fn with_generics(&mut self, mut scope: Scope, generics: &[Generic], given: &[Ty]) -> Scope {
        if generics.is_empty() {
            return scope;
        }
        let outer = scope.generics.len();
        let mut all = scope.generics.to_vec();
        all.extend(generics.iter().map(|generic| (generic.name, Ty::default())));
        // Backwards, as `F: Fn() -> Fut` usually stands before the bounds of `Fut`.
        for (index, generic) in generics.iter().enumerate().rev() {
            scope.generics = all.as_slice().into();
            all[outer + index].1 = match (given.get(index), &generic.default) {
                (Some(ty), _) if ty.is_known() => ty.clone(),
                (None, Some(default)) => self.resolve_type(&scope, default),
                _ => self.bounded_type(&scope, &generic.bounds),
            };
        }
        Scope { generics: all.into(), ..scope }
    }

    pub fn scope_at(&mut self, home: Home) -> Scope {
        match home.owner {
            Owner::Module => Scope::of_module(home.module),
            Owner::Trait(id) => Scope { self_ty: Ty::of(Head::Dyn(id)), ..Scope::of_module(home.module) },
            Owner::Impl(id) => self.impl_scope(id),
        }
    }

    pub fn impl_scope(&mut self, id: ImplId) -> Scope {
        if let Some(known) = self.types.impl_scopes.get(&id) {
            return known.clone();
        }
        let definition = self.impl_def(id);
        // Stands in while the header is resolved, which may lead back here.
        self.types.impl_scopes.insert(id, Scope::of_module(definition.module));
        let outer = (std::mem::take(&mut self.types.depth), self.types.budget);
        let mut scope = self.with_generics(Scope::of_module(definition.module), &definition.syntax.generics, &[]);
        scope.self_ty = self.resolve_type(&scope, &definition.syntax.self_ty);
        (self.types.depth, self.types.budget) = outer;
        self.types.impl_scopes.insert(id, scope.clone());
        scope
    }

    /// `self_ty` narrows a trait's default method or a blanket impl to the type that it is called on.
    pub fn signature(&mut self, id: FunctionId, self_ty: &Ty, type_arguments: &[Ty]) -> Rc<Signature> {
        let key = (id, self_ty.clone(), type_arguments.to_vec());
        if let Some(known) = self.types.signatures.get(&key) {
            return known.clone();
        }
        let function = self.function(id);
        let mut scope = self.scope_at(function.home);
        if matches!(self_ty.head, Head::Adt(_))
            && (!matches!(scope.self_ty.head, Head::Adt(_)) || !self_ty.arguments().is_empty())
        {
            let narrowed =
                |(name, ty): &(Name, Ty)| (*name, if *ty == scope.self_ty { self_ty.clone() } else { ty.clone() });
            scope.generics = scope.generics.iter().map(narrowed).collect();
            scope.self_ty = self_ty.clone();
        }
        let scope = self.with_generics(scope, &function.syntax.generics, type_arguments);
        let parameters =
            function.syntax.parameters.iter().map(|parameter| self.resolve_type(&scope, &parameter.ty)).collect();
        let output = self.resolve_type(&scope, &function.syntax.output);
        let signature = Rc::new(Signature { scope, parameters, output });
        self.types.signatures.insert(key, signature.clone());
        signature
    }

    pub fn field_type(&mut self, owner: &Ty, variant: usize, name: Name) -> Ty {
        let Head::Adt(id) = owner.head else { return Ty::default() };
        let key = (owner.clone(), variant, name);
        if let Some(known) = self.types.fields.get(&key) {
            return known.clone();
        }
        let adt = self.adt(id);
        let scope = Scope { self_ty: owner.clone(), ..Scope::of_module(adt.module) };
        let scope = self.with_generics(scope, &adt.syntax.generics, owner.arguments());
        let field =
            adt.syntax.variants.get(variant).and_then(|variant| variant.fields.iter().find(|field| field.name == name));
        let ty = field.map(|field| self.resolve_type(&scope, &field.ty)).unwrap_or_default();
        self.types.fields.insert(key, ty.clone());
        ty
    }
}
