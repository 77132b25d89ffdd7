//! POV-Ray source for a scene's solids, lights and camera. One file holds everything, textures included.

use crate::geometry::solids::Solid;
use crate::scene::{Layer, Mapping, Placed, Projection, Scene};
use crate::shade::{Lighting, Surface};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use std::collections::BTreeMap;

/// POV-Ray's colour maps hold 256 entries, and a texture is written as a map of maps.
const TEXTURE_SIDE: u32 = 127;

fn vector(v: Vec3) -> String {
    format!("<{},{},{}>", v.x, v.y, v.z)
}

fn list(name: &str, entries: impl ExactSizeIterator<Item = String>) -> String {
    format!("  {name} {{ {},\n{} }}\n", entries.len(), entries.collect::<Vec<_>>().join(",\n"))
}

/// The first layer that has solids. POV-Ray has one camera and nothing like lines or text, so the rest is left out.
pub fn source(scene: &Scene) -> String {
    let mut out = format!(
        "// Render with: povray +W{} +H{}{} FILE\n",
        scene.width,
        scene.height,
        if scene.antialias > 1 { " +A" } else { "" }
    );
    // MDL works on the values that end up in the file, with no gamma, and this asks POV-Ray to do the same.
    out += "#version 3.7;\nglobal_settings { assumed_gamma srgb max_trace_level 24 }\n";
    out += &format!("background {{ rgb {} }}\n", vector(scene.background.truncate()));
    let Some(layer) = scene.layers().find(|layer| layer.surfaces().next().is_some()) else { return out };
    let left_out = scene.picture.len() - layer.surfaces().count();
    if left_out > 0 {
        out += &format!("// Left out: {left_out} lines, flat shapes, wireframes or shapes in other views.\n");
    }
    let reach = layer
        .surfaces()
        .map(|placed| placed.world_box())
        .map(|(low, high)| low.abs().max(high.abs()).length())
        .fold(1.0, f64::max);
    out += &camera(&layer, reach);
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
    let mut declared = BTreeMap::new();
    for placed in layer.surfaces() {
        let object = object(scene, &placed, &mut declared, &mut out);
        out += &object;
    }
    out
}

fn camera(layer: &Layer, reach: f64) -> String {
    let projection @ Projection { x, y, has_perspective, .. } = Projection::new(layer.camera, &DAffine3::IDENTITY, 0);
    let from_screen = projection.screen_to_space();
    let (size, eye) =
        (DVec3::new(layer.scene.width.into(), layer.scene.height.into(), 2.0), layer.camera.eye.truncate());
    let (kind, location, direction) = if has_perspective {
        ("perspective", eye, from_screen * (size / 2.0))
    } else {
        (
            "orthographic",
            from_screen * DVec3::new(size.x / 2.0 - x.w, size.y / 2.0 - y.w, 0.0) + eye * 1.1 * reach,
            -eye,
        )
    };
    let [location, direction, right, up] =
        [location, direction, from_screen.x_axis * size.x, -from_screen.y_axis * size.y].map(|v| vector(v.as_vec3()));
    format!("camera {{ {kind} location {location} direction {direction} right {right} up {up} }}\n")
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
        _ if mapping.is_some() || !placed.colors().is_empty() => mesh(placed),
        _ => format!("object {{ {}", declare("Mesh", instance.mesh.to_string(), &|| mesh(placed) + "}")),
    };
    let key = format!("{} {} {}", instance.material, instance.tint, instance.ambient);
    let look = declare("Look", key, &|| texture(placed, Vec3::ONE));
    let matrix = placed.item.model.to_cols_array().map(|entry| entry.to_string()).join(",");
    let interior = if placed.is_translucent() && instance.solid != Some(Solid::Plane) {
        format!(" interior {{ ior {} }}", placed.material.ior)
    } else {
        String::new()
    };
    let (mapped, shadow) =
        (if mapping.is_some() { " uv_mapping" } else { "" }, if scene.shadows { "" } else { " no_shadow" });
    if placed.item.model.matrix3.determinant() == 0.0 {
        return "// Left out: a shape that is scaled flat.\n".into();
    }
    format!("{shape}{mapped} texture {{ {look} }}{interior} matrix <{matrix}>{shadow} }}\n")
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

fn texture(placed: &Placed, vertex_color: Vec3) -> String {
    let (material, tint) = (placed.material, placed.instance.tint.truncate() * vertex_color);
    let (unreflected, replaces) =
        (1.0 - material.reflect, material.texture.as_ref().is_some_and(|mapping| mapping.replace));
    let through = |alpha: f32| (1.0 - placed.opacity() * alpha) * unreflected;
    // POV-Ray scales a pigment by what it does not transmit, and both its emission and its diffuse light by the pigment.
    let cover = (1.0 - through(1.0)).max(1e-4);
    let body = placed.opacity() * unreflected / cover;
    let color = if replaces { Vec3::splat(body) } else { (material.diffuse * tint * body).max(Vec3::splat(1e-4)) };
    let glow = (placed.instance.ambient / 255.0 * material.ambient * tint * body + material.emission / cover) / color;
    let pigment = match &material.texture {
        Some(mapping) => pigment(mapping, color, &through),
        None => format!("rgbt <{},{},{},{}>", color.x, color.y, color.z, through(1.0)),
    };
    let highlight = |strength: f32| match material.blinn {
        true => format!("specular {strength} roughness {}", 1.0 / material.shininess as f32),
        false => format!("phong {strength} phong_size {}", material.shininess),
    };
    let finish = |times: f32| {
        format!(
            "ambient 0 emission rgb {} diffuse {times} reflection {{ rgb {} }}",
            vector(glow * times),
            vector(material.reflectance() * times)
        )
    };
    let specular = material.specular;
    if replaces {
        format!("texture {{ pigment {{ {pigment} }} finish {{ ambient 0 emission 1 diffuse 0 }} }}")
    } else if specular.min_element() == specular.max_element() || placed.is_translucent() || material.texture.is_some()
    {
        format!(
            "texture {{ pigment {{ {pigment} }} finish {{ {} {} }} }}",
            finish(1.0),
            highlight(specular.element_sum() / 3.0)
        )
    } else {
        // A highlight takes a colour only from a metal's pigment, so it gets a texture of its own to be averaged in.
        let gloss = format!(
            "pigment {{ rgb {} }} finish {{ ambient 0 diffuse 0 metallic {} }}",
            vector(specular),
            highlight(2.0)
        );
        format!(
            "texture {{ average texture_map {{ [1 pigment {{ {pigment} }} finish {{ {} }}] [1 {gloss}] }} }}",
            finish(2.0)
        )
    }
}

/// The texture over the unit square in x and y, repeating.
fn pigment(mapping: &Mapping, color: Vec3, through: &dyn Fn(f32) -> f32) -> String {
    let (step, places) = (1.0 / TEXTURE_SIDE as f32, || (0..=TEXTURE_SIDE).map(|at| at as f32 / TEXTURE_SIDE as f32));
    let row = |v: f32| {
        let entry = |u: f32| {
            let texel = mapping.texture.sample(mapping.sampler, Vec2::new(u, v), [Vec2::X * step, Vec2::Y * step]);
            let rgb = texel.truncate() * color;
            format!("[{u:.4} rgbt <{:.3},{:.3},{:.3},{:.3}>]", rgb.x, rgb.y, rgb.z, through(texel.w))
        };
        format!("[{v:.4} gradient x color_map {{ {} }}]\n", places().map(entry).collect::<String>())
    };
    format!("gradient y pigment_map {{\n{} }}", places().map(row).collect::<String>())
}
