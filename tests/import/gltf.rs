use super::*;
use mdl_playground::{Engine, View};

#[test]
fn gltf_places_nodes_and_a_mirror_keeps_faces_outward() {
    let model = read(glb());
    assert_eq!(far_corner(&model.parts[0].mesh), vec3(1.0, 1.0, 4.0));
    assert_eq!(far_corner(&model.parts[1].mesh), vec3(0.0, 1.0, 4.0));
    assert_eq!([0, 1].map(|part| areas(&model.parts[part].mesh)[0]), [0.5, 1.0]);
    assert!(model.parts[0].look.as_ref().unwrap().color.abs_diff_eq(vec3(1.0, 0.5, 0.0), 0.001));
    assert_eq!(model.notes, ["animations are skipped"]);
}

fn leaf_with(from: &str, to: &str) -> String {
    String::from_utf8(fixture("leaf.gltf")).unwrap().replace(from, to)
}

#[test]
fn a_skinned_mesh_follows_its_joint_and_sparse_values_fill_in() {
    let model = load("leaf.gltf");
    assert_eq!(model.parts[0].mesh.positions, [vec3(0.0, 0.0, 2.0), vec3(0.0, 9.0, 2.0), vec3(9.0, 0.0, 2.0)]);
    assert!(model.notes.is_empty(), "{:?}", model.notes);
}

#[test]
fn a_texture_has_its_own_coordinates_and_transform() {
    // v counts from the top in the file, and from the bottom here.
    assert_eq!(load("leaf.gltf").parts[0].mesh.uvs, [Vec2::new(0.5, 1.0), Vec2::new(0.75, 1.0), Vec2::new(0.5, -1.0)]);
}

#[test]
fn the_alpha_mode_says_what_a_textures_alpha_means() {
    for (mode, alphas) in [("MASK", [255, 0]), ("OPAQUE", [255, 255]), ("BLEND", [200, 100])] {
        let texture = read(leaf_with("MASK", mode)).parts[0].look.clone().unwrap().texture.unwrap();
        assert_eq!([0, 1].map(|x| texture.at(x, 0)[3]), alphas, "{mode}");
    }
}

#[test]
fn a_double_sided_face_shows_from_behind() {
    for double_sided in [true, false] {
        let file = leaf_with("MASK", "OPAQUE").replace("Sided\": true", &format!("Sided\": {double_sided}"));
        let mut engine = Engine::new(MemoryFiles::from([("leaf".into(), file.into_bytes().into())]));
        engine.load("size 9 9\nmesh :leaf");
        assert_eq!(engine.render(0, &View::default()).at(2, 2)[1] > 99, double_sided);
    }
}

#[test]
fn a_name_is_percent_decoded() {
    let file = leaf_with("data:image/png;base64,", "caf%C3%A9%20%231.png\", \"name\": \"");
    assert_eq!(read(file).missing, ["café #1.png"]);
}
