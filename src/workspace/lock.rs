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
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Lock::default());
        }
        parse_toml(path, &read_text(path).with_context(|| format!("cannot read {}", path.display()))?)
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
