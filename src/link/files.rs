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

#[cfg(feature = "full")]
pub use used::files_used;

#[cfg(feature = "full")]
mod used {
    use super::*;
    use crate::files::MemoryFiles;
    use std::cell::RefCell;
    use std::rc::Rc;

    struct Recorder<'a> {
        files: &'a dyn Files,
        read: RefCell<MemoryFiles>,
    }

    impl Files for Recorder<'_> {
        fn read(&self, name: &str) -> Option<Result<Rc<[u8]>, String>> {
            let bytes = self.files.read(name)?;
            Some(bytes.inspect(|bytes| drop(self.read.borrow_mut().insert(name.to_owned(), bytes.clone()))))
        }

        fn names(&self) -> Vec<String> {
            self.files.names()
        }
    }

    /// The files that `source` reads, and those that they read in turn, under their names in `files`.
    pub fn files_used(source: &str, files: &dyn Files, view: &View) -> MemoryFiles {
        let mut engine = Engine::new(Recorder { files, read: RefCell::default() });
        engine.load(source);
        ask_for_files(&mut engine, view);
        engine.files().read.take()
    }
}
