//! The wasm build, in Chromium: `npm test -- wasm`.
#![cfg(all(target_arch = "wasm32", feature = "full"))]

use include_dir::{Dir, File, include_dir};
use js_sys::{JSON, Reflect, Uint8ClampedArray};
use mdl_playground::wasm::Session;
use mdl_playground::{View, import};
use tsify::Ts;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

wasm_bindgen_test_configure!(run_in_browser);

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/scenes");
/// Cargo does not see scenes come and go, but it does rebuild when this variable changes.
const _: Option<&str> = option_env!("MDL_SCENES");

fn view(json: &str) -> Ts<View> {
    Ts::new_unchecked(JSON::parse(json).unwrap())
}

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap()
}

fn text(file: &File) -> String {
    import::text(file.contents()).into_owned()
}

#[wasm_bindgen_test]
fn every_scene_has_the_bytes_that_native_code_drew() {
    let mut checked = 0;
    let mut different = Vec::new();
    for area in SCENES.dirs() {
        for script in area.files().filter(|file| file.path().extension().is_some_and(|kind| kind == "mdl")) {
            let mut session = Session::new();
            for file in area.files() {
                session.set_file(file.path().file_name().unwrap().to_str().unwrap().into(), file.contents().into());
            }
            session.load(&text(script));
            let picture = JsValue::from(session.pixels(0, view("{}")).unwrap());
            let blessed = area.get_file(script.path().with_extension("png")).unwrap();
            let expected = import::image("expected.png", blessed.contents()).unwrap();
            if field(&picture, "data").unchecked_into::<Uint8ClampedArray>().to_vec() != expected.rgba() {
                different.push(script.path());
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "there are no scenes");
    assert!(different.is_empty(), "wasm draws these differently: {different:?}");
}

#[wasm_bindgen_test]
fn the_blit_is_exact_after_the_size_changes_and_memory_grows() {
    let mut session = Session::new();
    session.load("background #102030 shading phong sphere 250 200 0 150");
    for side in [50, 2000, 120] {
        let json = format!(r#"{{"size":[{side},{side}]}}"#);
        let drawing = JsValue::from(session.draw(0, view(&json), None).unwrap());
        let bitmap: ImageBitmap = field(&drawing, "bitmap").unchecked_into();
        assert_eq!((bitmap.width(), bitmap.height()), (side, side));

        let canvas = OffscreenCanvas::new(side, side).unwrap();
        let context: OffscreenCanvasRenderingContext2d = canvas.get_context("2d").unwrap().unwrap().unchecked_into();
        context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0).unwrap();
        let shown = context.get_image_data(0.0, 0.0, side.into(), side.into()).unwrap().data().0;
        let picture = JsValue::from(session.pixels(0, view(&json)).unwrap());
        assert!(shown == field(&picture, "data").unchecked_into::<Uint8ClampedArray>().to_vec(), "at {side} pixels");
    }
}

#[wasm_bindgen_test]
fn tokens_count_utf16_units() {
    let mut session = Session::new();
    session.load("/* 😀é */ pop");
    let outline = JsValue::from(session.outline().unwrap());
    assert_eq!(field(&outline, "tokens").unchecked_into::<js_sys::Uint32Array>().to_vec(), [0, 9, 0, 10, 13, 1]);
    assert_eq!(JSON::stringify(&field(&outline, "roles")).unwrap(), r#"["comment","command"]"#);
}

#[wasm_bindgen_test]
fn a_link_carries_the_view_and_refuses_a_wrong_one() {
    let mut session = Session::new();
    session.load("pop");
    let fragment = session.write_link("a".into(), 3, view(r#"{"knobs":{"k":0.5},"shading":"phong"}"#)).unwrap();
    let open = |fragment: &str| {
        session.read_link(miniz_oxide::inflate::decompress_to_vec(&session.unwrap_link(fragment).unwrap()).ok())
    };
    let scene = JsValue::from(open(&fragment).unwrap());
    assert_eq!(JSON::stringify(&field(&scene, "view")).unwrap(), r#"{"knobs":{"k":0.5},"shading":"phong"}"#);

    let wrong = mdl_playground::link::Link { view: r#"{"size":"big"}"#.into(), ..Default::default() };
    assert!(open(&wrong.fragment().unwrap()).is_err());
}
