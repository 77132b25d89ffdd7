//! Frames as pixels and as files.

use super::Session;
use crate::diagnostic::Diagnostic;
use crate::export::{self, Animation, AnimationEncoder, AnimationFormat, Format, Palette, Survey};
use crate::image::Image;
use crate::{Engine, View, limits};
use js_sys::{Function, Uint8Array, Uint8ClampedArray};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Four bytes a pixel, red, green, blue and alpha, in rows from the top down.
#[derive(Serialize, Tsify)]
pub struct Picture {
    width: u32,
    height: u32,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8ClampedArray<ArrayBuffer>")]
    data: JsValue,
}

/// A frame for a file. One that was cut short at the limit on drawing is refused, since a file has no diagnostics.
pub(super) fn whole<'a>(engine: &'a mut Engine, frame: u32, view: &View) -> Result<&'a Image, JsError> {
    engine.render(frame, view);
    match engine.canvas().budget.refusal() {
        Some(Diagnostic { message, hint, .. }) => {
            Err(JsError::new(&format!("frame {frame} was not finished: {message}, so {hint}")))
        }
        None => Ok(engine.image()),
    }
}

#[wasm_bindgen]
impl Session {
    pub fn pixels(&mut self, frame: u32, view: Ts<View>) -> Result<Ts<Picture>, JsError> {
        let image = self.engine.render(frame, &view.to_rust()?);
        let data = Uint8ClampedArray::from(image.rgba()).into();
        Ok(Picture { width: image.width, height: image.height, data }.into_ts()?)
    }

    /// Saves making a new array for each frame, which for a large picture takes as long as drawing it.
    #[wasm_bindgen(js_name = pixelsInto)]
    pub fn pixels_into(&mut self, frame: u32, view: Ts<View>, into: Uint8ClampedArray) -> Result<Ts<Picture>, JsError> {
        let image = self.engine.render(frame, &view.to_rust()?);
        if into.length() as usize != image.rgba().len() {
            return Err(JsError::new(&format!("this picture needs an array of {} bytes", image.rgba().len())));
        }
        into.copy_from(image.rgba());
        Ok(Picture { width: image.width, height: image.height, data: into.into() }.into_ts()?)
    }

    #[wasm_bindgen(js_name = exportPicture)]
    pub fn export_picture(&mut self, format: Ts<Format>, frame: u32, view: Ts<View>) -> Result<Vec<u8>, JsError> {
        Ok(export::picture(whole(&mut self.engine, frame, &view.to_rust()?)?, format.to_rust()?))
    }

    #[wasm_bindgen(js_name = exportAnimation)]
    pub fn export_animation(
        &mut self,
        format: Ts<AnimationFormat>,
        view: Ts<View>,
        report: &Report,
    ) -> Result<(), JsError> {
        let view = view.to_rust()?;
        let timeline = self.engine.timeline();
        let animation = Animation { format: format.to_rust()?, frames: timeline.frames, fps: timeline.fps };
        animate(animation, &mut self.engine, |engine, frame| whole(engine, frame, &view), report)
    }
}

/// Encodes pictures from anywhere. Each of `frames` holds `width` × `height` RGBA pixels.
#[wasm_bindgen(js_name = encodeGif)]
pub fn encode_gif(
    width: u32,
    height: u32,
    frames: Vec<Uint8ClampedArray>,
    fps: f64,
    report: &Report,
) -> Result<(), JsError> {
    let sides = 1..=limits::PICTURE_SIDE as u32;
    if !sides.contains(&width) || !sides.contains(&height) {
        return Err(JsError::new(&format!("a picture's sides must be from 1 to {} pixels", limits::PICTURE_SIDE)));
    }
    if frames.is_empty() || frames.iter().any(|data| data.length() != width * height * 4) {
        return Err(JsError::new("a GIF needs at least one picture, and RGBA data of one size in all of them"));
    }
    let animation = Animation { format: AnimationFormat::Gif, frames: frames.len() as u32, fps };
    animate(
        animation,
        &mut Image::filled(width, height, 0),
        |image, frame| {
            frames[frame as usize].copy_to(bytemuck::cast_slice_mut(&mut image.pixels));
            Ok(image)
        },
        report,
    )
}

#[wasm_bindgen]
extern "C" {
    /// Called after each frame with the share of the work that is done, and with the file's next piece if there is one.
    #[wasm_bindgen(extends = Function, typescript_type = "(done: number, piece?: Uint8Array<ArrayBuffer>) => void")]
    pub type Report;
}

impl Report {
    pub(super) fn tell(&self, done: usize, steps: usize, piece: Option<&[u8]>) -> Result<(), JsError> {
        let (share, piece) = (done as f64 / steps as f64, piece.map(Uint8Array::from));
        let told = self.call2(&JsValue::NULL, &share.into(), &piece.into());
        told.map(drop).map_err(|_| JsError::new("the export's callback failed"))
    }
}

fn animate<Source>(
    animation: Animation,
    source: &mut Source,
    image: impl Fn(&mut Source, u32) -> Result<&Image, JsError>,
    report: &Report,
) -> Result<(), JsError> {
    let frames = animation.stored_frames();
    let steps = frames.len() * if animation.needs_palette() { 2 } else { 1 };
    let mut done = 0;
    let mut step = |piece: Option<&[u8]>| {
        done += 1;
        report.tell(done, steps, piece)
    };

    // Drawing each frame twice keeps memory flat, however long the animation is.
    let mut palette = Palette::default();
    if animation.needs_palette() {
        let mut survey = Survey::default();
        for &frame in &frames {
            survey.add(image(source, frame)?);
            step(None)?;
        }
        palette = survey.palette();
    }
    let mut encoder = AnimationEncoder::new(animation, &palette);
    for (position, &frame) in (0..).zip(&frames) {
        let piece = encoder.encode(position, image(source, frame)?);
        step(Some(&piece))?;
    }
    Ok(())
}
