//! Colours, the models that scripts can write them in, and laying one over another.

use super::Pixel;
use crate::math::lanes::whole;
use glam::{Vec3, Vec4};
use wide::{f32x4, i32x4};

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

#[inline]
pub fn to_pixel(color: Color) -> Pixel {
    let channels = f32x4::from_array(color.to_array());
    // The nudge sends a half up, where rounding alone would send it to the even side.
    let [red, green, blue, alpha] =
        whole((channels & channels.simd_gt(f32x4::ZERO)).fast_min(f32x4::ONE) * 255.0 + 1e-3).to_array();
    red | green << 8 | blue << 16 | alpha << 24
}

#[inline]
pub fn from_pixel(pixel: Pixel) -> Color {
    let channels =
        i32x4::from_array([pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24].map(u32::cast_signed));
    Color::from_array((f32x4::from_i32x4(channels) / 255.0).to_array())
}

/// A share of 256 of the way from one pixel to another. Two channels fit in each multiplication.
#[inline]
pub fn blend(from: Pixel, to: Pixel, share: u32) -> Pixel {
    let pair = |from: u32, to: u32| {
        ((from & 0x00ff_00ff) * (256 - share) + (to & 0x00ff_00ff) * share + 0x0080_0080) & 0xff00_ff00
    };
    pair(from, to) >> 8 | pair(from >> 8, to >> 8)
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
