//! POV-Ray source for a scene. One file holds everything, textures included.

mod overlay;
mod texture;

use crate::diagnostic::Diagnostic;
use crate::geometry::solids::Solid;
use crate::limits;
use crate::scene::{Layer, Mapping, Placed, Projection, Scene};
use crate::shade::{Lighting, Surface};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use texture::{TEXTURE_SIDE, pigment, texture};

fn vector(v: Vec3) -> String {
    format!("<{},{},{}>", v.x, v.y, v.z)
}

fn list(name: &str, entries: impl ExactSizeIterator<Item = String>) -> String {
    format!("  {name} {{ {},\n{} }}\n", entries.len(), entries.collect::<Vec<_>>().join(",\n"))
}

/// POV-Ray has one camera, so its solids are those of the first layer that has any. The rest is an [`overlay`].
fn solids(scene: &Scene) -> (Option<Layer<'_>>, Vec<Placed<'_>>) {
    // It cannot undo a matrix that scales something flat.
    let is_solid = |placed: &Placed| placed.item.model.matrix3.determinant() != 0.0;
    let layer = scene.layers().find(|layer| layer.surfaces().any(|placed| is_solid(&placed)));
    (layer, layer.iter().flat_map(|layer| layer.surfaces()).filter(is_solid).collect())
}

/// The source for a scene that has no [`refusal`].
pub fn source(scene: &Scene) -> String {
    let (width, height, smooth) = (scene.width, scene.height, if scene.antialias > 1 { " +A" } else { "" });
    // MDL works on the values that end up in the file. POV-Ray does too if it assumes the gamma that it writes.
    let (option, gamma) = match scene.gamma {
        1.0 => ("", "srgb".into()),
        gamma => (" File_Gamma=2.2", (2.2 / gamma).to_string()),
    };
    let mut out = format!("// Render with: povray +W{width} +H{height}{smooth}{option} FILE\n");
    out += &format!("#version 3.7;\nglobal_settings {{ assumed_gamma {gamma} max_trace_level 24 }}\n");
    out += &format!("background {{ rgb {} }}\n", vector(scene.background.truncate()));
    let (layer, solids) = solids(scene);
    let corners = solids.iter().map(Placed::world_box).map(|(low, high)| low.abs().max(high.abs()));
    let reach = corners.map(DVec3::length).fold(1.0, f64::max);
    let camera = layer.map_or(Camera::FLAT, |layer| Camera::of(&layer, reach));
    out += &camera.source();
    out += &lights(scene, reach);
    let mut declared = BTreeMap::new();
    for placed in &solids {
        let object = object(scene, placed, &mut declared, &mut out);
        out += &object;
    }
    out + &overlay::source(scene, &solids, &camera)
}

/// `reach` is how far the solids are from the origin, at most.
fn lights(scene: &Scene, reach: f64) -> String {
    let mut out = String::new();
    for light in &scene.lights {
        let (place, color, extras) = match (light.is_point, light.falloff.is_finite()) {
            (false, _) => (light.vector * 4.0 * reach as f32, light.color, "parallel point_at 0".into()),
            // POV-Ray's fading starts from twice the colour.
            (true, true) => (light.vector, light.color / 2.0, format!("fade_distance {} fade_power 2", light.falloff)),
            (true, false) => (light.vector, light.color, String::new()),
        };
        out += &format!("light_source {{ {} rgb {} {extras} }}\n", vector(place), vector(color / 255.0));
    }
    if let Some(texture) = &scene.environment {
        let panorama = pigment(
            &Mapping { texture: texture.clone(), sampler: Default::default(), tiles: 1.0, replace: true, planes: None },
            Vec3::ONE,
            &|_| 0.0,
        );
        let wrapped =
            format!("pigment {{ {panorama} warp {{ spherical }} rotate y*-90 }} finish {{ emission 1 diffuse 0 }}");
        out += &format!("sphere {{ 0, {} texture {{ {wrapped} }} hollow no_shadow no_image }}\n", 50.0 * reach);
    }
    out
}

struct Camera {
    has_perspective: bool,
    location: DVec3,
    /// To the middle of the picture, whose sides are `right` and `up`.
    direction: DVec3,
    right: DVec3,
    up: DVec3,
    /// The share of `direction` that surely lies in front of every solid.
    clearance: f64,
}

impl Camera {
    const FLAT: Self = Self {
        has_perspective: false,
        location: DVec3::ZERO,
        direction: DVec3::NEG_Z,
        right: DVec3::X,
        up: DVec3::Y,
        clearance: 1.0,
    };

    fn of(layer: &Layer, reach: f64) -> Self {
        let projection @ Projection { x, y, has_perspective, .. } =
            Projection::new(layer.camera, &DAffine3::IDENTITY, 0);
        let from_screen = projection.screen_to_space();
        let (size, eye) =
            (DVec3::new(layer.scene.width.into(), layer.scene.height.into(), 2.0), layer.camera.eye.truncate());
        let (location, direction) = if has_perspective {
            (eye, from_screen * (size / 2.0))
        } else {
            (from_screen * DVec3::new(size.x / 2.0 - x.w, size.y / 2.0 - y.w, 0.0) + eye * 1.1 * reach, -eye)
        };
        let (right, up) = (from_screen.x_axis * size.x, -from_screen.y_axis * size.y);
        // Nearer than this, POV-Ray takes a surface for the one that the ray has just left.
        let clearance = (1e-5 * reach).max(0.01) / direction.length();
        Self { has_perspective, location, direction, right, up, clearance }
    }

    fn source(&self) -> String {
        let kind = if self.has_perspective { "perspective" } else { "orthographic" };
        let [location, direction, right, up] =
            [self.location, self.direction, self.right, self.up].map(|v| format!("<{},{},{}>", v.x, v.y, v.z));
        format!("camera {{ {kind} location {location} direction {direction} right {right} up {up} }}\n")
    }
}

fn matrix(transform: &DAffine3) -> String {
    format!("matrix <{}>", transform.to_cols_array().map(|entry| entry.to_string()).join(","))
}

/// Solids with the same key share one declaration.
fn look_key(Placed { instance, .. }: &Placed) -> String {
    format!("look {} {} {}", instance.material, instance.tint, instance.ambient)
}

fn mesh_key(placed: &Placed) -> String {
    let depends_on = match &placed.material.texture {
        Some(Mapping { planes: Some(_), .. }) => format!("solid {}", placed.order),
        Some(_) => format!("material {}", placed.instance.material),
        None if placed.colors().is_empty() => String::new(),
        None => look_key(placed),
    };
    format!("mesh {} {depends_on}", placed.instance.mesh)
}

/// The first solid at which the source would go past its limit. A loop can ask for a texture in a million tints.
pub fn refusal(scene: &Scene) -> Option<Diagnostic> {
    let (mut declared, mut entries) = (BTreeSet::new(), 0);
    let culprit = solids(scene).1.into_iter().find(|placed| {
        let texels = if placed.material.texture.is_some() { TEXTURE_SIDE.pow(2) as usize } else { 0 };
        for (key, size) in [(look_key(placed), texels), (mesh_key(placed), placed.mesh.mesh.triangles.len())] {
            entries += if declared.insert(key) { size } else { 0 };
        }
        entries > limits::POV_ENTRIES
    })?;
    let (what, hint) =
        ("triangles and texture pixels in POV-Ray source", "use fewer different meshes and textured colours");
    Some(Diagnostic::past_limit(culprit.item.span, limits::POV_ENTRIES, what, hint))
}

/// Writes what the object needs declared to `out`, once.
fn object(scene: &Scene, placed: &Placed, declared: &mut BTreeMap<String, String>, out: &mut String) -> String {
    let (instance, mapping) = (placed.instance, placed.material.texture.as_ref());
    let mut declare = |kind: &str, key: String, text: &dyn Fn() -> String| {
        let name = format!("{kind}{}", declared.len());
        let name = declared.entry(key).or_insert_with(|| {
            *out += &format!("#declare {name} = {}\n", text());
            name
        });
        name.clone()
    };
    let shape = match instance.solid.filter(|_| mapping.is_none()) {
        Some(Solid::Sphere { .. }) => "sphere { 0, 1".into(),
        Some(Solid::Box) => "box { 0, <1,-1,-1>".into(),
        Some(Solid::Cylinder { bottom, top }) if bottom == top => format!("cylinder {{ 0, y, {bottom}"),
        Some(Solid::Cylinder { bottom, top }) => format!("cone {{ 0, {bottom}, y, {top}"),
        _ => format!("object {{ {}", declare("Mesh", mesh_key(placed), &|| mesh(placed) + "}")),
    };
    let look = declare("Look", look_key(placed), &|| texture(placed, Vec3::ONE));
    let matrix = matrix(&placed.item.model);
    let interior = if placed.is_translucent() && instance.solid != Some(Solid::Plane) {
        format!(" interior {{ ior {} }}", placed.material.ior)
    } else {
        String::new()
    };
    let (mapped, shadow) =
        (if mapping.is_some() { " uv_mapping" } else { "" }, if scene.shadows { "" } else { " no_shadow" });
    format!("{shape}{mapped} texture {{ {look} }}{interior} {matrix}{shadow} }}\n")
}

/// Left open, for modifiers to follow.
fn mesh(placed: &Placed) -> String {
    let (mesh, surface) = (&placed.mesh.mesh, Surface { placed: *placed, lighting: &Lighting::default() });
    let mut text = "mesh2 {\n".to_owned() + &list("vertex_vectors", mesh.positions.iter().copied().map(vector));
    text += &list("normal_vectors", mesh.normals.iter().map(|normal| vector(normal.normalize_or(Vec3::Y))));
    if placed.material.texture.is_some() {
        let uv = |(index, position): (usize, &Vec3)| {
            let in_world = placed.item.model.transform_point3(position.as_dvec3()).as_vec3();
            let Vec2 { x, y } = surface.uv(mesh.uvs.get(index).copied(), *position, in_world);
            format!("<{x},{y}>")
        };
        text += &list("uv_vectors", mesh.positions.iter().enumerate().map(uv));
    }
    let has_colors = !placed.colors().is_empty() && placed.material.texture.is_none();
    if has_colors {
        text += &list("texture_list", placed.colors().iter().map(|color| texture(placed, *color)));
    }
    let face =
        |[a, b, c]: &[u32; 3]| if has_colors { format!("<{a},{b},{c}>,{a},{b},{c}") } else { format!("<{a},{b},{c}>") };
    text + &list("face_indices", mesh.triangles.iter().map(face))
}
