//! Expands `macro_rules!` to text whose tokens remember where they were written.

mod matcher;
mod template;
mod writer;

use super::scan::{Token, code_tokens, tree_ends};
use super::{Code, guard};
use matcher::Matcher;
use template::{Part, read_parts};
pub use writer::MAX_EXPANSION_BYTES;

const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexpanded {
    NoRuleFits,
    /// Calls nest too deeply, matching takes too long, or the text is past a limit of the parser.
    PastLimit,
    /// As much text was written as one call may make.
    TooLong,
}

pub struct MacroRules {
    definition: Code,
    rules: Vec<Rule>,
}

struct Rule {
    pattern: Vec<Part>,
    body: Vec<Part>,
}

impl MacroRules {
    pub fn read(definition: &Code) -> Self {
        let tokens: Vec<Token> = code_tokens(definition.text()).collect();
        let ends = tree_ends(&tokens);
        let inside = |open: usize| read_parts(&tokens, &ends, open + 1..ends[open] - 1);
        let (mut rules, mut at) = (Vec::new(), 0);
        while let Some(&arrow) = ends.get(at) {
            let Some(&end) = ends.get(arrow + 1) else { break };
            rules.push(Rule { pattern: inside(at), body: inside(arrow + 1) });
            at = end + 1;
        }
        MacroRules { definition: definition.clone(), rules }
    }

    /// Writes `own_crate` for `$crate`.
    pub fn expand(&self, arguments: &Code, own_crate: &str) -> Result<Code, Unexpanded> {
        if arguments.depth() >= MAX_DEPTH {
            return Err(Unexpanded::PastLimit);
        }
        let tokens: Vec<Token> = code_tokens(arguments.text()).collect();
        let mut matcher = Matcher::new(&tokens);
        let matched = self.rules.iter().find_map(|rule| Some((rule, matcher.match_all(&rule.pattern)?)));
        if matcher.has_given_up() {
            return Err(Unexpanded::PastLimit);
        }
        let (rule, bindings) = matched.ok_or(Unexpanded::NoRuleFits)?;
        let code = writer::write(&self.definition, arguments, &tokens, &rule.body, &bindings, own_crate)?;
        guard::check(code.text()).map(|()| code).map_err(|_| Unexpanded::PastLimit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    fn expand(rules: &str, arguments: &str) -> Option<String> {
        let code = |id, text: &str| Code::file(FileId(id), text.into());
        let expanded = MacroRules::read(&code(0, rules)).expand(&code(1, arguments), "here").ok()?;
        Some(expanded.text().split_whitespace().collect())
    }

    #[test]
    fn the_first_matching_rule_wins() {
        let rules = "(a $x:ident) => { 1 }; (b $x:literal) => { $crate::f($x) }; ($($t:tt)*) => { 3 }";
        assert_eq!(expand(rules, "b -5").unwrap(), "here::f(-5)");
        assert_eq!(expand(rules, "b c").unwrap(), "3");
    }

    #[test]
    fn repetitions_nest() {
        let rules = "($($name:ident: [$($value:expr),*]);* $(;)?) => { $($($name = $value;)*)* }";
        assert_eq!(expand(rules, "a: [1, 2 + 3]; b: [];").unwrap(), "a=1;a=(2+3);");
    }

    #[test]
    fn commas_in_closures_and_generics_do_not_end_a_fragment() {
        let rules = "($f:expr, $t:ty, $g:expr) => { [$g; $t; $f] }";
        assert_eq!(expand(rules, "|a, b| a, Map<A, B>, f::<A, B>").unwrap(), "[(f::<A,B>);Map<A,B>;(|a,b|a)]");
    }

    #[test]
    fn arguments_that_match_no_rule_do_not_expand() {
        assert_eq!(expand("($x:ident) => { $x }", "1, 2"), None);
    }
}
