//! Links. Every build reads them, and only the full one writes them.

use super::Session;
use crate::View;
use crate::link::{Link, LinkError};
use js_sys::{Array, JSON, Uint8Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct LinkedScene {
    name: String,
    source: String,
    frame: u32,
    /// The browser parses this, which spares the viewer a JSON parser.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "View")]
    view: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "[name: string, bytes: Uint8Array][]")]
    files: JsValue,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = readLink)]
    pub fn read_link(&self, fragment: &str) -> Result<Ts<LinkedScene>, JsError> {
        let Link { name, source, frame, view, files } = Link::parse(fragment)?;
        let view = JSON::parse(if view.is_empty() { "{}" } else { &view }).map_err(|_| LinkError::Damaged)?;
        serde_wasm_bindgen::from_value::<View>(view.clone()).map_err(|_| LinkError::Damaged)?;
        let pairs = Array::new();
        for (name, bytes) in &files {
            pairs.push(&Array::of2(&name.into(), &Uint8Array::from(&**bytes)));
        }
        Ok(LinkedScene { name, source, frame, view, files: pairs.into() }.into_ts()?)
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl Session {
    /// The fragment of a link to the loaded script, with all of the session's files.
    #[wasm_bindgen(js_name = writeLink)]
    pub fn write_link(&self, name: String, frame: u32, view: Ts<View>) -> Result<String, JsError> {
        let (source, files) = (self.engine.source().to_owned(), self.engine.files().clone());
        Ok(Link { name, source, frame, view: crate::link::view_json(&view.to_rust()?), files }.fragment()?)
    }

    /// The names of the session's files that the script reads.
    #[wasm_bindgen(js_name = filesUsed)]
    pub fn files_used(&self, view: Ts<View>) -> Result<Vec<String>, JsError> {
        let used = crate::link::files_used(self.engine.source(), self.engine.files(), &view.to_rust()?);
        Ok(used.into_keys().collect())
    }
}
