//! Mesh, image and zip files, with values worked out by hand.
#![cfg(all(feature = "full", not(target_arch = "wasm32")))]

use glam::{Vec2, Vec3, vec3};
use mdl_playground::export::{self, Format, ZipWriter, zip_entry};
use mdl_playground::files::MemoryFiles;
use mdl_playground::geometry::{mesh::Mesh, model::Model};
use mdl_playground::image::{Image, pixel};
use mdl_playground::import;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn companions() -> MemoryFiles {
    ["house.mtl", "tiles.ppm"].map(|name| (name.to_owned(), fixture(name).into())).into()
}

fn load(name: &str) -> Model {
    import::mesh(name, &fixture(name), &companions()).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Model {
    import::mesh("mesh", bytes.as_ref(), &companions()).unwrap()
}

fn fault(name: &str, bytes: impl AsRef<[u8]>) -> String {
    import::mesh(name, bytes.as_ref(), &MemoryFiles::new()).unwrap_err().to_string()
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize]))
}

/// Each triangle's area, negative if it faces away from +z.
fn areas(mesh: &Mesh) -> Vec<f32> {
    corners(mesh).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
}

/// Negative if the solid is inside out.
fn volume(mesh: &Mesh) -> f32 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn far_corner(mesh: &Mesh) -> Vec3 {
    mesh.positions.iter().fold(Vec3::MIN, |most, &point| most.max(point))
}

fn binary_stl(header: &str) -> Vec<u8> {
    let mut file = format!("{header:80}").into_bytes();
    file.extend(2_u32.to_le_bytes());
    for triangle in corners(&load("square.stl").parts[0].mesh) {
        file.extend([0; 12]);
        file.extend(triangle.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        file.extend([0; 2]);
    }
    file
}

fn glb() -> Vec<u8> {
    let padded_points = [0.0, 0.0, 0.0, 9.0, 0.0, 1.0, 0.0, 9.0, 1.0, 0.0, 0.0, 9.0_f32].map(f32::to_le_bytes);
    let data = [padded_points.as_flattened(), &[0, 0, 2, 0, 1, 0]].concat();
    let chunk = |name: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), name, bytes].concat();
    [b"glTF\x02\0\0\0\0\0\0\0".to_vec(), chunk(b"JSON", &fixture("pair.gltf")), chunk(b"BIN\0", &data)].concat()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut writer, mut archive) = (ZipWriter::default(), Vec::new());
    for entry in files.iter().map(|(name, contents)| zip_entry(name, contents)) {
        writer.record(&entry).unwrap();
        archive.extend(entry);
    }
    [archive, writer.finish()].concat()
}

#[test]
fn obj_has_concave_faces_negative_indices_and_materials() {
    let model = load("house.obj");
    let [floor, roof] = &model.parts[..] else { panic!("{model:?}") };
    assert!(areas(&floor.mesh).iter().all(|&area| area > 0.0));
    assert_eq!(areas(&floor.mesh).iter().sum::<f32>(), 3.0);
    assert!(floor.mesh.normals.is_empty() && floor.mesh.uvs.is_empty());
    let look = floor.look.as_ref().unwrap();
    assert_eq!((look.color, look.shininess, look.opacity), (vec3(0.5, 0.25, 0.0), 60.0, 0.5));
    assert_eq!((roof.mesh.positions[1], roof.mesh.normals[1]), (vec3(1.0, 0.0, 1.5), Vec3::Z));
    assert_eq!(roof.mesh.uvs[1], Vec2::new(0.25, 0.75));
    let look = roof.look.as_ref().unwrap();
    assert_eq!((look.color, look.texture.as_ref().unwrap().width), (Vec3::ONE, 2));
    assert!(model.notes.is_empty(), "{:?}", model.notes);
}

#[test]
fn a_missing_mtl_is_only_a_note() {
    let model = import::mesh("house", &fixture("house.obj"), &MemoryFiles::new()).unwrap();
    assert_eq!((model.missing, model.notes.len()), (vec!["house.mtl".to_owned()], 1));
    assert!(model.parts.iter().all(|part| part.look.is_none()));
}

#[test]
fn obj_takes_colours_continued_lines_early_faces_and_bad_normals() {
    let text = "f 1//1 2//2 \\\n3//9\nv 0 0 0 255 0 0\nv 1 0 0 0 51 0\nv 0 1 0 0 0 0\nvn 1 0 0\nvn nan 0 0\nl 1 2";
    let model = read(text);
    assert_eq!(model.parts[0].mesh.colors, [Vec3::X, vec3(0.0, 0.2, 0.0), Vec3::ZERO]);
    assert_eq!(model.parts[0].mesh.normals, [Vec3::X, Vec3::Z, Vec3::Z]);
    assert_eq!(model.notes, ["lines and points are skipped"]);
}

#[test]
fn text_meshes_read_the_same_however_they_were_saved() {
    for name in ["house.obj", "square.stl", "yard.wrl", "sign.x", "flag.s3d"] {
        let text = String::from_utf8(fixture(name)).unwrap();
        let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [format!("\u{FEFF}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
        for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(format!("{:?}", read(bytes)), format!("{:?}", load(name)), "{name}");
        }
    }
    assert_eq!(
        far_corner(&read("v\u{A0}−1 0 0\nv −2\u{A0}1 0\nv −3 0 1\nf 1 2 3").parts[0].mesh),
        vec3(-1.0, 1.0, 1.0)
    );
}

#[test]
fn stl_is_welded_and_binary_may_start_with_solid() {
    let mesh = &load("square.stl").parts[0].mesh;
    assert_eq!((mesh.positions.len(), areas(mesh)), (4, vec![1.125; 2]));
    assert_eq!(&read(binary_stl("solid square")).parts[0].mesh, mesh);
    assert_eq!(&read([binary_stl("solid square"), b"\r\n".to_vec()].concat()).parts[0].mesh, mesh);
}

#[test]
fn gltf_places_nodes_and_a_mirror_keeps_faces_outward() {
    let model = read(glb());
    assert_eq!(far_corner(&model.parts[0].mesh), vec3(1.0, 1.0, 4.0));
    assert_eq!(far_corner(&model.parts[1].mesh), vec3(0.0, 1.0, 4.0));
    assert_eq!([0, 1].map(|part| areas(&model.parts[part].mesh)[0]), [0.5, 1.0]);
    assert!(model.parts[0].look.as_ref().unwrap().color.abs_diff_eq(vec3(1.0, 0.5, 0.0), 0.001));
    assert_eq!(model.notes, ["animations are skipped"]);
}

#[test]
fn vrml_keeps_state_inside_separators() {
    let model = load("yard.wrl");
    let [turned, mirrored, green, blue] = &model.parts[..] else { panic!("{model:?}") };
    assert!(far_corner(&turned.mesh).abs_diff_eq(vec3(11.0, 2.0, 1.0), 1e-5));
    assert_eq!(turned.look.as_ref().unwrap().opacity, 0.75);
    assert!(mirrored.look.is_none() && (volume(&mirrored.mesh) - 16.0).abs() < 1e-4);
    assert_eq!([green, blue].map(|part| part.look.as_ref().unwrap().color), [Vec3::Y, Vec3::Z]);
    assert!(blue.mesh.positions.contains(&vec3(0.0, 1.5, 0.0)) && areas(&blue.mesh) == [0.75]);
    assert_eq!(model.notes, ["`PointLight` is skipped"]);
}

#[test]
fn vrml_solids_have_their_volumes() {
    let pi = std::f32::consts::PI;
    for (solid, exact) in [("Sphere{radius 3}", 36.0 * pi), ("Cylinder{}", 2.0 * pi), ("Cone{height 3}", pi)] {
        let found = volume(&read(format!("#VRML V1.0 ascii\n{solid}")).parts[0].mesh);
        assert!((found / exact - 1.0).abs() < 0.01, "{solid}: {found}");
    }
}

#[test]
fn left_handed_formats_still_face_the_viewer() {
    let (sign, flag) = (load("sign.x"), load("flag.s3d"));
    assert_eq!(sign.notes, ["`AnimationSet` is skipped"]);
    let (sign, flag) = (&sign.parts[0], &flag.parts[0]);
    assert_eq!((far_corner(&sign.mesh), areas(&sign.mesh)), (vec3(3.0, 2.0, -5.0), vec![3.0; 2]));
    assert_eq!((sign.mesh.normals[0], sign.mesh.uvs[1]), (Vec3::Z, Vec2::Y));
    assert_eq!(sign.look.as_ref().unwrap().color, vec3(0.0, 0.5, 1.0));
    assert_eq!((far_corner(&flag.mesh), areas(&flag.mesh)), (vec3(3.0, 2.0, -1.5), vec![3.0]));
    assert_eq!(flag.mesh.uvs, [Vec2::ZERO, Vec2::Y, Vec2::new(0.5, 0.0)]);
    assert!([sign, flag].iter().all(|part| part.look.as_ref().unwrap().texture.is_some()));
}

#[test]
fn a_bad_mesh_names_its_line_and_cause() {
    let edited = |name, from, to| fault(name, String::from_utf8(fixture(name)).unwrap().replace(from, to));
    for (message, expected) in [
        (
            edited("house.obj", "v 1.0 2.0", "v 1,0 2,0"),
            "line 5: expected a finite number, found `1,0`; write a decimal",
        ),
        (edited("house.obj", "f 1 2", "f 0 2"), "line 10: `0` is not a corner"),
        (edited("house.obj", "f 1 2", "f 99 2"), "line 10: a face uses vertex 99, but the file has 9"),
        (edited("square.stl", "1.5e+00", "nan"), "line 5: expected a finite number"),
        (edited("yard.wrl", "USE Crate", "USE Box"), "line 13: `Box` has no DEF"),
        (edited("yard.wrl", "2, 3, -1", "2, 4, -1"), "line 19: a face uses vertex 4"),
        (edited("sign.x", "0,1,2,3", "0,1,2,7"), "line 14: a face uses vertex 7"),
        (edited("flag.s3d", "3,0,1.5", ""), "line 13: the file is cut short"),
        (fault("a.stl", &binary_stl("")[..150]), "the file is cut short: it promises 2 triangles and holds 1"),
        (fault("a.glb", &glb()[..glb().len() - 1]), "the file is cut short"),
        (fault("a.obj", "<!DOCTYPE html>"), "this is a web page"),
        (fault("a.obj", "v 1 2 3"), "no faces found"),
    ] {
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_small_file_cannot_describe_endless_work() {
    let doubling: String = (1..50).map(|n| format!("DEF N{n} Group {{ USE N{0} USE N{0} }}\n", n - 1)).collect();
    assert!(fault("a.wrl", format!("DEF N0 Group {{ }}\n{doubling}")).contains("past the limit"));
    assert!(fault("a.wrl", "Group {".repeat(100_000)).contains("past the limit"));
    assert!(fault("a.x", format!("xof 0303txt 0032 {}", "Frame {".repeat(100_000))).contains("past the limit"));
    let cycle = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"children":[0]}]}"#;
    assert!(fault("a.gltf", cycle).contains("past the limit"));
}

#[test]
fn ppm_is_scaled_from_its_maximum_and_faults_are_named() {
    let image = import::image("tiles", &fixture("tiles.ppm")).unwrap();
    assert_eq!((image.at(0, 1), image.at(1, 0)), ([255, 0, 0, 255], [85, 85, 85, 255]));
    assert_eq!(import::image("a", b"P6 1 1 1000\r\n\x03\xE8\0\xC8\0\0").unwrap().at(0, 0), [255, 51, 0, 255]);
    assert_eq!(import::image("a", b"P6\n#c\n1 1\n255\n\n #").unwrap().at(0, 0), [10, 32, 35, 255]);
    for (text, expected) in [
        ("P3 2 1 255 1 2 3 4", "the file is cut short: 2 by 1 pixels need 6 values, and it has 4"),
        ("P3 1 1 255 1 2 3 4", "the file is longer than its header says"),
        ("P3 2 1 255\n1 2 3\n4 256 6", "line 3: the pixel in column 1, row 0 has `256`"),
        ("P3 1 1 255\n1 -2 3", "line 2: the pixel in column 0, row 0 has `-2`"),
        ("P3 500x500 255", "line 1: the width must be a whole number"),
        ("P3 99999 99999 255", "past the limit of 8192 pixels"),
    ] {
        let message = import::image("a.ppm", text.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_zip_keeps_its_files_and_refuses_damage_and_bombs() {
    let text = "sphere 0 0 0 1\n".repeat(99).into_bytes();
    let mut archive = zip(&[("é/a.mdl", &text), ("é/", b""), ("__MACOSX/._a", b"x"), ("../../b", b"")]);
    assert_eq!(import::zip(&archive).unwrap(), [("é/a.mdl".to_owned(), text), ("b".to_owned(), Vec::new())]);
    archive[45] ^= 1;
    assert_eq!(import::zip(&archive).unwrap_err().to_string(), "`é/a.mdl` is damaged");
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 27] = 0x7F;
    assert!(import::zip(&archive).unwrap_err().to_string().starts_with("past the limit"));
}

const LOSSLESS: [Format; 6] = [Format::Png, Format::Ppm, Format::PpmAscii, Format::Tga, Format::Bmp, Format::Gif];

static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let picture = import::image("tiles.ppm", &fixture("tiles.ppm")).unwrap();
    let texts = ["house.obj", "house.mtl", "square.stl", "yard.wrl", "sign.x", "flag.s3d"].map(fixture);
    let binaries = [glb(), binary_stl(""), zip(&[("a", &[7; 99]), ("b", b"b")])];
    texts.into_iter().chain(binaries).chain(LOSSLESS.map(|format| export::picture(&picture, format))).collect()
});

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn images_round_trip(width in 1..16_u32, height in 1..16_u32, colors in prop::collection::vec(any::<[u8; 3]>(), 225)) {
        let pixels = colors.iter().map(|&[r, g, b]| pixel([r, g, b, 255])).take((width * height) as usize).collect();
        let image = Image { width, height, pixels };
        for format in LOSSLESS {
            prop_assert_eq!(&import::image("unnamed", &export::picture(&image, format)).unwrap(), &image);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn damaged_files_give_an_error_or_a_sound_result(
        sample in 0..SAMPLES.len(),
        edits in prop::collection::vec((any::<usize>(), 0..4_usize, prop_oneof![
            any::<u8>().prop_map(|byte| vec![byte]),
            prop::sample::select(vec!["", "-", "0", "9", "\n", "{", "}", "\"", "é", "1e38", "4294967295"]).prop_map(Vec::from),
        ]), 1..5),
    ) {
        let mut bytes = SAMPLES[sample].clone();
        for (at, removed, inserted) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        let _ = import::zip(&bytes);
        if let Ok(image) = import::image("file", &bytes) {
            prop_assert_eq!(image.pixels.len(), (image.width * image.height) as usize);
        }
        let as_library = MemoryFiles::from([("house.mtl".to_owned(), bytes.as_slice().into())]);
        prop_assert!(import::mesh("house.obj", &SAMPLES[0], &as_library).is_ok());
        for part in import::mesh("file", &bytes, &as_library).map_or(Vec::new(), |model| model.parts) {
            let Mesh { positions, normals, uvs, colors, .. } = &part.mesh;
            prop_assert!(corners(&part.mesh).flatten().all(Vec3::is_finite));
            prop_assert!([normals.len(), uvs.len(), colors.len()].iter().all(|&n| n == 0 || n == positions.len()));
        }
    }
}
