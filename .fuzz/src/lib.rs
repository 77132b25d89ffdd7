//! What the targets start from: the project's own scripts and files.

use mdl_playground::files::MemoryFiles;
use std::fs;
use std::path::Path;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// Every file under a folder of the project, by its base name.
pub fn files_under(folder: impl AsRef<Path>) -> MemoryFiles {
    let mut files = MemoryFiles::new();
    for entry in fs::read_dir(Path::new(HERE).join("..").join(folder)).expect("the folder exists").flatten() {
        match fs::read(entry.path()) {
            Ok(bytes) => drop(files.insert(entry.file_name().to_string_lossy().into_owned(), bytes.into())),
            Err(_) => files.extend(files_under(entry.path())),
        }
    }
    files
}

/// Writes a target's first inputs and its dictionary, before libFuzzer looks for them.
pub fn sow(target: &str, inputs: impl IntoIterator<Item = Vec<u8>>, words: impl IntoIterator<Item = String>) {
    let corpus = Path::new(HERE).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus can be written");
    for (number, input) in inputs.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).expect("the corpus can be written");
    }
    let entry =
        |word: String| format!("\"{}\"\n", word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>());
    let dictionary: String = words.into_iter().map(entry).collect();
    fs::write(corpus.with_extension("dict"), dictionary).expect("the dictionary can be written");
}

/// Numbers at the edges of what the types hold.
pub fn wild_numbers() -> impl Iterator<Item = String> {
    "0 -1 1e30 -1e30 1e-30 1e38 1e9 65536 2147483648 4294967295 0.0001 nan"
        .split(' ')
        .map(|number| format!(" {number} "))
}
