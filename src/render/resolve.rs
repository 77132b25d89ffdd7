//! Samples to pixels: averaging for antialiasing, and then gamma.

use crate::image::canvas::Canvas;
use crate::image::{Image, Pixel, color, pixel};
use crate::scene::Scene;

pub fn finish(canvas: &mut Canvas, scene: &Scene, image: &mut Image) {
    (image.width, image.height) = (scene.width, scene.height);
    let length = scene.width as usize * scene.height as usize;
    if scene.antialias == 1 {
        std::mem::swap(&mut canvas.color, &mut image.pixels);
        image.pixels.truncate(length);
    } else {
        image.pixels.resize(length, 0);
        average(canvas, scene.antialias as usize, image);
    }
    if scene.gamma != 1.0 {
        let table: [u8; 256] = std::array::from_fn(|level| gamma_corrected(level as u8, scene.gamma));
        for sample in &mut image.pixels {
            let [red, green, blue, alpha] = sample.to_le_bytes();
            *sample = pixel([table[usize::from(red)], table[usize::from(green)], table[usize::from(blue)], alpha]);
        }
    }
}

pub fn gamma_corrected(level: u8, gamma: f64) -> u8 {
    (255.0 * libm::pow(f64::from(level) / 255.0, 1.0 / gamma) + 0.5) as u8
}

fn average(canvas: &Canvas, side: usize, image: &mut Image) {
    let (width, count) = (canvas.width as usize, (side * side) as u32);
    // Multiplying by this and shifting is dividing by the count, and much quicker.
    let reciprocal = (1_u32 << 22).div_ceil(count);
    // Each column's sum over a row of pixels, with 16 bits a channel: red and blue in one word, green and alpha in the other.
    let mut columns = vec![[0_u32; 2]; width];
    for (pixels, rows) in
        image.pixels.chunks_exact_mut(image.width as usize).zip(canvas.color.chunks_exact(width * side))
    {
        columns.fill([0; 2]);
        for row in rows.chunks_exact(width) {
            for (sums, sample) in columns.iter_mut().zip(row) {
                *sums = [sums[0] + (sample & 0x00ff_00ff), sums[1] + (sample >> 8 & 0x00ff_00ff)];
            }
        }
        for (x, (out, columns)) in pixels.iter_mut().zip(columns.chunks_exact(side)).enumerate() {
            let [even, odd] = columns.iter().fold([0; 2], |total, sums| [total[0] + sums[0], total[1] + sums[1]]);
            let mean = |sum: u32| ((((sum & 0xffff) + count / 2) * reciprocal) >> 22) as u8;
            *out = if odd >> 16 == 255 * count {
                pixel([mean(even), mean(odd), mean(even >> 16), 255])
            } else {
                translucent_mean(rows.chunks_exact(width).flat_map(|row| &row[x * side..][..side]), count)
            };
        }
    }
}

/// A sample's colour counts only as much as its alpha, or a clear background would darken every edge.
fn translucent_mean<'a>(samples: impl Iterator<Item = &'a Pixel>, count: u32) -> Pixel {
    let sum: color::Color = samples.map(|sample| color::premultiplied(color::from_pixel(*sample))).sum();
    color::to_pixel(color::straight(sum / count as f32))
}
