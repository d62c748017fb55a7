//! Versions from `Cargo.lock`.

use std::path::Path;

use anyhow::{Context, Result};
use semver::{Op, Version, VersionReq};
use serde::Deserialize;

use super::manifest::parse_toml;
use crate::source::read_text;

#[derive(Default, Deserialize)]
pub(super) struct Lock {
    #[serde(default, rename = "package")]
    packages: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: Version,
    /// Each is `name`, or `name version ..` where several versions are locked.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Lock {
    /// Reads the entries that mention `dependency`. The rest would take longer to parse than all manifests.
    pub fn read(path: &Path, dependency: &str) -> Result<Self> {
        const HEADER: &str = "[[package]]";
        if !path.exists() {
            return Ok(Lock::default());
        }
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut entries = text.split(HEADER);
        let kept: Vec<&str> = entries.next().into_iter().chain(entries.filter(|it| it.contains(dependency))).collect();
        // Only the whole text gives an error its line.
        parse_toml(path, &kept.join(HEADER)).or_else(|_| parse_toml(path, &text))
    }

    /// The version of `dependency` that `user` gets. An entry that the requirement has outgrown is ignored.
    pub fn version(&self, user: &str, dependency: &str, requirement: Option<&VersionReq>) -> Option<Version> {
        let listed = self.packages.iter().filter(|locked| locked.name == user).flat_map(|locked| &locked.dependencies);
        let pinned: Vec<Version> = listed
            .filter_map(|entry| entry.strip_prefix(dependency)?.strip_prefix(' ')?.split(' ').next()?.parse().ok())
            .collect();
        self.packages
            .iter()
            .filter(|locked| locked.name == dependency)
            .map(|locked| &locked.version)
            .filter(|version| requirement.is_none_or(|requirement| requirement.matches(version)))
            .max_by_key(|version| (pinned.contains(version), *version))
            .cloned()
    }
}

pub(super) fn lowest_admitted(requirement: &VersionReq) -> Option<Version> {
    let bound = requirement.comparators.iter().find(|bound| !matches!(bound.op, Op::Less | Op::LessEq))?;
    let plain = Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0));
    Some(Version { pre: bound.pre.clone(), ..plain })
}
