//! Colours, the models that scripts can write them in, and laying one over another.

use super::{Pixel, pixel};
use glam::{Vec3, Vec4};

/// Red, green, blue and alpha, each from 0 to 1.
pub type Color = Vec4;

/// The CSS names worth suggesting. [`parse`] knows them all.
pub const COMMON_NAMES: &[&str] = &[
    "black",
    "white",
    "gray",
    "silver",
    "red",
    "crimson",
    "tomato",
    "coral",
    "orange",
    "gold",
    "yellow",
    "lime",
    "green",
    "teal",
    "cyan",
    "skyblue",
    "blue",
    "navy",
    "indigo",
    "purple",
    "violet",
    "magenta",
    "pink",
    "brown",
    "transparent",
];

/// A CSS colour name or `#rrggbb[aa]`.
pub fn parse(text: &str) -> Option<Color> {
    color::parse_color(text).ok().map(|parsed| Color::from_array(parsed.components))
}

pub fn from_hsv(hue: f32, saturation: f32, value: f32) -> Vec3 {
    // Each channel is a trapezium around the hue circle, a third of a turn from the next.
    let channel = |offset: f32| {
        let sector = (offset + hue / 60.0).rem_euclid(6.0);
        value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
    };
    Vec3::new(channel(5.0), channel(3.0), channel(1.0))
}

pub fn from_yiq(luma: f32, i: f32, q: f32) -> Vec3 {
    Vec3::splat(luma) + Vec3::new(0.956, -0.272, -1.106) * i + Vec3::new(0.619, -0.647, 1.703) * q
}

pub fn to_pixel(color: Color) -> Pixel {
    pixel(color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
}

pub fn from_pixel(pixel: Pixel) -> Color {
    Color::from_array(pixel.to_le_bytes().map(f32::from)) / 255.0
}

/// Porter and Duff's "over": `top` covers the share of the pixel that its alpha gives, and `under` shows in the rest.
pub fn over(top: Color, under: Color) -> Color {
    straight(premultiplied(top) + premultiplied(under) * (1.0 - top.w))
}

/// With its channels already scaled by its alpha, in which form colours can be added and averaged.
pub fn premultiplied(color: Color) -> Color {
    (color * color.w).with_w(color.w)
}

/// The reverse of [`premultiplied`]. A highlight on clear glass is brighter than its alpha, and raises it.
pub fn straight(color: Color) -> Color {
    let alpha = color.max_element().min(1.0);
    if alpha > 0.0 { (color / alpha).with_w(alpha) } else { Color::ZERO }
}
