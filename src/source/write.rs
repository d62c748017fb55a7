use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes a file of the user's so that it is never seen half written. It keeps its permissions, and a link stays one.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Unlike `tempfile`'s own, a file that is made so gets the usual permissions.
    let mut draft =
        tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |path| fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    permissions.into_iter().try_for_each(|permissions| draft.as_file().set_permissions(permissions))?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
}
