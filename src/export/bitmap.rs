//! TGA, BMP and JPEG, which the `image` crate writes.

use super::{is_opaque, rgb};
use crate::image::Image;
use ::image::codecs::{bmp::BmpEncoder, tga::TgaEncoder};
use ::image::{ExtendedColorType, ImageEncoder};

const FITS: &str = "the limit on picture size is within every format's own";

pub fn tga(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    write(TgaEncoder::new(&mut file), image, !is_opaque(image));
    file
}

pub fn bmp(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    write(BmpEncoder::new(&mut file), image, !is_opaque(image));
    file
}

#[cfg(feature = "cli")]
pub fn jpeg(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    write(::image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 92), image, false);
    file
}

fn write(encoder: impl ImageEncoder, image: &Image, with_alpha: bool) {
    if with_alpha {
        encoder.write_image(image.rgba(), image.width, image.height, ExtendedColorType::Rgba8).expect(FITS);
    } else {
        encoder.write_image(&rgb(image), image.width, image.height, ExtendedColorType::Rgb8).expect(FITS);
    }
}
