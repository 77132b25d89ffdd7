//! Meshes and textures, kept between frames and edits so that only what changed is built again.

use super::builder::Builder;
use super::machine::Ran;
use super::materials;
use crate::diagnostic::{Diagnostic, Span};
use crate::files::{self, Files, Read, Watched};
use crate::geometry::clusters::ClusteredMesh;
use crate::geometry::model::Model;
use crate::image::color::{self, Color};
use crate::image::texture::{PATTERNS, Texture};
use crate::image::{Image, Pixel};
use crate::lang::Expr;
use crate::limits;
use crate::scene::Material;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::rc::Rc;

/// Once the unused meshes outweigh this many triangles, they are dropped.
const SPARE_TRIANGLES: usize = 500_000;

/// A file that the script or one of its meshes names, and that is not there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MissingFile {
    pub written: String,
    /// The names that would satisfy it, best first.
    pub candidates: Vec<String>,
}

pub struct LoadedModel {
    /// Each with whether both its sides show.
    pub parts: Vec<(Rc<ClusteredMesh>, Option<Material>, bool)>,
    pub notes: String,
    missing: Vec<String>,
}

struct Built {
    mesh: Rc<ClusteredMesh>,
    /// The last frame that used it, and its place among that scene's meshes.
    used: (u64, u32),
}

/// What one name in the script led to, kept for as long as the same reads give the same bytes.
struct Loaded<T> {
    written: String,
    reads: Vec<Read>,
    checked: u64,
    /// `None` when there is no such file.
    result: Option<Result<Rc<T>, String>>,
}

/// Which pattern, and its two colours.
type PatternKey = (usize, [Pixel; 2]);

#[derive(Default)]
pub struct Assets {
    /// Counts the scenes built.
    frame: u64,
    built: FxHashMap<Box<[u64]>, Built>,
    triangles_in_frame: usize,
    triangles_kept: usize,
    models: Vec<Loaded<LoadedModel>>,
    images: Vec<Loaded<Texture>>,
    patterns: Vec<(PatternKey, Rc<Texture>)>,
}

impl Assets {
    pub fn start_frame(&mut self) {
        if self.triangles_kept > self.triangles_in_frame + SPARE_TRIANGLES {
            self.built.retain(|_, built| built.used.0 == self.frame);
            self.triangles_kept = self.triangles_in_frame;
        }
        // Typing a file's name tries many on the way.
        self.models.retain(|loaded| loaded.checked == self.frame || loaded.result.is_some());
        self.images.retain(|loaded| loaded.checked == self.frame || loaded.result.is_some());
        self.patterns.drain(..self.patterns.len().saturating_sub(32));
        self.frame += 1;
        self.triangles_in_frame = 0;
    }

    /// Forgets whatever was read from a file that has since been added, changed or removed.
    pub fn files_changed(&mut self, files: &dyn Files) {
        let is_same = |(name, before): &Read| match (before, files.read(name)) {
            (Some(Ok(before)), Some(Ok(now))) => Rc::ptr_eq(before, &now) || *before == now,
            (before, now) => before.is_none() && now.is_none(),
        };
        let is_whole = |model: &LoadedModel| model.missing.is_empty();
        self.models.retain(|loaded| {
            matches!(&loaded.result, Some(Ok(model)) if is_whole(model)) && loaded.reads.iter().all(is_same)
        });
        self.images.retain(|loaded| loaded.result.is_some() && loaded.reads.iter().all(is_same));
    }
}

type Reader<T> = fn(&str, &[u8], &dyn Files) -> Result<T, String>;

fn load<T>(
    cache: &mut Vec<Loaded<T>>,
    frame: u64,
    files: &dyn Files,
    written: &str,
    extensions: &[&str],
    read: Reader<T>,
) -> Option<Result<Rc<T>, String>> {
    let place = cache.iter().position(|loaded| loaded.written == written).unwrap_or_else(|| {
        let watched = Watched::new(files);
        let result = files::find(&watched, written, extensions).map(|found| {
            let outcome = found.bytes.and_then(|bytes| read(&found.name, &bytes, &watched));
            outcome.map(Rc::new).map_err(|reason| format!("cannot read `{}`: {reason}", found.name))
        });
        cache.push(Loaded { written: written.to_owned(), reads: watched.reads.take(), checked: frame, result });
        cache.len() - 1
    });
    cache[place].checked = frame;
    cache[place].result.clone()
}

#[cfg(feature = "full")]
mod readers {
    use super::{Files, Image, Model};
    pub use crate::import::{IMAGE_EXTENSIONS, MESH_EXTENSIONS};

    pub fn mesh(name: &str, bytes: &[u8], files: &dyn Files) -> Result<Model, String> {
        crate::import::mesh(name, bytes, files).map_err(|error| error.to_string())
    }

    pub fn image(name: &str, bytes: &[u8]) -> Result<Image, String> {
        crate::import::image(name, bytes).map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "full"))]
mod readers {
    use super::{Files, Image, Model};
    pub const IMAGE_EXTENSIONS: &[&str] = &[];
    pub const MESH_EXTENSIONS: &[&str] = &[];

    pub fn mesh(_: &str, _: &[u8], _: &dyn Files) -> Result<Model, String> {
        Err("this build reads no files".into())
    }

    pub fn image(_: &str, _: &[u8]) -> Result<Image, String> {
        Err("this build reads no files".into())
    }
}

fn read_model(name: &str, bytes: &[u8], files: &dyn Files) -> Result<LoadedModel, String> {
    let Model { parts, notes, missing } = readers::mesh(name, bytes, files)?;
    let mut textures: Vec<Rc<Texture>> = Vec::new();
    let mut shared_texture = |image: &Rc<Image>| {
        textures.iter().find(|known| std::ptr::eq(known.image(), &**image)).cloned().unwrap_or_else(|| {
            textures.push(Rc::new(Texture::new(image.clone())));
            textures[textures.len() - 1].clone()
        })
    };
    let parts = parts.into_iter().map(|part| {
        let material = part.look.map(|look| materials::of_look(&look, look.texture.as_ref().map(&mut shared_texture)));
        (Rc::new(ClusteredMesh::sorted(part.mesh)), material, part.two_sided)
    });
    Ok(LoadedModel { parts: parts.collect(), notes: notes.join("; "), missing })
}

impl Builder<'_> {
    /// The place in the scene of the mesh that `recipe` describes, which has about this many triangles.
    pub fn built(
        &mut self,
        span: Span,
        recipe: &[u64],
        triangles: usize,
        build: &dyn Fn() -> ClusteredMesh,
    ) -> Ran<u32> {
        let assets = &mut *self.assets;
        if let Some(built) = assets.built.get(recipe).filter(|built| built.used.0 == assets.frame) {
            return Ok(built.used.1);
        }
        // Even one triangle takes the room of a few dozen.
        let weight = triangles.saturating_add(32);
        assets.triangles_in_frame = assets.triangles_in_frame.saturating_add(weight);
        if assets.triangles_in_frame > limits::BUILT_TRIANGLES {
            return self.machine.past_limit(
                span,
                limits::BUILT_TRIANGLES,
                "triangles in different meshes",
                "lower `step`",
            );
        }
        let used = (assets.frame, self.scene.meshes.len() as u32);
        let built = assets.built.entry(recipe.into()).or_insert_with(|| {
            assets.triangles_kept += weight;
            Built { mesh: Rc::new(build()), used }
        });
        built.used = used;
        self.scene.meshes.push(built.mesh.clone());
        Ok(used.1)
    }

    pub fn model(&mut self, file: &Expr) -> Ran<Rc<LoadedModel>> {
        let (assets, written) = (&mut *self.assets, file.text().unwrap_or_default());
        let loaded = load(&mut assets.models, assets.frame, self.files, written, readers::MESH_EXTENSIONS, read_model);
        let model = self.outcome(file, loaded, readers::MESH_EXTENSIONS)?;
        model.missing.iter().for_each(|name| self.note_missing(name, &[]));
        Ok(model)
    }

    /// An image file, or one of the patterns in these two colours.
    pub fn texture(&mut self, file: &Expr, first: Color, second: Color) -> Ran<Rc<Texture>> {
        let (assets, written) = (&mut *self.assets, file.text().unwrap_or_default());
        let Some(pattern) = PATTERNS.iter().position(|pattern| *pattern == written) else {
            let read: Reader<Texture> = |name, bytes, _| Ok(Texture::new(readers::image(name, bytes)?.into()));
            let loaded = load(&mut assets.images, assets.frame, self.files, written, readers::IMAGE_EXTENSIONS, read);
            return self.outcome(file, loaded, readers::IMAGE_EXTENSIONS);
        };
        let key = (pattern, [first, second].map(color::to_pixel));
        if let Some((_, texture)) = assets.patterns.iter().find(|(known, _)| *known == key) {
            return Ok(texture.clone());
        }
        self.machine.spend(file.span, 50_000)?;
        let texture = Rc::new(Texture::pattern(written, color::from_pixel(key.1[0]), color::from_pixel(key.1[1])));
        assets.patterns.push((key, texture.clone()));
        Ok(texture)
    }

    fn note_missing(&mut self, written: &str, extensions: &[&str]) {
        let missing = &mut self.machine.report.missing_files;
        if missing.len() < limits::DIAGNOSTICS && !missing.iter().any(|file| file.written == written) {
            missing.push(MissingFile { written: written.into(), candidates: files::candidates(written, extensions) });
        }
    }

    fn outcome<T>(&mut self, file: &Expr, loaded: Option<Result<T, String>>, extensions: &[&str]) -> Ran<T> {
        self.machine.report.needs_full |= !cfg!(feature = "full");
        self.machine.spend(file.span, self.assets.models.len() + self.assets.images.len())?;
        let written = file.text().unwrap_or_default();
        match loaded {
            Some(result) => result
                .map_err(|reason| Diagnostic::error(file.span, reason, "export the file again, or use another").into()),
            None => {
                self.note_missing(written, extensions);
                let error = Diagnostic::error(
                    file.span,
                    format!("there is no file `{written}`"),
                    "put it beside the script, or drop it on the page",
                );
                let names =
                    if self.machine.report.has(file.span, error.severity) { Vec::new() } else { self.files.names() };
                Err(error.suggesting(written, names.iter().map(String::as_str)).into())
            }
        }
    }
}
