//! What every mesh reader needs around it: the model so far, its notes, its budget and the files beside it.

use super::scan::quote;
use super::{IMAGE_EXTENSIONS, ImportError, Result, within};
use crate::files::{self, Files};
use crate::geometry::model::{Model, Part};
use crate::image::Image;
use crate::limits;
use glam::{Mat3, Mat4};
use std::collections::BTreeMap;
use std::rc::Rc;

const MOST_NOTES: usize = 20;

pub struct Workshop<'a> {
    files: &'a dyn Files,
    /// The mesh file's folder, where the files that it names are looked for first.
    folder: &'a str,
    model: Model,
    textures: BTreeMap<String, Option<Rc<Image>>>,
    texture_pixels: usize,
    triangles: usize,
    work: usize,
}

impl<'a> Workshop<'a> {
    pub fn new(name: &'a str, files: &'a dyn Files) -> Self {
        let folder = &name[..name.len() - files::base_name(name).len()];
        let (model, textures) = Default::default();
        Self { files, folder, model, textures, texture_pixels: 0, triangles: 0, work: 0 }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.model.notes.len() < MOST_NOTES && !self.model.notes.contains(&note) {
            self.model.notes.push(note);
        }
    }

    pub fn skipped(&mut self, what: &str) {
        self.note(format!("{what} skipped"));
    }

    /// Formats that can reuse a node can describe an enormous scene in a few lines, so each step is counted.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.work = self.work.saturating_add(steps);
        within(self.work, 4 * limits::WORK, "nodes and values in a mesh, counting every copy")
    }

    /// Adds a part, moved by `placement`. A mirror would turn faces inside out, so then their corners are reversed.
    pub fn add(&mut self, mut part: Part, placement: Mat4) -> Result<()> {
        let mesh = &mut part.mesh;
        self.triangles += mesh.triangles.len();
        within(self.triangles, limits::MESH_TRIANGLES, "triangles in a mesh")?;
        within(self.model.parts.len(), limits::SHAPES / 10, "parts in a mesh")?;
        if placement != Mat4::IDENTITY {
            let for_normals = Mat3::from_mat4(placement).inverse().transpose();
            mesh.positions.iter_mut().for_each(|point| *point = placement.transform_point3(*point));
            mesh.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or(*normal));
            if placement.determinant() < 0.0 {
                mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
        }
        if !mesh.positions.iter().all(|point| point.is_finite()) {
            return Err(ImportError::new("a vertex is infinite or not a number"));
        }
        if !mesh.triangles.is_empty() {
            self.model.parts.push(part);
        }
        Ok(())
    }

    pub fn add_all(&mut self, parts: Vec<Part>, placement: Mat4) -> Result<()> {
        parts.into_iter().try_for_each(|part| self.add(part, placement))
    }

    pub fn find(&self, written: &str, extensions: &[&str]) -> Option<files::Found> {
        let beside = files::find(self.files, &format!("{}{written}", self.folder), extensions);
        beside.or_else(|| files::find(self.files, written, extensions).filter(|_| !self.folder.is_empty()))
    }

    /// A file that the model names. If it cannot be had, a note says so.
    pub fn open(&mut self, written: &str, extensions: &[&str]) -> Option<Rc<[u8]>> {
        // Looking for a file that is not there is slow, and a damaged mesh could name a million.
        if self.model.missing.len() > 10 * MOST_NOTES {
            return None;
        }
        let Some(found) = self.find(written, extensions) else {
            self.note(format!("{} was not found, so the mesh is drawn without it", quote(written)));
            if !self.model.missing.iter().any(|name| name == written) {
                self.model.missing.push(written.to_owned());
            }
            return None;
        };
        found.bytes.map_err(|reason| self.unreadable(written, reason)).ok()
    }

    pub fn unreadable(&mut self, name: &str, reason: impl std::fmt::Display) {
        self.note(format!("{} could not be read: {reason}", quote(name)));
    }

    pub fn texture(&mut self, written: &str) -> Option<Rc<Image>> {
        self.texture_from(written, |workshop| workshop.open(written, IMAGE_EXTENSIONS))
    }

    /// Decodes each image once, however many materials share it.
    pub fn texture_from(&mut self, name: &str, bytes: impl FnOnce(&mut Self) -> Option<Rc<[u8]>>) -> Option<Rc<Image>> {
        if let Some(known) = self.textures.get(name) {
            return known.clone();
        }
        let texture = bytes(self).and_then(|bytes| {
            let budget = within(self.texture_pixels, limits::TEXTURE_SIDE.pow(2), "pixels in a mesh's textures");
            let decoded = budget.and_then(|()| super::image(name, &bytes));
            decoded.map_err(|error| self.unreadable(name, error)).ok().map(Rc::new)
        });
        self.texture_pixels += texture.as_ref().map_or(0, |image| image.pixels.len());
        self.textures.insert(name.to_owned(), texture.clone());
        texture
    }

    pub fn finish(self) -> Result<Model> {
        if self.model.parts.is_empty() {
            let cause = "no faces found; a mesh is an OBJ, STL, glTF, VRML 1.0, DirectX .x or S3D file with polygons";
            return Err(ImportError::new(cause));
        }
        Ok(self.model)
    }
}
