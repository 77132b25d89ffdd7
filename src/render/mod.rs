//! Scene to picture. Each layer gets its opaque solids, then its lines and flat shapes, then its translucent solids.

mod resolve;

pub use resolve::gamma_corrected;

use crate::image::canvas::Canvas;
use crate::image::{Image, color};
use crate::paint::Painter;
use crate::raster::Rasterizer;
use crate::scene::{Layer, Scene};

/// Keeps its buffers from frame to frame.
#[derive(Default)]
pub struct Renderer {
    pub canvas: Canvas,
    pub rasterizer: Rasterizer,
    pub painter: Painter,
    image: Image,
}

impl Renderer {
    pub fn draw(&mut self, scene: &Scene) -> &Image {
        let samples = scene.antialias;
        if samples == 1 {
            // The last picture was the canvas's own buffer, and now goes back to it.
            std::mem::swap(&mut self.canvas.color, &mut self.image.pixels);
        }
        self.canvas.reset_lazily(scene.width * samples, scene.height * samples, color::to_pixel(scene.background));
        for (index, layer) in scene.layers().enumerate() {
            let camera = layer.camera.supersampled(samples);
            if index > 0 {
                self.canvas.freshen(self.canvas.rect());
                self.canvas.clear_depth(camera.viewport);
            }
            self.draw_layer(&Layer { camera: &camera, ..layer });
        }
        self.canvas.freshen_colors();
        resolve::finish(&mut self.canvas, scene, &mut self.image);
        &self.image
    }

    /// The picture that was last drawn.
    pub fn image(&self) -> &Image {
        &self.image
    }

    fn draw_layer(&mut self, layer: &Layer) {
        if layer.scene.raytrace {
            #[cfg(feature = "full")]
            crate::trace::draw(layer, &mut self.canvas, wanted_samples(layer.scene));
        } else {
            self.rasterizer.start_layer(layer);
            self.rasterizer.draw_opaque(layer, &mut self.canvas);
        }
        for order in 0..layer.items.len() {
            self.painter.paint(layer, order, &mut self.canvas);
        }
        if !layer.scene.raytrace {
            self.rasterizer.draw_translucent(layer, &mut self.canvas);
        }
    }
}

/// A fill can spread into the wanted rows from anywhere, so a picture with one is always traced whole.
#[cfg(feature = "full")]
fn wanted_samples(scene: &Scene) -> crate::math::Rect {
    use crate::scene::{Figure, Shape};
    let is_fill =
        |shape: &Shape| matches!(shape, Shape::Drawing(drawing) if matches!(drawing.figure, Figure::Flood { .. }));
    let mut wanted = crate::math::Rect::of_size(scene.width, scene.height);
    if !scene.items.iter().any(|item| is_fill(&item.shape)) {
        [wanted.top, wanted.bottom] = [scene.rows.start, scene.rows.end].map(|row| row.min(scene.height) as i32);
    }
    wanted.scaled(scene.antialias)
}
