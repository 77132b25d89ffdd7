//! The limit on drawing, which is counted as a frame is drawn.

use crate::support::*;
use mdl_playground::render::Renderer;
use mdl_playground::{View, limits};

/// The statement at which drawing stops when only `steps` are left, if it does.
fn stopped_at(source: &str, steps: usize) -> Option<String> {
    let (scene, mut renderer) = (engine(source).scene(0, &View::default()), Renderer::default());
    renderer.draw_with(&scene, None, &mut |renderer, layer| {
        renderer.canvas.budget.spend(limits::DRAWING - steps);
        renderer.draw_layer(layer);
    });
    renderer.canvas.budget.refusal().map(|refusal| source[refusal.span.range()].to_owned())
}

#[test]
fn every_kind_of_shape_is_counted_and_named() {
    for (setting, shape) in [
        ("", "box 0 500 0 500 500 1"),
        ("", "sphere 250 250 0 20"),
        ("shading phong", "sphere 250 250 0 200"),
        ("shading wireframe", "sphere 250 250 0 200"),
        ("shadows on", "sphere 250 250 0 200"),
        ("", "box 0 500 0 500 500 1 color=#ff000080"),
        ("", "line 0 0 0 500 499 0"),
        ("", "polygon 0 0  500 0  250 500"),
        ("", "fill 9 9 color=rgb(random(), 1, 1)"),
        ("", "text 9 250 \"Wide words\" size=90"),
    ] {
        let [once, often] = [1, 100_000].map(|times| format!("{setting}\nfor i 1 {times} {{\n{shape}\n}}"));
        assert_eq!(stopped_at(&once, 40_000_000), None, "{once}");
        assert_eq!(stopped_at(&often, 40_000_000).as_deref(), Some(shape), "{often}");
    }
}

#[test]
fn a_frame_past_the_limit_says_so_and_keeps_what_came_before() {
    let zigzag: String = (0..80_000).map(|at| format!("{} {} ", at % 9, at % 2 * 4096)).collect();
    let mut engine = engine(&format!("size 9 4096\nbox 0 9 0 9 9 1\npolygon {zigzag}"));
    assert_eq!(drawn(engine.render(0, &View::default())).len(), 81);
    let found = engine.diagnostics();
    assert_eq!(found.len(), 1);
    assert!(found[0].message.contains("4000000000 steps of drawing"), "{}", found[0].message);
    assert!(engine.source()[found[0].span.range()].starts_with("polygon"));
}
