use crate::support::*;
use mdl_playground::View;
use mdl_playground::scene::Orbit;

#[test]
fn a_point_projects_by_similar_triangles() {
    let lands = |camera: &str| drawn(&picture(&format!("point 40 20 0\n{camera}"))).into_iter().collect::<Vec<_>>();
    assert_eq!(lands("camera 0 0 200 0 0 0"), [(350, 300)]); // 500 × 40 / 200
    assert_eq!(lands("camera 0 0 200 0 0 0\nfocal 100"), [(270, 260)]);
    assert_eq!(lands("camera 0 0 200 0 0 0 fov=90"), [(300, 275)]); // a focal length of 250
    assert_eq!(lands("camera 0 0 200 0 0 0 ortho=250"), [(330, 290)]);
    assert_eq!(lands("camera 0 0 200 0 0 0 shift=-100 10"), [(250, 310)]);
    assert_eq!(lands("camera 0 0 200 0 0 0 up=x"), [(200, 350)]);
    assert_eq!(lands("camera 0 0 -200 0 0 0"), [(150, 300)]);
    assert_eq!(lands("camera 0 220 0 0 0 0"), [(350, 250)]);
    assert_eq!(lands("camera 0 0 200 0 0 400"), []);
    assert_eq!(drawn(&frame("frames 2\nvary k 0 1 0 40\ncamera k 0 200 k 0 0\npoint 40 20 0", 1)), [(250, 300)].into());
}

#[test]
fn the_near_plane_cuts_a_floor_that_passes_the_eye() {
    for mode in ["flat", "raytrace"] {
        // From 10 up, the far edge 100 away is 50 below the middle, and a near plane at 25 is 200 below.
        let floor = |near: &str| {
            extent(&picture(&format!("shading {mode}\ncamera 0 10 0 0 10 -1 {near}\nplane 0 0 0 1000 200")))
        };
        assert_eq!((floor(""), floor("near=25")), ([0, 499, 0, 199], [0, 499, 50, 199]), "{mode}");
    }
}

#[test]
fn textures_are_perspective_correct() {
    // The stripe changes halfway along the floor, at z = −200: 500 × 40 / 200 = 100 below the middle.
    let scene = "camera 0 40 0 0 40 -1\nmaterial m texture=checker color=red color2=blue mode=replace filter=nearest\n";
    for floor in [
        "plane m 50 0 -200 400 200",
        "shading raytrace plane m 50 0 -200 400 200",
        "step 200 surface m (400 * u - 150) 0 (-100 - 200 * v)",
    ] {
        let image = picture(&format!("{scene}{floor}"));
        assert_eq!([image.at(250, 149), image.at(250, 150)], [RED, BLUE], "{floor}");
    }
}

#[test]
fn distant_texture_blurs_to_its_average_unless_told() {
    let far = |filter: &str| {
        picture(&format!(
            "material m texture=checker color2=black mode=replace tiles=777 {filter}\nbox m 0 99 0 99 99 1"
        ))
        .at(40, 41)
    };
    assert_near(far(""), gray(128), 1);
    assert!([BLACK, WHITE].contains(&far("filter=nearest")));
}

#[test]
fn orbiting_turns_the_view_about_its_middle() {
    let seen =
        |source: &str, orbit: Orbit| drawn(engine(source).render(0, &View { orbit: Some(orbit), ..View::default() }));
    let usual = Orbit::default();
    assert_eq!(seen("point 250 250 100", Orbit { yaw: 90.0, ..usual }), [(350, 250)].into());
    assert_eq!(seen("point 250 250 100", Orbit { pitch: 90.0, ..usual }), [(250, 150)].into());
    assert_eq!(seen("point 260 250", Orbit { zoom: 3.0, pan_y: 5.0, ..usual }), [(280, 255)].into());
    assert_eq!(
        seen("camera 0 0 200 0 0 0\npoint 0 0 40\ncamera off\npoint 9 9", Orbit { yaw: 90.0, ..usual }),
        [(350, 250), (9, 9)].into()
    );
}
