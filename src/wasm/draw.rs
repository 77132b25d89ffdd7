//! The blit: a frame as a bitmap that a worker can hand to the page.

use super::Session;
use super::diagnostics::Diagnostic;
use super::files::MissingFile;
use crate::View;
use crate::image::Image;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// The canvas through which pixels leave a worker. It is made again only when the picture's size changes.
#[derive(Default)]
pub struct Screen(Option<(OffscreenCanvas, OffscreenCanvasRenderingContext2d)>);

impl Screen {
    fn blit(&mut self, image: &Image) -> Result<JsValue, JsValue> {
        self.0.take_if(|(canvas, _)| (canvas.width(), canvas.height()) != (image.width, image.height));
        let (canvas, context) = match &mut self.0 {
            Some(ready) => ready,
            empty => {
                let canvas = OffscreenCanvas::new(image.width, image.height)?;
                let context = canvas.get_context("2d")?.ok_or_else(|| JsError::new("there is no room for a canvas"))?;
                empty.insert((canvas, context.unchecked_into()))
            }
        };
        // This is a view of wasm memory, which growing would empty, so nothing may allocate before it is used.
        let pixels = ImageData::new_with_u8_clamped_array(Clamped(image.rgba()), image.width)?;
        context.put_image_data(&pixels, 0.0, 0.0)?;
        Ok(canvas.transfer_to_image_bitmap()?.into())
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "ImageBitmap")]
    bitmap: JsValue,
    width: u32,
    height: u32,
    /// The value at this frame of each of the outline's knobs.
    knobs: Vec<f64>,
    diagnostics: Vec<Diagnostic>,
    missing: Vec<MissingFile>,
    /// The picture lacks something that only the full module can draw.
    needs_full: bool,
}

#[wasm_bindgen]
impl Session {
    pub fn draw(&mut self, frame: u32, view: Ts<View>) -> Result<Ts<Drawing>, JsValue> {
        self.engine.render(frame, &view.to_rust().map_err(JsError::from)?);
        let image = self.engine.image();
        let drawing = Drawing {
            bitmap: self.screen.blit(image)?,
            width: image.width,
            height: image.height,
            knobs: self.engine.timeline().knobs.iter().map(|knob| knob.value(frame)).collect(),
            diagnostics: self.placed_diagnostics(),
            missing: self.missing_files(),
            needs_full: self.engine.needs_full(),
        };
        Ok(drawing.into_ts().map_err(JsError::from)?)
    }
}
