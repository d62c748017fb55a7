use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes a file of the user's so that it is never seen half written. It keeps its permissions, and a link stays one.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    Draft::new(path, text)?.commit()
}

/// The new text of a file, on disk beside it. Dropping it leaves no trace.
pub struct Draft {
    written: TempPath,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, text: &str) -> io::Result<Self> {
        let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Unlike `tempfile`'s own, a file that is made so gets the usual permissions.
        let mut file =
            tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |path| fs::File::create_new(path))?;
        permissions.into_iter().try_for_each(|permissions| file.as_file().set_permissions(permissions))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(Draft { written: file.into_temp_path(), target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.written.persist(&self.target).map_err(|failure| failure.error)
    }
}
