use crate::support::*;
use mdl_playground::diagnostic::Severity;

const WALL: &str = "box 0 500 0 500 500 10\n";

fn wall(before: &str) -> [u8; 4] {
    picture(&format!("{before}\n{WALL}")).at(250, 250)
}

#[test]
fn the_default_light_and_material() {
    // N·L = R·V = 1/√1.8125 = 0.7428: 50×0.2 + 127.5×0.7428 + 127.5×0.7428⁴ = 143.5.
    for mode in ["flat", "gouraud", "goroud", "phong", "raytrace"] {
        assert_eq!(wall(&format!("shading {mode}")), gray(143), "{mode}");
    }
}

#[test]
fn lights_add_up_with_ambient_counted_once() {
    // Toward (3, 0, 4): N·L = R·V = 0.8, so a light gives 0.5×0.8 + 0.5×0.8⁴ = 0.6048 of itself.
    assert_eq!(wall("light a 3 0 4 100 200 0"), [70, 130, 10, 255]);
    assert_eq!(wall("light a 3 0 4 100 200 0\nlight a 0 0 1 20 200 40"), [90, 255, 50, 255]);
    assert_eq!(wall("set k 0.5\nlight a 0 0 1 100 200 0 k"), [60, 110, 10, 255]);
    assert_eq!(wall("ambient 100 200 0\nlight a 0 0 -1 0 0 0"), [20, 40, 0, 255]);
    // A light is not transformed, and lights the lines above it too.
    assert_eq!(picture(&format!("{WALL}rotate y 90\nlight a 3 0 4 100 200 0")).at(9, 9), [70, 130, 10, 255]);
    only("light a 0 0 0 255 255 255", Severity::Warning, "light a 0 0 0 255 255 255");
    assert_eq!(wall("light a 0 0 0 255 255 255"), gray(10));
}

#[test]
fn constants_are_grouped_by_channel() {
    let source = "light a 3 0 4 100 100 100\nconstants k 1 0 0  0 1 0  0 0 1\nbox k 0 9 0 9 9 9";
    assert_eq!(picture(source).at(4, 4), [50, 80, 40, 255]);
}

#[test]
fn the_order_of_a_light_is_decided_once_by_its_values() {
    let expected = [70, 130, 10, 255];
    for lights in [
        "light 100 200 0 3 0 4",
        "light a 100 200 0 3 0 4",
        "light 3 0 4 100 200 0",
        "light 30 0 40 100 200 0\nlight 0 0 -1 0 0 11",
    ] {
        assert_eq!(wall(lights), expected, "{lights}");
    }
    // Both triples could be colours, so the form decides.
    assert_eq!(wall("light a 30 0 40 100 200 0"), expected);
    assert_eq!(wall("light 100 200 0 30 0 40"), expected);
    for source in ["light a 100 200 0 3 0 4", "light 3 0 4 100 200 0"] {
        let rewritten = fixed(source, &only(source, Severity::Warning, source));
        assert_eq!((diagnostics(&rewritten), wall(&rewritten)), (vec![], expected));
    }
}

#[test]
fn ambient_and_shading_hold_from_their_line_and_the_first_covers_above() {
    let image = picture(
        "light a 0 0 -1 0 0 0\nbox 0 9 0 9 9 9\nambient 100 100 100\nbox 10 9 0 9 9 9\nambient 200 200 200\nbox 20 9 0 9 9 9",
    );
    assert_eq!([4, 14, 24].map(|x| image.at(x, 4)), [20, 20, 40].map(gray));
    let image = picture("box 0 40 0 40 40 9\nshading wireframe\nshading flat\nbox 50 40 0 40 40 9");
    assert_eq!([(0, 20), (10, 10), (60, 10)].map(|(x, y)| image.at(x, y)), [WHITE, BLACK, gray(143)]);
}

#[test]
fn each_shading_mode_lights_at_its_own_rate() {
    // With 4 steps, a face of the cylinder runs from the normal (0, 0, 1) at x = 250 to (1, 0, 0) at x = 450.
    let at = |mode: &str, x: u32| {
        let scene = "light a 0 0 1 200 200 200\nconstants k 0 1 0 0 1 0 0 1 0\nstep 4\ncylinder k 250 0 0 200 100";
        picture(&format!("shading {mode}\n{scene}")).at(x, 50)[0]
    };
    assert_eq!([at("flat", 299), at("flat", 400)], [141, 141]); // 200 cos 45°
    assert_eq!([at("gouraud", 299), at("gouraud", 400)], [150, 49]); // 200 (1 − t), at t = 0.2475 and 0.7525
    assert_eq!([at("phong", 299), at("phong", 400)], [189, 62]); // 200 (1 − t) / √(t² + (1 − t)²)
}

#[test]
fn normals_follow_every_transform() {
    // Each of these leaves the front face with the normal (−0.6, 0, 0.8).
    let lit = "light a -3 0 4 200 200 200\nconstants k 0 1 0 0 1 0 0 1 0\nmove 250 250 0\n";
    for transform in [
        "shear z x 0.75",
        "scale 4 1 3\nrotate y -45",
        "mirror x\nshear z x -0.75",
        "matrix -1 0 0 0  0 1 0 0  -0.75 0 1 0",
        "rotate 0 -2 0 36.869898",
    ] {
        for mode in ["flat", "phong", "raytrace"] {
            assert_eq!(
                picture(&format!("shading {mode}\n{lit}{transform}\nbox k -20 20 0 40 40 1")).at(250, 250),
                gray(200),
                "{mode} {transform}"
            );
        }
    }
}

#[test]
fn a_point_light_fades_with_distance() {
    let source = "ambient 0 0 0\nlight 250.5 250.5 40 200 200 200 falloff=40\nconstants k 0 1 0 0 1 0 0 1 0\nbox k 0 500 0 500 500 1";
    // Straight below it is half. 30 to the side, 200 × 0.8 / (1 + (50/40)²) = 62.4.
    assert_eq!([250, 280].map(|x| picture(source).at(x, 250)), [100, 62].map(gray));
}

#[test]
fn highlights_emission_and_colour() {
    let with = |options: &str| {
        picture(&format!("ambient 0 0 0\nlight a 3 0 4 200 200 200\nmaterial m {options}\nbox m 0 9 0 9 9 9")).at(4, 4)
    };
    assert_eq!(with("color=black specular=white shininess=3"), gray(102)); // 200 × 0.8³
    assert_eq!(with("color=black specular=white shininess=6 highlight=blinn"), gray(145)); // N·H = √0.9, and 200 × 0.9³
    assert_eq!(with("color=black specular=black emission=#102030"), [16, 32, 48, 255]);
    assert_eq!(with("color=red specular=black"), [128, 0, 0, 255]); // 200 × 0.8 × 205/255
}

#[test]
fn a_material_holds_from_its_line_on() {
    let image = picture(
        "box m 0 9 0 9 9 9\nmaterial m color=black specular=black emission=red\nmaterial m color=black specular=black emission=blue\nbox m 10 9 0 9 9 9",
    );
    assert_eq!([image.at(4, 4), image.at(14, 4)], [RED, BLUE]);
}

#[test]
fn two_panes_blend_the_same_in_either_order() {
    let materials = "background white\nmaterial r color=black specular=black opacity=0.5 emission=#800000\nmaterial b color=black specular=black opacity=0.25 emission=#000040\n";
    let (near, far) = ("quads r 0 0 9  90 0 9  90 90 9  0 90 9\n", "quads b 0 0 0  90 0 0  90 90 0  0 90 0\n");
    for mode in ["phong", "raytrace"] {
        for panes in [format!("{near}{far}"), format!("{far}{near}")] {
            // (128, 0, 0) + 0.5 × ((0, 0, 64) + 0.75 × 255) = (223.6, 95.6, 127.6), on the diagonal and off it.
            let image = picture(&format!("shading {mode}\n{materials}{panes}"));
            assert_eq!([image.at(40, 40), image.at(20, 60)], [[224, 96, 128, 255]; 2], "{mode}");
        }
    }
}

#[test]
fn a_shadow_ends_where_the_light_grazes_the_edge() {
    // The light comes from 45° to the right, so a plate 100 in front shadows the wall 100 to its left.
    let scene = "shadows on\nlight a 1 0 1 200 200 200\nbox 0 500 0 500 500 1\nbox 300 300 100 50 100 0.01";
    for mode in ["flat", "gouraud", "phong", "raytrace"] {
        let image = picture(&format!("shading {mode}\n{scene}"));
        // Lit is 10 + 100 cos 45° + 100 cos⁴ 45° = 105.7.
        assert_eq!([197, 202, 247, 252].map(|x| image.at(x, 250)), [105, 10, 10, 105].map(gray), "{mode}");
    }
}

#[test]
fn nothing_convex_shadows_itself() {
    for light in ["1 2 3", "1 0.05 0.05", "-3 1 0.2"] {
        for shape in
            ["box -150 150 150 300 300 300", "plane 0 0 0 5000 5000", "sphere 0 0 0 200", "cylinder 0 -150 0 150 300"]
        {
            // A material has no highlight on its dark side, where shadows would take one away.
            let scene = format!(
                "shading phong\nlight a {light} 255 255 255\nmove 250 250 0\nrotate x 33\nrotate y -21\n{shape} color=white"
            );
            assert_eq!(strays(&picture(&format!("shadows on\n{scene}")), &picture(&scene), 1, 2), 0, "{scene}");
        }
    }
}

#[test]
fn antialiasing_averages_samples_and_gamma_follows() {
    // The box covers a quarter of the column of pixels at x = 10.
    let edge = "antialias 4\nmaterial m emission=white\nbox m 0 20 0 10.25 20 1\n";
    assert_eq!(picture(edge).at(10, 5), gray(64));
    assert_eq!(picture(&format!("{edge}gamma 2")).at(10, 5), gray(128));
    assert_eq!(picture(&format!("{edge}background transparent")).at(10, 5), [255, 255, 255, 64]);
}

#[test]
fn the_colour_of_a_clear_texel_does_not_bleed() {
    let stage = "size 200 200\nbackground #f0dcaa\nmove 100 100 0\nrotate z 20\nrotate x 90";
    for tiles in [0.2, 9.0] {
        let cut_out = format!("material m texture=checker color=#f0dcaa color2=transparent mode=replace tiles={tiles}");
        let image = picture(&format!("{stage}\n{cut_out}\nplane m 0 0 0 900 900"));
        image.pixels.iter().for_each(|pixel| assert_near(pixel.to_le_bytes(), [0xf0, 0xdc, 0xaa, 255], 3));
    }
}
