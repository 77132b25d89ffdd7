//! Writing files whole or not at all, and only where a script may.

use crate::Failure;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::{Builder, TempPath};

/// Fills a new file beside `path`, and only then puts it in `path`'s place. A link there is replaced, not followed.
///
/// The new file has no name until it is whole, so nothing is left to clear up however the program ends.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let attempt = || {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        fs::create_dir_all(&folder)?;
        let mut file = BufWriter::new(tempfile::tempfile_in(&folder)?);
        fill(&mut file)?;
        let whole = give_name(file.into_inner()?, &folder)?;
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            fs::set_permissions(&whole, old.permissions())?;
        }
        io::Result::Ok(whole.persist(path)?)
    };
    attempt().map_err(|error| Failure::Error(format!("cannot write {}: {error}", path.display())))
}

/// Linux can link a nameless file into a folder. Elsewhere it is copied.
fn give_name(mut file: File, folder: &Path) -> io::Result<TempPath> {
    let mut builder = Builder::new();
    builder.prefix(".mdl-");
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
        if let Ok(linked) = builder.make_in(folder, |name| Ok(linkat(CWD, &open, CWD, name, AtFlags::SYMLINK_FOLLOW)?))
        {
            return Ok(linked.into_temp_path());
        }
    }
    let mut copy = builder.make_in(folder, |name| File::create_new(name))?;
    file.rewind()?;
    io::copy(&mut file, copy.as_file_mut())?;
    Ok(copy.into_temp_path())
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
