//! Image files. PPM has a reader of its own, and the `image` crate reads the rest.

use super::{ImportError, Result, check_size, has_extension, ppm, within};
use crate::image::{Image, pixel};
use crate::limits;
use ::image::codecs::{bmp::BmpDecoder, gif::GifDecoder, jpeg::JpegDecoder, png::PngDecoder, tga::TgaDecoder};
use ::image::{AnimationDecoder, ImageDecoder, ImageError, ImageResult};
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

/// Reads a picture of one `frame` out of a script's `frames`: that frame of a GIF, or else the file's only image.
pub fn frame(name: &str, bytes: &[u8], frame: u32, frames: u32) -> Result<Image> {
    let first = image(name, bytes)?;
    if frame == 0 || !bytes.starts_with(b"GIF") {
        return Ok(first);
    }
    let stored = || Ok(GifDecoder::new(Cursor::new(bytes)).map_err(damaged)?.into_frames().take(limits::FRAMES));
    let (mut ends, mut elapsed) = (Vec::new(), 0);
    for picture in stored()? {
        elapsed += u64::from(picture.map_err(damaged)?.delay().numer_denom_ms().0.max(1));
        ends.push(elapsed);
    }
    // Some encoders store a run of equal frames as one long one, and then only the time tells which is wanted.
    let time = elapsed * (2 * u64::from(frame) + 1) / (2 * u64::from(frames));
    let index = if ends.len() >= frames as usize { frame as usize } else { ends.partition_point(|end| *end <= time) };
    let wanted = stored()?.nth(index).transpose().map_err(damaged)?;
    Ok(wanted.map_or(first.clone(), |wanted| Image::from_rgba(first.width, first.height, wanted.buffer())))
}

fn damaged(error: ImageError) -> ImportError {
    ImportError::new(format!("the image is damaged or cut short ({error})"))
}

pub fn check_sides(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(ImportError::new(format!("the image is {width} by {height}, so it has no pixels")));
    }
    within(width.max(height) as usize, limits::TEXTURE_SIDE, "pixels along a side of an image")
}

fn decode(decoder: ImageResult<impl ImageDecoder>) -> Result<Image> {
    let mut decoder = decoder.map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_sides(width, height)?;
    decoder.set_limits(::image::Limits::default()).map_err(damaged)?;
    let orientation = decoder.orientation().map_err(damaged)?.to_exif();
    let color = decoder.color_type();
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(damaged)?;

    // Converting here, not through `DynamicImage`, keeps its code for every pair of pixel types out of the download.
    let (size, channels) = (usize::from(color.bytes_per_pixel()), usize::from(color.channel_count()));
    let to_pixel = |bytes: &[u8]| {
        let level = |n: usize| match size / channels {
            1 => bytes[n],
            _ => (u16::from_ne_bytes([bytes[2 * n], bytes[2 * n + 1]]) >> 8) as u8,
        };
        let [r, g, b] = if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(level);
        pixel([r, g, b, if channels % 2 == 0 { level(channels - 1) } else { 255 }])
    };
    Ok(upright(Image { width, height, pixels: samples.chunks_exact(size).map(to_pixel).collect() }, orientation))
}

/// Phones store a photo as the sensor saw it, with an Exif number from 1 to 8 that says which way is up.
fn upright(stored: Image, orientation: u8) -> Image {
    if orientation == 1 {
        return stored;
    }
    let sideways = orientation > 4;
    let (width, height) = if sideways { (stored.height, stored.width) } else { (stored.width, stored.height) };
    let source = |at: u32| {
        let (x, y) = if sideways { (at / width, at % width) } else { (at % width, at / width) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { stored.width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { stored.height - 1 - y } else { y };
        stored.pixels[(y * stored.width + x) as usize]
    };
    Image { width, height, pixels: (0..width * height).map(source).collect() }
}

#[test]
fn photos_turn_as_the_image_crate_turns_them() {
    let stored = Image { width: 3, height: 2, pixels: (1..=6).collect() };
    for orientation in 1..=8 {
        let mut turned = ::image::DynamicImage::from(::image::RgbaImage::from_raw(3, 2, stored.rgba().into()).unwrap());
        turned.apply_orientation(::image::metadata::Orientation::from_exif(orientation).unwrap());
        let expected = Image::from_rgba(turned.width(), turned.height(), turned.as_bytes());
        assert_eq!(upright(stored.clone(), orientation), expected);
    }
}
