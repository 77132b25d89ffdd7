//! Lists and options of typed values on their way to JavaScript.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

pub fn each_to_js<T: Tsify + Serialize>(values: impl IntoIterator<Item = T>) -> Result<Vec<Ts<T>>, JsError> {
    values.into_iter().map(|value| Ok(value.into_ts()?)).collect()
}

pub fn any_to_js<T: Tsify + Serialize>(found: Option<T>) -> Result<Option<Ts<T>>, JsError> {
    Ok(each_to_js(found)?.pop())
}
