//! VRML 1.0. Like MDL, it is a walk with a state: transforms and materials apply to the shapes after them, and a
//! `Separator` is a push and a pop.

mod nodes;
mod solids;

use super::braces::line_at;
use super::faces::{Corner, Faces, Lists, NONE};
use super::scan::quote;
use super::{ImportError, Result, Workshop};
use crate::geometry::model::{Look, Part};
use crate::image::Image;
use glam::{Mat4, Vec2, Vec3};
use nodes::Node;
use std::rc::Rc;

#[derive(Clone, Default)]
struct State<'a> {
    placement: Mat4,
    positions: Rc<[Vec3]>,
    normals: Rc<[Vec3]>,
    uvs: Rc<[Vec2]>,
    looks: Rc<[Look]>,
    colors: Rc<[Vec3]>,
    texture: Option<Rc<Image>>,
    material_binding: &'a str,
    normal_binding: &'a str,
    ordering: &'a str,
}

pub fn read(text: &str, workshop: &mut Workshop) -> Result<()> {
    if text.trim_start().starts_with("#VRML V2") {
        return Err(ImportError::new("this is VRML 2.0, and only 1.0 can be read; export it as OBJ or glTF").on_line(1));
    }
    visit(text, &nodes::parse(text)?, &mut State::default(), workshop)
}

fn visit<'a>(text: &str, node: &Node<'a>, state: &mut State<'a>, workshop: &mut Workshop) -> Result<()> {
    let located = |error: ImportError| error.on_line(line_at(text, node.offset));
    workshop.spend(20 + node.size()).map_err(located)?;
    let chosen =
        |index: f32| node.children.get(index as usize).filter(|_| index >= 0.0).map_or(&[][..], std::slice::from_ref);
    let children = match node.kind {
        "Separator" | "WWWAnchor" | "TransformSeparator" | "Group" => &node.children[..],
        "Switch" if node.number("whichChild", -1.0) == -3.0 => &node.children[..],
        "Switch" => chosen(node.number("whichChild", -1.0)),
        // The first level of detail is the finest.
        "LOD" => chosen(0.0),
        _ => return apply(node, state, workshop).map_err(located),
    };
    let before = state.clone();
    children.iter().try_for_each(|child| visit(text, child, state, workshop))?;
    match node.kind {
        "Separator" | "WWWAnchor" => *state = before,
        "TransformSeparator" => state.placement = before.placement,
        _ => {}
    }
    Ok(())
}

fn apply<'a>(node: &Node<'a>, state: &mut State<'a>, workshop: &mut Workshop) -> Result<()> {
    match node.kind {
        "Transform" | "Translation" | "Rotation" | "Scale" => state.placement *= transform(node),
        "MatrixTransform" => {
            state.placement *= node.numbers("matrix").first_chunk().map_or(Mat4::IDENTITY, Mat4::from_cols_array)
        }
        "Coordinate3" => state.positions = node.vectors("point").collect(),
        "Normal" => state.normals = node.vectors("vector").collect(),
        "TextureCoordinate2" => {
            state.uvs = node.numbers("point").as_chunks().0.iter().map(|&uv| Vec2::from_array(uv)).collect()
        }
        "Material" => (state.looks, state.colors) = (looks(node), node.vectors("diffuseColor").collect()),
        "MaterialBinding" => state.material_binding = node.word("value").unwrap_or_default(),
        "NormalBinding" => state.normal_binding = node.word("value").unwrap_or_default(),
        "ShapeHints" => state.ordering = node.word("vertexOrdering").unwrap_or(state.ordering),
        "Texture2" => {
            if !node.numbers("image").is_empty() {
                workshop.skipped("textures written inside the file are");
            }
            state.texture =
                node.word("filename").filter(|name| !name.is_empty()).and_then(|name| workshop.texture(name));
        }
        "IndexedFaceSet" => {
            workshop.spend(state.positions.len() / 64 + state.looks.len())?;
            workshop.add_all(face_set(node, state)?, state.placement)?;
        }
        "Info" => {}
        kind => match solids::solid(node) {
            Some(mesh) => workshop.add(Part { mesh, look: state.look(0) }, state.placement)?,
            None => workshop.skipped(&format!("{} is", quote(kind))),
        },
    }
    Ok(())
}

fn transform(node: &Node) -> Mat4 {
    let (centre, stretch_axes) = (node.vector("center", Vec3::ZERO), node.rotation("scaleOrientation"));
    Mat4::from_translation(node.vector("translation", Vec3::ZERO) + centre)
        * Mat4::from_quat(node.rotation("rotation") * stretch_axes)
        * Mat4::from_scale(node.vector("scaleFactor", Vec3::ONE))
        * Mat4::from_quat(stretch_axes.inverse())
        * Mat4::from_translation(-centre)
}

/// A `Material` holds a list of materials. A field that is too short repeats its last value.
fn looks(node: &Node) -> Rc<[Look]> {
    fn nth<const N: usize>(node: &Node, field: &str, index: usize, default: f32) -> [f32; N] {
        let (values, _) = node.numbers(field).as_chunks();
        values.get(index).or(values.last()).copied().unwrap_or([default; N])
    }
    let look = |index| Look {
        color: nth(node, "diffuseColor", index, 0.8).into(),
        specular: nth(node, "specularColor", index, 0.0).into(),
        emission: nth(node, "emissiveColor", index, 0.0).into(),
        shininess: (nth::<1>(node, "shininess", index, 0.2)[0] * 128.0).max(1.0),
        opacity: 1.0 - nth::<1>(node, "transparency", index, 0.0)[0].clamp(0.0, 1.0),
        texture: None,
    };
    (0..node.vectors("diffuseColor").count().max(1)).map(look).collect()
}

impl State<'_> {
    fn look(&self, index: usize) -> Option<Look> {
        let look = self.looks.get(index).cloned().or_else(|| self.texture.as_ref().map(|_| Look::default()))?;
        Some(Look { texture: self.texture.clone(), ..look })
    }
}

/// Where a corner stands: in which face, among all the corners, and in `coordIndex` with its -1 after each face.
#[derive(Clone, Copy, Default)]
struct Place {
    face: usize,
    corner: usize,
    slot: usize,
}

impl Place {
    /// The entry of a list that `binding` gives to this corner, whose position has the index `position`.
    fn bound(self, binding: &str, indices: &[f32], position: u32) -> u32 {
        let indexed = |at: usize| indices.get(at).filter(|&&index| index >= 0.0).map(|&index| index as u32);
        match binding {
            "PER_FACE" | "PER_PART" => self.face as u32,
            "PER_FACE_INDEXED" | "PER_PART_INDEXED" => indexed(self.face).unwrap_or(self.face as u32),
            "PER_VERTEX" => self.corner as u32,
            "OVERALL" => 0,
            _ => indexed(self.slot).unwrap_or(position),
        }
    }
}

fn face_set(node: &Node, state: &State) -> Result<Vec<Part>> {
    let [materials, normals, uvs] =
        ["materialIndex", "normalIndex", "textureCoordIndex"].map(|field| node.numbers(field));
    // More than a few colours are kept on the vertices, so that a scan does not become a part for every face.
    let is_bound = state.material_binding.starts_with("PER_");
    let on_vertices = state.material_binding.starts_with("PER_VERTEX") || is_bound && state.looks.len() > 256;
    let (mut faces, mut place) = (Faces::default(), Place::default());
    for polygon in node.numbers("coordIndex").split(|&index| index < 0.0) {
        let (mut corners, mut material) = (Vec::new(), 0);
        for position in polygon.iter().map(|&index| index as u32) {
            if is_bound {
                material = place.bound(state.material_binding, materials, position) % state.looks.len().max(1) as u32;
            }
            corners.push(Corner {
                position,
                normal: if state.normals.is_empty() {
                    NONE
                } else {
                    place.bound(state.normal_binding, normals, position)
                },
                uv: place.bound("PER_VERTEX_INDEXED", uvs, position),
                color: if on_vertices { material } else { NONE },
            });
            place = Place { corner: place.corner + 1, slot: place.slot + 1, ..place };
        }
        if state.ordering == "CLOCKWISE" {
            corners.reverse();
        }
        faces.add(if on_vertices { 0 } else { material as usize }, &corners, &state.positions)?;
        place = Place { face: place.face + 1, slot: place.slot + 1, ..place };
    }
    let lists = Lists { positions: &state.positions, normals: &state.normals, uvs: &state.uvs, colors: &state.colors };
    let look = |group| state.look(group).map(|look| if on_vertices { Look { color: Vec3::ONE, ..look } } else { look });
    let mut parts = faces.into_parts(lists, look);
    // Without a hint, either side of a face may be its front.
    if !state.ordering.ends_with("CLOCKWISE") {
        let mut backs = parts.clone();
        for back in &mut backs {
            back.mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            back.mesh.normals.iter_mut().for_each(|normal| *normal = -*normal);
        }
        parts.extend(backs);
    }
    Ok(parts)
}
