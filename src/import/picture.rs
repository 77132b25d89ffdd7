//! Image files. PPM has a reader of its own, and the `image` crate reads the rest.

use super::{ImportError, Result, check_size, has_extension, ppm, within};
use crate::image::Image;
use crate::limits;
use ::image::codecs::{bmp::BmpDecoder, gif::GifDecoder, jpeg::JpegDecoder, png::PngDecoder, tga::TgaDecoder};
use ::image::{DynamicImage, ImageDecoder, ImageResult};
use std::io::Cursor;

/// Reads the image file called `name`. Of an animation, it reads the first frame.
pub fn image(name: &str, bytes: &[u8]) -> Result<Image> {
    check_size(bytes)?;
    let reader = Cursor::new(bytes);
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => decode(PngDecoder::with_limits(reader, ::image::Limits::default())),
        [0xFF, 0xD8, ..] => decode(JpegDecoder::new(reader)),
        [b'G', b'I', b'F', ..] => decode(GifDecoder::new(reader)),
        [b'B', b'M', ..] => decode(BmpDecoder::new(reader)),
        [b'P', b'5' | b'6', ..] => ppm::read_binary(bytes),
        // TGA has no signature, only a colour map flag and an image type.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => decode(TgaDecoder::new(reader)),
        _ => {
            let text = super::text(bytes);
            if has_extension(name, "ppm") || ["P2", "P3"].iter().any(|magic| text.trim_start().starts_with(magic)) {
                return ppm::read_text(&text);
            }
            Err(ImportError::new("this is not a PNG, JPEG, GIF, TGA, BMP or PPM image"))
        }
    }
}

pub fn check_sides(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(ImportError::new(format!("the image is {width} by {height}, so it has no pixels")));
    }
    within(width.max(height) as usize, limits::TEXTURE_SIDE, "pixels along a side of an image")
}

fn decode(decoder: ImageResult<impl ImageDecoder>) -> Result<Image> {
    let damaged = |error| ImportError::new(format!("the image is damaged or cut short ({error})"));
    let mut decoder = decoder.map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_sides(width, height)?;
    decoder.set_limits(::image::Limits::default()).map_err(damaged)?;
    // Phones store a photo as the sensor saw it, with a tag that says which way is up.
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    decoded.apply_orientation(orientation);
    let rgba = decoded.into_rgba8();
    Ok(Image::from_rgba(rgba.width(), rgba.height(), &rgba))
}
