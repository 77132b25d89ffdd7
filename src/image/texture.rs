//! An image prepared for sampling at any point and any size.

use super::color::{self, Color};
use super::{Image, Pixel};
use crate::math::noise;
use glam::{DVec3, Vec2, Vec3};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    Nearest,
    Bilinear,
    /// Bilinear in the two pre-shrunk copies nearest to the size on screen, so distant detail does not shimmer.
    #[default]
    Mipmap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sampler {
    pub filter: Filter,
    /// Repeats the edge pixels, instead of the whole image.
    pub clamp: bool,
}

#[derive(Debug)]
pub struct Texture {
    /// The image, then copies of half the size down to one pixel.
    levels: Vec<Rc<Image>>,
    pub has_alpha: bool,
}

/// The textures that need no file.
pub const PATTERNS: &[&str] = &["checker", "stripes", "noise", "sky"];

impl Texture {
    pub fn new(image: Rc<Image>) -> Self {
        let has_alpha = image.pixels.iter().any(|pixel| pixel >> 24 != 255);
        let levels = std::iter::successors(Some(image), |last| (last.pixels.len() > 1).then(|| Rc::new(halved(last))));
        Self { levels: levels.collect(), has_alpha }
    }

    /// One of [`PATTERNS`], in two colours.
    pub fn pattern(name: &str, first: Color, second: Color) -> Self {
        const SIDE: u32 = 256;
        let color_at = |u: f32, v: f32| match name {
            "checker" => {
                if (u < 0.5) == (v < 0.5) {
                    first
                } else {
                    second
                }
            }
            "stripes" => {
                if u < 0.5 {
                    first
                } else {
                    second
                }
            }
            "noise" => first.lerp(second, clouds(u, v)),
            _ => sky(u, v).extend(1.0),
        };
        let centre = |index: u32| (index as f32 + 0.5) / SIDE as f32;
        let pixels = (0..SIDE * SIDE).map(|at| color::to_pixel(color_at(centre(at % SIDE), 1.0 - centre(at / SIDE))));
        Self::new(Rc::new(Image { width: SIDE, height: SIDE, pixels: pixels.collect() }))
    }

    pub fn image(&self) -> &Image {
        &self.levels[0]
    }

    pub fn mean_alpha(&self) -> f32 {
        color::from_pixel(self.levels[self.levels.len() - 1].pixels[0]).w
    }

    /// The colour at `uv`, for a pixel whose neighbours across and down are `steps` away in texture coordinates.
    #[inline]
    pub fn sample(&self, sampler: Sampler, uv: Vec2, steps: [Vec2; 2]) -> Color {
        let image = self.image();
        let size = Vec2::new(image.width as f32, image.height as f32);
        let texels_squared = (steps[0] * size).length_squared().max((steps[1] * size).length_squared());
        color::from_pixel(match sampler.filter {
            Filter::Nearest => {
                let [x, y] = to_texels(image, uv, sampler.clamp);
                image.pixels[((y >> 8).min(image.height - 1) * image.width + (x >> 8).min(image.width - 1)) as usize]
            }
            Filter::Mipmap if texels_squared > 1.0 => {
                // A float's bits are close to its logarithm, which is all that choosing a level needs.
                let level = (texels_squared.to_bits() - 1_f32.to_bits()) >> 16;
                let at =
                    |level: u32| bilinear(&self.levels[(level as usize).min(self.levels.len() - 1)], uv, sampler.clamp);
                color::blend(at(level >> 8), at((level >> 8) + 1), level & 255)
            }
            _ => bilinear(image, uv, sampler.clamp),
        })
    }

    /// The colour of a panorama in a direction.
    pub fn toward(&self, direction: Vec3) -> Color {
        use std::f32::consts::{PI, TAU};
        let u = 0.5 + libm::atan2f(direction.x, -direction.z) / TAU;
        let v = 0.5 + libm::asinf(direction.y.clamp(-1.0, 1.0)) / PI;
        let pole = 0.5 / self.image().height as f32;
        self.sample(Sampler::default(), Vec2::new(u, v.clamp(pole, 1.0 - pole)), [Vec2::ZERO; 2])
    }
}

/// The place in the image, in 256ths of a pixel from its top left.
#[inline(always)]
fn to_texels(image: &Image, uv: Vec2, clamp: bool) -> [u32; 2] {
    let inside = |t: f32| if clamp { t.clamp(0.0, 1.0) } else { t - t.floor() };
    // A float of 2²³ or more has no bits left for a fraction, so its low bits are the whole number.
    let fixed = |t: f32, size: u32| {
        ((t * (256 * size).cast_signed() as f32 + 8_388_608.0).to_bits() & 0x3f_ffff).min(256 * size)
    };
    [fixed(inside(uv.x), image.width), fixed(1.0 - inside(uv.y), image.height)]
}

#[inline(always)]
fn bilinear(image: &Image, uv: Vec2, clamp: bool) -> Pixel {
    let [x, y] = to_texels(image, uv, clamp);
    // The pixels whose centres are on either side, and how far it is from the first to the second.
    let neighbours = |at: u32, size: u32| {
        let next = (at + 128) >> 8;
        let (before, after) = if clamp { (0, size - 1) } else { (size - 1, 0) };
        (if next == 0 { before } else { next - 1 }, if next == size { after } else { next }, (at + 128) & 255)
    };
    let ((left, right, across), (top, bottom, down)) = (neighbours(x, image.width), neighbours(y, image.height));
    let row = |y: u32| {
        color::blend(
            image.pixels[(y * image.width + left) as usize],
            image.pixels[(y * image.width + right) as usize],
            across,
        )
    };
    color::blend(row(top), row(bottom), down)
}

fn halved(image: &Image) -> Image {
    let (width, height) = (image.width.div_ceil(2), image.height.div_ceil(2));
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for y in 0..height {
        for x in 0..width {
            let uv = Vec2::new((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32);
            pixels.push(bilinear(image, uv, true));
        }
    }
    Image { width, height, pixels }
}

/// Four octaves of noise that meet themselves at the edges.
fn clouds(u: f32, v: f32) -> f32 {
    let octave = |cells: i64| {
        let at = DVec3::new(u.into(), v.into(), 0.0) * cells as f64;
        (noise::tiled(at, cells as u64, cells) - 0.5) * 4.0 / cells as f64
    };
    (0.5 + [4, 8, 16, 32].map(octave).iter().sum::<f64>()).clamp(0.0, 1.0) as f32
}

/// A panorama of a clear day over plain ground.
fn sky(u: f32, v: f32) -> Vec3 {
    let haze = Vec3::new(0.93, 0.92, 0.88);
    let height = (2.0 * v - 1.0).abs().sqrt();
    if v < 0.5 {
        return (haze * 0.55).lerp(Vec3::new(0.13, 0.11, 0.10), height);
    }
    let cloud = ((clouds(u, 2.0 * v) - 0.5) * 2.5).clamp(0.0, 1.0) * (1.0 - height);
    haze.lerp(Vec3::new(0.16, 0.38, 0.82), height).lerp(Vec3::ONE, cloud)
}
