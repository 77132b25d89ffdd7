use crate::support::*;
use mdl_playground::View;
use mdl_playground::diagnostic::Severity;

/// The knob `k` in each frame, as a `move` after the script sees it.
fn values(source: &str) -> Vec<f64> {
    let mut engine = engine(&format!("{source}\nmove 1 0 0 k\npoint 0 0"));
    let round = |value: f64| (value * 1e4).round() / 1e4;
    (0..engine.timeline().frames)
        .map(|frame| round(engine.scene(frame, &View::default()).items[0].model.translation.x))
        .collect()
}

#[test]
fn vary_includes_both_ends_and_the_later_one_wins() {
    assert_eq!(values("vary k 0 4 0 8\nframes 5"), [0., 2., 4., 6., 8.]);
    assert_eq!(values("frames 5\nvary k 0 4 0 8\nvary k 1 2 50 60"), [0., 50., 60., 6., 8.]);
    assert_eq!(values("frames 3\nvary k 1 1 3 5"), [0., 5., 5.]);
    assert_eq!(values("vary k 0 (frames - 1) 0 1\nframes 3"), [0., 0.5, 1.]);
}

#[test]
fn outside_its_ranges_a_knob_holds() {
    let source = "frames 8\nset k 9\nvary k 5 6 3 4\nvary k 1 2 1 2";
    assert_eq!(values(source), [9., 1., 2., 2., 2., 3., 4., 4.]);
    assert_eq!(engine(source).timeline().knobs[0].gaps(8), [[0, 0], [3, 4], [7, 7]]);
    only(source, Severity::Note, "vary k 5 6 3 4");
}

#[test]
fn set_holds_from_its_line_and_the_first_covers_above() {
    let dot = "push move 1 0 0 k point 0 0 pop\n";
    assert_eq!(
        drawn(&picture(&format!("{dot}set k 10\n{dot}set k 20\n{dot}setknobs 30\n{dot}"))),
        [(10, 0), (20, 0), (30, 0)].into()
    );
    assert_eq!(values("frames 2\nvary k 0 1 1 2\nset k 7"), [1., 2.]);
}

#[test]
fn tween_varies_every_knob_between_saved_lists() {
    let lists = "set k 2\nsave_knobs a\nset k 10\nsaveknobs b\n";
    assert_eq!(values(&format!("{lists}tween 0 4 a b")), [2., 4., 6., 8., 10.]);
    assert_eq!(values(&format!("tween 1 3 b a quad_in\nframes 5\n{lists}set k -1")), [-1., 10., 8., 2., 2.]);
    only(&format!("{lists}tween 0 4 a c"), Severity::Error, "c");
}

#[test]
fn easings_are_the_standard_ones() {
    // At a quarter and at half of the way.
    for (names, expected) in [
        (&["linear", "1"][..], [0.25, 0.5]),
        (&["accelerate", "quadratic", "pquadratic", "2", "ease_in"], [0.0625, 0.25]),
        (&["decelerate", "nquadratic", "Quad_Out"], [0.4375, 0.75]),
        (&["sine", "sin"], [0.3827, (0.5_f64.sqrt() * 1e4).round() / 1e4]),
        (&["cosine", "cos", "sine_in_out"], [0.1464, 0.5]),
        (&["exponential", "pexponential"], [0.0055, 0.0313]),
        (&["nexponential", "logarithmic"], [0.8232, 0.9688]),
        (&["bounce"], [0.4727, 0.7656]),
        (&["elastic"], [0.9116, 1.0156]),
        (&["back"], [0.8174, 1.0877]),
        (&["cubic_in_out"], [0.0625, 0.5]),
    ] {
        for name in names {
            let found = values(&format!("frames 5\nvary k 0 4 0 1 {name}"));
            assert_eq!([found[0], found[1], found[2], found[4]], [0.0, expected[0], expected[1], 1.0], "{name}");
        }
    }
    assert_eq!(values("frames 3\nvary k 0 2 0 1 wobbly"), [0., 0.5, 1.]);
    assert!(only("frames 3\nvary k 0 2 0 1 bounse", Severity::Warning, "bounse").hint.contains("bounce"));
}

#[test]
fn bad_ranges_are_reported() {
    let error = only("vary k 0 9 0 1", Severity::Error, "vary k 0 9 0 1");
    assert_eq!(fixed("vary k 0 9 0 1", &error), "frames 10\nvary k 0 9 0 1");
    only("frames 9 vary k -1 8 0 1", Severity::Error, "vary k -1 8 0 1");
    only("frames 9 vary k 8 0 0 1", Severity::Error, "vary k 8 0 0 1");
    only("frames 9 vary k 0 9 0 1", Severity::Warning, "vary k 0 9 0 1");
    assert!(only("set spin 1\nrotate x 9 spni", Severity::Warning, "spni").hint.contains("`spin`"));
}

#[test]
fn a_reader_can_hold_a_knob() {
    let mut engine = engine("frames 9\nfps 12\nvary k 0 8 0 8\nset k 1\npoint k frame");
    let view = View { knobs: [("k".into(), 40.0)].into(), ..View::default() };
    assert_eq!((drawn(engine.render(3, &view)), engine.timeline().fps), ([(40, 3)].into(), 12.0));
}
