//! Temporary git repositories.

use std::fs;
use std::process::Command;

use ignore::WalkBuilder;

use crate::project::{Project, Run};
use crate::tools::{checkout, command};

/// The working tree as one commit, so that neither uncommitted work nor a missing `.git` matters.
pub fn snapshot() -> Project {
    let copy = Project::empty();
    let mut walk = WalkBuilder::new(checkout());
    walk.hidden(false).parents(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    for entry in walk.build().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let path = copy.path("").join(entry.path().strip_prefix(checkout()).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(entry.path(), path).unwrap();
    }
    committed(copy)
}

/// Commits every file, in a new repository if there is none.
pub fn committed(project: Project) -> Project {
    for arguments in ["init --initial-branch main", "add --all", "commit --allow-empty --message Change"] {
        Run::of(&mut git(&project, arguments)).exits(0);
    }
    project
}

pub fn head(project: &Project) -> String {
    Run::of(&mut git(project, "rev-parse HEAD")).exits(0).stdout.trim().to_owned()
}

pub fn url(project: &Project) -> String {
    format!("file://{}", project.path("").display())
}

/// `arguments` are split at spaces.
pub fn git(project: &Project, arguments: &str) -> Command {
    let mut git = command("git", &project.path(""));
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(arguments.split(' '));
    git
}
