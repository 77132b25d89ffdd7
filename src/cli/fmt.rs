//! `mdl fmt`: indents scripts in place, as the editor's Format does.

use crate::folders::read_at_most;
use crate::{Failure, output, report};
use mdl_playground::{ide, limits};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .mdl files
    #[arg(value_name = "SCRIPT", required = true)]
    scripts: Vec<PathBuf>,
    /// Change nothing: list the scripts that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

fn format(path: &Path, only_check: bool) -> Result<(), Failure> {
    let refuse = |reason: &dyn std::fmt::Display| Failure::Error(format!("cannot format {}: {reason}", path.display()));
    let bytes = read_at_most(path, limits::SOURCE_BYTES).map_err(|error| refuse(&error))?;
    // Text in another encoding would not be written back as it was.
    let text = str::from_utf8(&bytes).map_err(|_| refuse(&"it is not UTF-8, so save it as that first"))?;
    let source = text.trim_start_matches('\u{feff}');
    let formatted = ide::format(source);
    if formatted == source {
        return Ok(());
    }
    if only_check {
        report::print(&path.to_string_lossy())?;
        return Err(Failure::Reported);
    }
    // The user named this file, so a link to it stays a link, and it keeps its permissions.
    let real = path.canonicalize().map_err(|error| refuse(&error))?;
    let permissions = real.metadata().map_err(|error| refuse(&error))?.permissions();
    if permissions.readonly() {
        return Err(refuse(&"it is read-only"));
    }
    output::write(&real, |file| write!(file, "{}{formatted}", &text[..text.len() - source.len()]))?;
    std::fs::set_permissions(&real, permissions).map_err(|error| refuse(&error))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let failed =
        arguments.scripts.iter().filter_map(|path| format(path, arguments.check).map_err(Failure::report).err());
    if failed.count() > 0 { Err(Failure::Reported) } else { Ok(()) }
}
