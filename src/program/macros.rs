//! Finds the macro that a call names, and expands it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::names::Namespace;
use super::{CrateId, Def, ModuleId, Program};
use crate::source::{Name, Span};
use crate::syntax::{Code, Expansion, Expr, MAX_EXPANSION_BYTES, MacroCall, MacroRules, Unexpanded, parse_block};

/// What `$crate` is written as, before the number of the crate.
pub(super) const CRATE_MARKER: &str = "__macro_crate_";

pub(super) struct Macro {
    pub definition: Code,
    krate: CrateId,
    rules: OnceCell<MacroRules>,
}

/// Bounds the text that all expansions together may produce.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    /// The call that overdrew it.
    ended_at: Option<Span>,
}

impl Budget {
    const BYTES: usize = 16 << 20;

    pub fn spend(&mut self, code: &Code) -> bool {
        self.spend_bytes(code.text().len(), code)
    }

    fn spend_bytes(&mut self, bytes: usize, call: &Code) -> bool {
        const COST_OF_A_CALL: usize = 64;
        self.spent += bytes + COST_OF_A_CALL;
        if self.spent > Self::BYTES {
            self.ended_at.get_or_insert(call.outermost_call());
        }
        self.ended_at.is_none()
    }
}

impl Program {
    /// What a macro call in a body stands for, if we know the macro.
    pub fn expand<'c>(&mut self, module: ModuleId, call: &'c MacroCall) -> Option<&'c Expr> {
        let expand = || match self.find_macro(module, &call.path, &call.arguments) {
            Some(_) => {
                let code = self.expand_own_macro(module, &call.path, &call.arguments);
                code.and_then(|code| parse_block(&code).ok()).map_or(Expansion::Failed, Expansion::Own)
            }
            None if self.macro_budget.spend(&call.arguments) => Expansion::Builtin,
            None => Expansion::Failed,
        };
        match call.expansion.get_or_init(expand) {
            Expansion::Own(expr) => Some(expr),
            Expansion::Builtin => call.as_builtin(),
            Expansion::Failed => None,
        }
    }

    /// The call from which on macros were no longer expanded.
    pub(super) fn macro_cut(&self) -> Option<Span> {
        self.macro_budget.ended_at
    }

    pub(super) fn define_macro(&mut self, module: ModuleId, name: Name, definition: &Code) {
        let defined = Macro { definition: definition.clone(), krate: self.crate_of(module), rules: OnceCell::new() };
        self.crate_mut(module).macros.entry(name).or_default().push(Rc::new(defined));
    }

    pub(super) fn expand_own_macro(&mut self, module: ModuleId, path: &[Name], arguments: &Code) -> Option<Code> {
        let found = self.find_macro(module, path, arguments).filter(|_| self.macro_cut().is_none())?;
        let rules = found.rules.get_or_init(|| MacroRules::read(&found.definition));
        let code = rules.expand(arguments, &format!("{CRATE_MARKER}{}", found.krate.0));
        match code {
            Err(Unexpanded::TooLong) => self.macro_budget.spend_bytes(MAX_EXPANSION_BYTES, arguments),
            _ => self.macro_budget.spend(code.as_ref().unwrap_or(arguments)),
        };
        if let Err(Unexpanded::PastLimit | Unexpanded::TooLong) = code {
            self.note_cut(arguments.outermost_call());
        }
        code.ok()
    }

    fn find_macro(&mut self, module: ModuleId, path: &[Name], arguments: &Code) -> Option<Rc<Macro>> {
        let imported = match path {
            [name] => self.module(module).imports.get(name).map(|imports| imports[0].path.clone()),
            _ => None,
        };
        let (name, krate) = match imported.as_deref().unwrap_or(path) {
            [name] => (*name, self.crate_of(module)),
            [first, .., name] => match self.resolve_segments(module, &[*first], Namespace::Type) {
                Def::Module(home) => (*name, self.crate_of(home)),
                _ => return None,
            },
            [] => return None,
        };
        let candidates = self.krate(krate).macros.get(&name)?;
        // Scopes are textual: the nearest definition above the call wins.
        let call = arguments.span();
        let is_above =
            |found: &&Rc<Macro>| found.definition.span().file == call.file && found.definition.span().lo < call.lo;
        candidates.iter().rfind(is_above).or(candidates.first()).cloned()
    }
}
