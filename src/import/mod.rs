//! File bytes to meshes, images and text. A file's contents decide its format, since many have no extension.

mod braces;
mod directx;
mod faces;
mod gltf;
mod mtl;
mod obj;
mod picture;
mod s3d;
mod scan;
mod stl;
mod vrml;
mod workshop;
mod zip;

pub use picture::{frame, image};
pub use zip::zip;

use crate::files::Files;
use crate::geometry::model::Model;
use crate::limits;
use std::borrow::Cow;
use std::fmt;
use workshop::Workshop;

pub const MESH_EXTENSIONS: &[&str] = &["obj", "stl", "glb", "gltf", "wrl", "x", "s3d"];
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "tga", "bmp", "ppm"];

/// How the files start that people take for a mesh that we read.
const NOT_MESHES: &[(&str, &str)] = &[
    ("<", "a web page or XML, not a mesh; download the raw file"),
    ("version https://git-lfs", "a Git LFS pointer, not the mesh itself; run `git lfs pull`"),
    ("PK\x03\x04", "a zip; unpack it first"),
    ("ply", "a PLY file; export it as OBJ, STL or glTF"),
    ("Kaydara FBX", "an FBX file; export it as OBJ, STL or glTF"),
    ("BLENDER", "Blender's own file; export it as OBJ, STL or glTF"),
];

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    /// Counted from 1, in text formats.
    pub line: Option<usize>,
    pub cause: String,
}

type Result<T> = std::result::Result<T, ImportError>;

impl ImportError {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn on_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for ImportError {}

/// UTF-8, or whatever a byte order mark says.
#[cfg(not(target_arch = "wasm32"))]
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The same through the host's decoder, which spares the download the tables of every other encoding.
#[cfg(target_arch = "wasm32")]
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    // The trip to the host and back would copy a large mesh twice.
    if let Ok(text) = str::from_utf8(bytes) {
        return text.strip_prefix('\u{feff}').unwrap_or(text).into();
    }
    let label = encoding_rs::Encoding::for_bom(bytes).map_or("UTF-8", |(encoding, _)| encoding.name());
    let decoded = web_sys::TextDecoder::new_with_label(label).and_then(|decoder| decoder.decode_with_u8_array(bytes));
    decoded.expect("every host decodes UTF-8 and UTF-16").into()
}

/// Reads the mesh file called `name`. The materials and textures that it refers to come from `files`.
pub fn mesh(name: &str, bytes: &[u8], files: &dyn Files) -> Result<Model> {
    check_size(bytes)?;
    let mut workshop = Workshop::new(name, files);
    if bytes.starts_with(b"glTF") {
        gltf::read_binary(bytes, &mut workshop)?;
    } else if stl::is_binary(bytes) {
        stl::read_binary(bytes, &mut workshop)?;
    } else {
        let text = text(bytes);
        let starts = |word: &str| text.trim_start().get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        let is_stl = starts("solid") || has_extension(name, "stl") && text.contains('\0');
        if is_stl && text.contains('\0') && !text.contains("endfacet") {
            stl::read_binary(bytes, &mut workshop)?;
        } else if is_stl {
            stl::read_text(&text, &mut workshop)?;
        } else if starts("#VRML") || has_extension(name, "wrl") {
            vrml::read(&text, &mut workshop)?;
        } else if starts("xof ") || has_extension(name, "x") {
            directx::read(&text, &mut workshop)?;
        } else if starts("// version") || has_extension(name, "s3d") {
            s3d::read(&text, &mut workshop)?;
        } else if starts("{") {
            gltf::read(text.as_bytes(), None, &mut workshop)?;
        } else if let Some((_, what)) = NOT_MESHES.iter().find(|(start, _)| starts(start)) {
            return Err(ImportError::new(format!("this is {what}")));
        } else if has_extension(name, "stl") && text.contains("endloop") {
            stl::read_text(&text, &mut workshop)?;
        } else {
            obj::read(&text, &mut workshop)?;
        }
    }
    workshop.finish()
}

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(ImportError::new("the file is empty"));
    }
    within(bytes.len(), limits::FILE_BYTES, "bytes in a file")
}

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(ImportError::new(format!("past the limit of {limit} {what}")));
    }
    Ok(())
}
