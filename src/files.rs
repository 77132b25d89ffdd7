//! The one door through which a script reaches its meshes and images.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A folder of files. Names use `/` between folders.
pub trait Files {
    /// The bytes of the file called exactly `name`: `None` if there is none, a reason if it may not be read.
    fn read(&self, name: &str) -> Option<Result<Rc<[u8]>, String>>;

    /// The names on offer, for matching in another letter case or folder and for suggestions.
    fn names(&self) -> Vec<String>;
}

/// Files held in memory, as the page and the tests supply them.
pub type MemoryFiles = BTreeMap<String, Rc<[u8]>>;

impl Files for MemoryFiles {
    fn read(&self, name: &str) -> Option<Result<Rc<[u8]>, String>> {
        self.get(name).cloned().map(Ok)
    }

    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

/// A name that was asked for, and the answer.
pub type Read = (String, Option<Result<Rc<[u8]>, String>>);

/// Other files, with a note of each read.
pub struct Watched<'a> {
    files: &'a dyn Files,
    pub reads: RefCell<Vec<Read>>,
}

impl<'a> Watched<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, reads: RefCell::default() }
    }
}

impl Files for Watched<'_> {
    fn read(&self, name: &str) -> Option<Result<Rc<[u8]>, String>> {
        let bytes = self.files.read(name);
        self.reads.borrow_mut().push((name.to_owned(), bytes.clone()));
        bytes
    }

    fn names(&self) -> Vec<String> {
        self.files.names()
    }
}

/// A file that [`find`] matched, under its real name.
pub struct Found {
    pub name: String,
    pub bytes: Result<Rc<[u8]>, String>,
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The names that a reference may mean, best first: as written, then by base name, each also with an extension.
pub fn candidates(written: &str, extensions: &[&str]) -> Vec<String> {
    let path = written.replace('\\', "/");
    let path = path.trim_start_matches("./");
    let mut stems = vec![path, base_name(path)];
    stems.dedup();
    let mut names = Vec::new();
    for stem in stems {
        names.push(stem.to_owned());
        if !extensions.iter().any(|extension| stem.ends_with(&format!(".{extension}"))) {
            names.extend(extensions.iter().map(|extension| format!("{stem}.{extension}")));
        }
    }
    names
}

/// Finds the file that a script or mesh refers to. Scripts move between machines, so folders and case may differ.
pub fn find(files: &dyn Files, written: &str, extensions: &[&str]) -> Option<Found> {
    let open = |name: &String| files.read(name).map(|bytes| Found { name: name.clone(), bytes });
    let wanted = candidates(written, extensions);
    wanted.iter().find_map(open).or_else(|| {
        let names = files.names();
        wanted.iter().find_map(|want| {
            let same_path = names.iter().find(|name| name.eq_ignore_ascii_case(want));
            same_path.or_else(|| names.iter().find(|name| base_name(name).eq_ignore_ascii_case(want))).and_then(open)
        })
    })
}
