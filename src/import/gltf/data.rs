//! The numbers behind a glTF scene. An accessor gives a type to a view, which is a stretch of a buffer.

use crate::import::{ImportError, Result, Workshop};
use base64::Engine;
use serde_json::Value;
use std::rc::Rc;

/// Reads one number from the start of some bytes.
type Component = fn(&[u8]) -> f64;

pub struct Document {
    pub json: Value,
    buffers: Vec<Option<Rc<[u8]>>>,
}

pub fn whole(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An array of numbers, with `default` for any that are absent.
pub fn numbers<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|n| value[n].as_f64().map_or(default[n], |number| number as f32))
}

/// The bytes that a `uri` holds or names.
pub fn fetch(uri: &str, workshop: &mut Workshop) -> Option<Rc<[u8]>> {
    match uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
        Some((_, encoded)) => base64::prelude::BASE64_STANDARD.decode(encoded).ok().map(Rc::from),
        None => workshop.open(&uri.replace("%20", " "), &[]),
    }
}

impl Document {
    pub fn new(json: &[u8], embedded: Option<&[u8]>, workshop: &mut Workshop) -> Result<Self> {
        let json: Value = serde_json::from_slice(json)
            .map_err(|error| ImportError::new(format!("the glTF description is not valid JSON: {error}")))?;
        let embedded = embedded.map(Rc::from);
        let buffer =
            |buffer: &Value| buffer["uri"].as_str().map_or_else(|| embedded.clone(), |uri| fetch(uri, workshop));
        Ok(Self { buffers: items(&json["buffers"]).iter().map(buffer).collect(), json })
    }

    /// Entry `index` of the top-level list called `list`.
    pub fn entry(&self, list: &str, index: &Value) -> Result<&Value> {
        let entry = whole(index).and_then(|index| self.json[list].get(index));
        entry.ok_or_else(|| ImportError::new(format!("the file refers to one of its `{list}` that does not exist")))
    }

    pub fn view(&self, index: &Value) -> Result<&[u8]> {
        let view = self.entry("bufferViews", index)?;
        let buffer = whole(&view["buffer"]).and_then(|index| self.buffers.get(index)?.as_deref());
        let buffer = buffer.ok_or_else(|| {
            let uri = self.entry("buffers", &view["buffer"]).ok().and_then(|buffer| buffer["uri"].as_str());
            ImportError::new(format!(
                "its data, {}, is missing",
                crate::import::scan::quote(uri.unwrap_or("the binary chunk"))
            ))
        })?;
        let bytes = buffer.get(whole(&view["byteOffset"]).unwrap_or(0)..).zip(whole(&view["byteLength"]));
        bytes.and_then(|(bytes, length)| bytes.get(..length)).ok_or_else(cut_short)
    }

    /// The first `N` components of each element, passed through `convert`. An absent accessor has no elements.
    pub fn read<const N: usize, T>(&self, index: &Value, convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>> {
        if index.is_null() {
            return Ok(Vec::new());
        }
        let accessor = self.entry("accessors", index)?;
        if !accessor["sparse"].is_null() {
            return Err(ImportError::new("sparse accessors cannot be read; export without them"));
        }
        let (size, full_scale, component): (usize, f64, Component) = match whole(&accessor["componentType"]) {
            Some(5120) => (1, 127.0, |b| (b[0] as i8).into()),
            Some(5121) => (1, 255.0, |b| b[0].into()),
            Some(5122) => (2, 32_767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            Some(5123) => (2, 65_535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            Some(5125) => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            Some(5126) => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(ImportError::new("an accessor has an unknown component type")),
        };
        let scale = if accessor["normalized"] == true { 1.0 / full_scale } else { 1.0 };
        let components =
            1 + ["VEC2", "VEC3", "VEC4"].iter().position(|kind| accessor["type"] == *kind).map_or(0, |n| n + 1);
        let stride = whole(&self.entry("bufferViews", &accessor["bufferView"])?["byteStride"]).unwrap_or(0);
        let bytes = self.view(&accessor["bufferView"])?.get(whole(&accessor["byteOffset"]).unwrap_or(0)..);
        let mut elements = bytes.unwrap_or_default().chunks(stride.max(size * components));
        let element = |_| {
            let bytes = elements.next().filter(|bytes| bytes.len() >= N * size).ok_or_else(cut_short)?;
            Ok(convert(std::array::from_fn(|n| component(&bytes[n * size..]) * scale)))
        };
        (0..whole(&accessor["count"]).unwrap_or(0)).map(element).collect()
    }
}

pub fn cut_short() -> ImportError {
    ImportError::new("the file is cut short: it refers to data past its end")
}
