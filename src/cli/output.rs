//! Writing files whole or not at all, and only where a script may.

use crate::Failure;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

/// Fills a new file beside `path`, and only then puts it in `path`'s place. A link there is replaced, not followed.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let attempt = || {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        std::fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        // Temporary files are private. This one should end up like any other that the user makes.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = BufWriter::new(builder.prefix(".mdl-").tempfile_in(folder)?);
        fill(&mut file)?;
        file.into_inner()?.persist(path)?;
        io::Result::Ok(())
    };
    attempt().map_err(|error| Failure::Error(format!("cannot write {}: {error}", path.display())))
}

/// The path for a name that a script gave, if it stays inside the working folder, through any links on the way.
pub fn confine(name: &str) -> Option<PathBuf> {
    let root = Path::new(".").canonicalize().ok()?;
    let mut path = PathBuf::new();
    for component in Path::new(&name.replace('\\', "/")).components() {
        if path.is_symlink() && !path.canonicalize().ok()?.starts_with(&root) {
            return None;
        }
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}
