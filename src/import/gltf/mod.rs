//! glTF 2, binary (.glb) or JSON: a tree of nodes that place meshes, in their rest pose.

mod data;

use super::faces::{Corner, Faces, Lists};
use super::scan::quote;
use super::{ImportError, Result, Workshop, within};
use crate::geometry::model::Look;
use crate::image::Image;
use crate::limits;
use data::{Document, cut_short, fetch, items, numbers, whole};
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};
use serde_json::Value;
use std::rc::Rc;

/// A 12-byte header, a chunk of JSON, and perhaps a chunk of data.
pub fn read_binary(bytes: &[u8], workshop: &mut Workshop) -> Result<()> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = bytes.get(12..).and_then(chunk).ok_or_else(cut_short)?;
    let data = if rest.is_empty() { None } else { Some(chunk(rest).ok_or_else(cut_short)?.0) };
    read(json, data, workshop)
}

pub fn read(json: &[u8], embedded: Option<&[u8]>, workshop: &mut Workshop) -> Result<()> {
    let document = Document::new(json, embedded, workshop)?;
    let json = &document.json;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(ImportError::new("only version 2 of glTF can be read"));
    }
    let names = |list: &str| items(&json[list]).iter().filter_map(Value::as_str);
    if let Some(name) = names("extensionsRequired").find(|name| name.ends_with("_compression")) {
        return Err(ImportError::new(format!("it is compressed with {}; export it without compression", quote(name))));
    }
    for name in names("extensionsUsed").filter(|name| *name != "KHR_mesh_quantization") {
        workshop.skipped(&format!("the extension {} is", quote(name)));
    }
    for list in ["animations", "skins", "cameras"].into_iter().filter(|list| !items(&json[list]).is_empty()) {
        workshop.skipped(&format!("{list} are"));
    }
    match &json["scenes"][whole(&json["scene"]).unwrap_or(0)] {
        Value::Null => items(&json["meshes"]).iter().try_for_each(|it| mesh(&document, it, Mat4::IDENTITY, workshop)),
        scene => nodes(&document, &scene["nodes"], Mat4::IDENTITY, 0, workshop),
    }
}

fn nodes(document: &Document, indices: &Value, parent: Mat4, depth: usize, workshop: &mut Workshop) -> Result<()> {
    within(depth, limits::CALL_DEPTH, "nodes inside one another")?;
    for index in items(indices) {
        workshop.spend(100)?;
        let node = document.entry("nodes", index)?;
        let rotation = Vec4::from(numbers(&node["rotation"], [0.0; 4])).normalize_or(Vec4::W);
        let placement = parent
            * Mat4::from_cols_array(&numbers(&node["matrix"], Mat4::IDENTITY.to_cols_array()))
            * Mat4::from_scale_rotation_translation(
                numbers(&node["scale"], [1.0; 3]).into(),
                glam::Quat::from_vec4(rotation),
                numbers(&node["translation"], [0.0; 3]).into(),
            );
        if !node["mesh"].is_null() {
            mesh(document, document.entry("meshes", &node["mesh"])?, placement, workshop)?;
        }
        nodes(document, &node["children"], placement, depth + 1, workshop)?;
    }
    Ok(())
}

fn mesh(document: &Document, mesh: &Value, placement: Mat4, workshop: &mut Workshop) -> Result<()> {
    for primitive in items(&mesh["primitives"]) {
        let attribute = |name: &str| &primitive["attributes"][name];
        let vector = |xyz: [f64; 3]| DVec3::from(xyz).as_vec3();
        let positions = document.read(attribute("POSITION"), vector)?;
        let normals = document.read(attribute("NORMAL"), vector)?;
        let uvs = document.read(attribute("TEXCOORD_0"), |[u, v]| Vec2::new(u as f32, 1.0 - v as f32))?;
        let colors = document.read(attribute("COLOR_0"), |rgb| for_display(vector(rgb)))?;
        let corners: Vec<u32> = match &primitive["indices"] {
            Value::Null => (0..positions.len() as u32).collect(),
            accessor => document.read(accessor, |[index]| index as u32)?,
        };
        workshop.spend(100 + positions.len() + normals.len() + uvs.len() + colors.len() + corners.len())?;

        let mut faces = Faces::default();
        let mut add = |triangle: [usize; 3]| faces.add(0, &triangle.map(|n| Corner::at(corners[n])), &positions);
        let mut ends = 2..corners.len();
        match whole(&primitive["mode"]).unwrap_or(4) {
            4 => ends.step_by(3).try_for_each(|n| add([n - 2, n - 1, n]))?,
            // Every other triangle of a strip runs the opposite way round.
            5 => ends.try_for_each(|n| add([n - 2 + n % 2, n - 1 - n % 2, n]))?,
            6 => ends.try_for_each(|n| add([0, n - 1, n]))?,
            _ => workshop.skipped("lines and points are"),
        }
        if !primitive["targets"].is_null() {
            workshop.skipped("morph targets are");
        }
        let look = document.entry("materials", &primitive["material"]).ok().map(|it| look(document, it, workshop));
        let lists = Lists { positions: &positions, normals: &normals, uvs: &uvs, colors: &colors };
        workshop.add_all(faces.into_parts(lists, |_| look.clone()), placement)?;
    }
    Ok(())
}

/// glTF gives colours as amounts of light. Ours are sRGB values, as a screen takes them.
fn for_display(linear: Vec3) -> Vec3 {
    let curve = |c: f32| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * libm::powf(c, 1.0 / 2.4) - 0.055 };
    linear.map(curve).clamp(Vec3::ZERO, Vec3::ONE)
}

/// The nearest Phong material: the rougher the surface, the wider and fainter its highlight.
fn look(document: &Document, material: &Value, workshop: &mut Workshop) -> Look {
    let surface = &material["pbrMetallicRoughness"];
    let [r, g, b, alpha] = numbers(&surface["baseColorFactor"], [1.0; 4]);
    let roughness = surface["roughnessFactor"].as_f64().unwrap_or(1.0).clamp(0.05, 1.0) as f32;
    let glows_evenly = material["emissiveTexture"].is_null();
    if !glows_evenly || !material["normalTexture"].is_null() || !surface["metallicRoughnessTexture"].is_null() {
        workshop.skipped("texture maps other than base colour are");
    }
    Look {
        color: for_display(Vec3::new(r, g, b)),
        specular: Vec3::splat(1.0 - roughness),
        emission: if glows_evenly {
            for_display(numbers(&material["emissiveFactor"], [0.0; 3]).into())
        } else {
            Vec3::ZERO
        },
        shininess: 2.0 / (roughness * roughness * roughness).max(0.002),
        opacity: if material["alphaMode"] == "BLEND" { alpha.clamp(0.0, 1.0) } else { 1.0 },
        texture: texture(document, &surface["baseColorTexture"]["index"], workshop),
    }
}

fn texture(document: &Document, index: &Value, workshop: &mut Workshop) -> Option<Rc<Image>> {
    let source = &document.entry("textures", index).ok()?["source"];
    let image = document.entry("images", source).ok()?;
    let name = format!("image {source}");
    workshop.texture_from(&name, |workshop| match image["uri"].as_str() {
        Some(uri) => fetch(uri, workshop),
        None => document.view(&image["bufferView"]).map(Rc::from).map_err(|why| workshop.unreadable(&name, why)).ok(),
    })
}
