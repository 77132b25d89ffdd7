//! Which files a script reads, so that a link carries those and no others.

use crate::files::Files;
use crate::lang::{Command, Role};
use crate::{Engine, View};

/// Evaluates enough frames for the script to have asked for every file that it will.
pub fn ask_for_files<F: Files>(engine: &mut Engine<F>, view: &View) {
    let program = engine.program();
    let (mut branches, mut outputs) = (false, 0);
    program.visit(&mut |statement| {
        branches |= matches!(statement.command, Command::If | Command::For);
        outputs += usize::from(statement.command == Command::Basename);
    });
    let names_files = program.tokens.iter().filter(|token| token.role == Role::File).count() > outputs;
    // Without a branch, every frame runs the same statements.
    let frames = if branches && names_files { engine.timeline().frames } else { 1 };
    for frame in 0..frames {
        engine.scene(frame, view);
    }
}

/// The files that `source` reads, and those that they read in turn, under their names in `files`.
#[cfg(feature = "full")]
pub fn files_used(source: &str, files: &dyn Files, view: &View) -> crate::files::MemoryFiles {
    let mut engine = Engine::new(crate::files::Watched::new(files));
    engine.load(source);
    ask_for_files(&mut engine, view);
    engine.files().found()
}
