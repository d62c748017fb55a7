//! Finds where evaluation should start by searching text, which is far cheaper than evaluating everything.

use super::{CrateId, FunctionId, Program};
use crate::source::Name;
use crate::syntax::Code;

impl Program {
    /// The functions whose text passes `test`, or that name a constant or macro whose text does.
    pub fn functions_where(&self, crates: &[CrateId], test: impl Fn(&Code) -> bool) -> Vec<FunctionId> {
        const MAX_HOPS: usize = 3;
        let mut carriers: Vec<Name> = Vec::new();
        let carries = |code: &Code, carriers: &[Name]| test(code) || code.mentions_any(carriers);
        for _ in 0..MAX_HOPS {
            let mut found = Vec::new();
            for krate in crates.iter().map(|&id| self.krate(id)) {
                let constants = krate.constants.iter().map(|&id| self.constant(id));
                found.extend(constants.filter(|it| carries(&it.syntax.code, &carriers)).map(|it| it.syntax.name));
                let macros = krate.macros.iter();
                found.extend(
                    macros
                        .filter(|(_, all)| all.iter().any(|it| carries(&it.definition, &carriers)))
                        .map(|(name, _)| name),
                );
            }
            found.sort();
            found.dedup();
            if std::mem::replace(&mut carriers, found) == carriers {
                break;
            }
        }
        self.functions_with_text(crates, |code| carries(code, &carriers))
    }

    /// The functions that may call `callee`: those that mention its name.
    pub fn possible_callers(&self, crates: &[CrateId], callee: FunctionId) -> Vec<FunctionId> {
        let name = self.function(callee).syntax.name;
        let mut callers = self.functions_where(crates, |code| code.mentions(&name));
        callers.retain(|&id| id != callee);
        callers
    }

    fn functions_with_text(&self, crates: &[CrateId], test: impl Fn(&Code) -> bool) -> Vec<FunctionId> {
        let all = crates.iter().flat_map(|&id| &self.krate(id).functions).copied();
        all.filter(|&id| {
            self.definitions.function[id.0 as usize].syntax.body.as_ref().is_some_and(|body| test(&body.code))
        })
        .collect()
    }

    /// How often `name` stands in the files of these crates.
    pub fn count_mentions(&self, crates: &[CrateId], name: Name) -> usize {
        let mut files: Vec<_> = crates.iter().flat_map(|&id| &self.krate(id).files).copied().collect();
        files.sort();
        files.dedup();
        files.into_iter().map(|id| Code::file(id, self.sources.file(id).text.clone()).count_mentions(&name)).sum()
    }
}
