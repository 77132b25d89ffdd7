use super::*;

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
fn vrml_2_nests_its_transforms_and_keeps_a_shapes_parts_together() {
    let model = load("shed.wrl");
    let [block, wall, sign] = &model.parts[..] else { panic!("{model:?}") };
    assert_eq!((far_corner(&block.mesh), block.look.as_ref().unwrap().color), (vec3(12.0, 2.0, 1.0), Vec3::X));
    assert_eq!((areas(&wall.mesh), wall.look.as_ref().unwrap().opacity), (vec![0.75; 2], 0.75));
    let color_of = |triangle: usize| wall.mesh.colors[wall.mesh.triangles[triangle][0] as usize];
    assert_eq!([0, 1].map(color_of), [Vec3::Z, Vec3::Y]);
    assert!(wall.two_sided && !sign.two_sided && sign.look.as_ref().unwrap().texture.is_some());
    assert_eq!(sign.mesh.uvs[..2], [Vec2::new(1.5, 2.0), Vec2::new(0.5, 0.0)]);
    assert_eq!(model.notes, ["`Lamp` is skipped"]);
}

#[test]
fn a_cylinder_may_go_without_its_ends() {
    for tube in [
        "#VRML V1.0 ascii\nCylinder { parts SIDES }",
        "#VRML V2.0 utf8\nShape { geometry Cylinder { top FALSE bottom FALSE } }",
    ] {
        let part = &read(tube).parts[0];
        assert!(part.two_sided && part.mesh.triangles.iter().all(|triangle| part.mesh.face_normal(*triangle).y == 0.0));
    }
}
