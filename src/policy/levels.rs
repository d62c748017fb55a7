//! Lint levels, from the lints' defaults and from `-A`, `-W`, `-D` and `-F`.

use std::fmt;
use std::str::FromStr;

use crate::finding::{Level, Lint};
use crate::lints;
use crate::source::nearest;

pub const LINT_PREFIX: &str = "mcp_lint::";

pub struct Levels {
    /// In the order in which they were given.
    flags: Vec<LevelFlag>,
}

#[derive(Clone, Copy)]
pub struct LevelFlag {
    pub request: Request,
    pub selector: Selector,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Allow,
    Warn,
    Deny,
    /// Denies, whatever later flags say.
    Forbid,
}

/// What a level applies to.
#[derive(Clone, Copy)]
pub enum Selector {
    Lint(&'static Lint),
    /// Every lint, those that are off by default too.
    All,
    /// Whatever would otherwise be a warning.
    Warnings,
}

/// How a lint's findings are reported, and why.
#[derive(Clone, Copy)]
pub struct Ruling {
    pub severity: Severity,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Copy)]
pub enum Reason {
    Default,
    Flag(LevelFlag),
}

impl Levels {
    pub fn new(flags: Vec<LevelFlag>) -> Self {
        Levels { flags }
    }

    /// `None` if the lint is allowed.
    pub fn ruling(&self, lint: &Lint) -> Option<Ruling> {
        let own = self.deciding_flag(|selector| selector.names(lint));
        let is_warning = own.map_or(lint.default, |flag| flag.request.level()) == Level::Warn;
        let raised_or_silenced = self.warnings_flag().filter(|flag| is_warning && flag.request != Request::Warn);
        let flag = raised_or_silenced.or(own);
        let severity = Severity::of(flag.map_or(lint.default, |flag| flag.request.level()))?;
        Some(Ruling { severity, reason: flag.map_or(Reason::Default, Reason::Flag) })
    }

    /// What becomes of a warning that is no lint's.
    pub fn warning_severity(&self) -> Option<Severity> {
        Severity::of(self.warnings_flag().map_or(Level::Warn, |flag| flag.request.level()))
    }

    fn warnings_flag(&self) -> Option<LevelFlag> {
        self.deciding_flag(|selector| matches!(selector, Selector::Warnings))
    }

    fn deciding_flag(&self, applies: impl Fn(Selector) -> bool) -> Option<LevelFlag> {
        let mut relevant = self.flags.iter().copied().filter(|flag| applies(flag.selector));
        relevant.clone().find(|flag| flag.request == Request::Forbid).or_else(|| relevant.next_back())
    }
}

impl Request {
    pub fn letter(self) -> char {
        match self {
            Request::Allow => 'A',
            Request::Warn => 'W',
            Request::Deny => 'D',
            Request::Forbid => 'F',
        }
    }

    fn level(self) -> Level {
        match self {
            Request::Allow => Level::Allow,
            Request::Warn => Level::Warn,
            Request::Deny | Request::Forbid => Level::Deny,
        }
    }
}

impl Severity {
    fn of(level: Level) -> Option<Self> {
        match level {
            Level::Allow => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny => Some(Severity::Error),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl Selector {
    fn names(self, lint: &Lint) -> bool {
        match self {
            Selector::Lint(named) => named.name == lint.name,
            Selector::All => true,
            Selector::Warnings => false,
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match canonical(typed).as_str() {
            "all" => Ok(Selector::All),
            "warnings" => Ok(Selector::Warnings),
            _ => find_lint(typed, &["all", "warnings"]).map(Selector::Lint),
        }
    }
}

impl fmt::Display for LevelFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "-{} ", self.request.letter())?;
        match self.selector {
            Selector::Lint(lint) => write!(f, "{LINT_PREFIX}{}", lint.name),
            Selector::All => f.write_str("all"),
            Selector::Warnings => f.write_str("warnings"),
        }
    }
}

/// The lint that the user means. For a typo, the error suggests a lint or one of `other_choices`.
pub fn find_lint(typed: &str, other_choices: &[&str]) -> Result<&'static Lint, String> {
    let name = canonical(typed);
    lints::ALL.iter().copied().find(|lint| lint.name == name).ok_or_else(|| {
        let known = lints::ALL.iter().map(|lint| lint.name).chain(other_choices.iter().copied());
        format!("unknown lint{} (`--list-lints` shows them all)", nearest(&name, known))
    })
}

fn canonical(typed: &str) -> String {
    let name = typed.to_lowercase().replace('-', "_");
    name.strip_prefix(LINT_PREFIX).unwrap_or(&name).to_owned()
}
