//! Where files may be written. A `#[path]`, a link or a path dependency can lead the analysis anywhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::workspace::{Coverage, Workspace};

pub struct Bounds {
    /// The manifests of what is checked, and the named files. Whatever lies beside or below one is within bounds.
    anchors: BTreeSet<PathBuf>,
}

impl Bounds {
    pub fn of(workspace: &Workspace) -> Self {
        let checked = workspace.packages.iter().filter(|package| package.coverage != Coverage::Dependency);
        let manifests = checked.flat_map(|package| [&package.manifest.path, &package.root_manifest.path]);
        let in_real_folder = |file: &PathBuf| Some(dunce::canonicalize(file.parent()?).ok()?.join(file.file_name()?));
        Bounds { anchors: manifests.chain(&workspace.named_files).filter_map(in_real_folder).collect() }
    }

    /// The file that a write to `path` would change, if it is within bounds.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let real = dunce::canonicalize(path).ok()?;
        self.anchors().filter_map(Path::parent).any(|folder| real.starts_with(folder)).then_some(real)
    }

    pub(super) fn anchors(&self) -> impl Iterator<Item = &Path> {
        self.anchors.iter().map(PathBuf::as_path)
    }
}
