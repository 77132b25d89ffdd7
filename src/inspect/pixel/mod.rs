//! Why one pixel has its colour: everything that was drawn there, and the working behind each.

mod rays;
mod solids;

use super::{Working, reports};
use crate::diagnostic::Span;
use crate::image::canvas::{Canvas, FARTHEST};
use crate::image::color;
use crate::math::Rect;
use crate::paint::Painter;
use crate::render::Renderer;
use crate::scene::{Figure, Layer, Scene, Shading};
use crate::trace;
use rays::rays;
use solids::solid_fragments;

/// A stack of thousands of shapes lists only the last of those that lost.
const MOST_HIDDEN: usize = 64;

reports! {
    pub struct PixelStory {
        /// The pixel in the finished picture.
        pub color: [u8; 4],
        /// With antialiasing the pixel is the mean of these, and the story is that of the middle one.
        pub samples: Vec<[u8; 4]>,
        pub sample: [u8; 4],
        pub gamma: f64,
        pub background: [u8; 4],
        /// The statement that the pixel shows most directly.
        pub span: Option<Span>,
        /// In the script's order.
        pub fragments: Vec<PixelFragment>,
        /// In a ray-traced picture, the tree of rays: each is followed by its offspring, one level deeper.
        pub rays: Vec<RayStep>,
    }

    pub enum Fate {
        Shown,
        /// Mixed with what is behind it.
        Blended,
        /// Lost the depth test, or was drawn over.
        Hidden,
    }

    pub struct PixelFragment {
        pub span: Span,
        pub fate: Fate,
        /// Larger is nearer: z in pixels, or with perspective 1 over the distance. `None` for paint that records none.
        pub depth: Option<f32>,
        pub color: [u8; 4],
        /// `None` for a line or flat shape.
        pub triangle: Option<TriangleHit>,
        pub shading: Option<Shading>,
        /// One sum, or in Gouraud shading one for each corner.
        pub working: Vec<Working>,
        /// The result, before it is capped and cut to whole numbers.
        pub total: [f32; 3],
    }

    pub struct TriangleHit {
        pub index: u32,
        pub corners: [[f32; 3]; 3],
        pub on_screen: [Option<[f64; 2]>; 3],
        /// Barycentric, in the corners' order.
        pub weights: [f32; 3],
        pub position: [f32; 3],
    }

    pub struct RayStep {
        pub level: u32,
        pub is_reflection: bool,
        pub origin: [f32; 3],
        pub direction: [f32; 3],
        /// Its start and end in the picture.
        pub on_screen: [Option<[f64; 2]>; 2],
        /// The rest is `None` for a ray that met nothing.
        pub span: Option<Span>,
        pub position: Option<[f32; 3]>,
        pub triangle: Option<TriangleHit>,
        pub working: Option<Working>,
        /// The sample is the sum over all rays of `weight × color`.
        pub weight: [f32; 3],
        pub color: [f32; 3],
    }
}

/// `None` for a place outside the picture.
pub fn explain(scene: &Scene, x: u32, y: u32) -> Option<PixelStory> {
    let row = scene.height.checked_sub(y.checked_add(1)?).filter(|_| x < scene.width)?;
    let (mut renderer, side) = (Renderer::default(), scene.antialias);
    let color = renderer.draw(&Scene { rows: row..row + 1, ..scene.clone() }).at(x, y);
    let pixel = Rect { left: x as i32, top: row as i32, right: x as i32 + 1, bottom: row as i32 + 1 }.scaled(side);
    let (left, top) = (pixel.left + side as i32 / 2, pixel.top + side as i32 / 2);
    let mut probe = Probe {
        at: Rect { left, top, right: left + 1, bottom: top + 1 },
        has_z_buffer: scene.notes.as_ref().is_none_or(|notes| notes.settings.z_buffer != Some(false)),
        real: renderer,
        blank: Canvas::default(),
        fragments: Vec::new(),
        rays: Vec::new(),
    };
    let background = color::to_pixel(scene.background);
    probe.real.canvas.reset(scene.width * side, scene.height * side, background);
    probe.blank.reset(scene.width * side, scene.height * side, 0);
    for layer in scene.layers() {
        probe.layer(&Layer { camera: &layer.camera.supersampled(side), ..layer }, pixel);
    }
    let canvas = &probe.real.canvas;
    let sample = |x: i32, y: i32| canvas.color[canvas.offset(x, y)].to_le_bytes();
    let samples =
        (pixel.top..pixel.bottom).flat_map(|y| (pixel.left..pixel.right).map(move |x| sample(x, y))).collect();
    let mut fragments = probe.fragments;
    let hidden = fragments.iter().filter(|fragment| fragment.fate == Fate::Hidden).count();
    let mut still_to_come = (0..hidden).rev();
    fragments.retain(|fragment| fragment.fate != Fate::Hidden || still_to_come.next() < Some(MOST_HIDDEN));
    let nearest = fragments
        .iter()
        .filter(|fragment| fragment.fate != Fate::Hidden)
        .max_by(|a, b| a.depth.unwrap_or(f32::MAX).total_cmp(&b.depth.unwrap_or(f32::MAX)));
    let span = nearest.map(|fragment| fragment.span).or(probe.rays.first().and_then(|ray| ray.span));
    Some(PixelStory {
        color,
        samples,
        sample: sample(left, top),
        gamma: scene.gamma,
        background: background.to_le_bytes(),
        span,
        fragments,
        rays: probe.rays,
    })
}

/// Draws the scene twice over: on the real canvas to see what wins, and shape by shape on a blank one to see what tried.
struct Probe {
    at: Rect,
    has_z_buffer: bool,
    real: Renderer,
    blank: Canvas,
    fragments: Vec<PixelFragment>,
    rays: Vec<RayStep>,
}

impl Probe {
    fn layer(&mut self, layer: &Layer, pixel: Rect) {
        let (offset, first) = (self.blank.offset(self.at.left, self.at.top), self.fragments.len());
        let Renderer { canvas, rasterizer, painter, .. } = &mut self.real;
        let backdrop = canvas.color[offset];
        canvas.clear_depth(layer.camera.viewport);
        let mut found: Vec<(usize, PixelFragment)> = Vec::new();
        if layer.scene.raytrace {
            // A fill can reach this pixel from anywhere.
            let has_fill = layer.scene.has_flood();
            trace::draw(layer, canvas, if has_fill { canvas.rect() } else { pixel });
            let rays = rays(layer, self.at, color::from_pixel(backdrop).truncate() * 255.0);
            self.rays =
                if rays.first().is_some_and(|ray| ray.span.is_some()) { rays } else { std::mem::take(&mut self.rays) };
        } else {
            rasterizer.start_layer(layer, &mut canvas.budget);
            for placed in layer.surfaces() {
                found.extend(
                    solid_fragments(layer, placed, rasterizer, &mut self.blank, self.at)
                        .into_iter()
                        .map(|fragment| (placed.order, fragment)),
                );
            }
            if self.has_z_buffer {
                rasterizer.draw_opaque(layer, canvas);
            }
        }
        let is_opaque =
            |order: usize| layer.placed(order).is_some_and(|placed| !placed.is_translucent() || !self.has_z_buffer);
        let mut winner = found.iter().rposition(|(order, fragment)| {
            is_opaque(*order) && (!self.has_z_buffer || fragment.depth == Some(canvas.depth[offset]))
        });
        let mut blended = Vec::new();
        for (order, item) in layer.items.iter().enumerate() {
            let before = (canvas.color[offset], canvas.depth[offset]);
            if self.has_z_buffer {
                painter.paint(layer, order, canvas);
            }
            let has_changed = before != (canvas.color[offset], canvas.depth[offset]);
            let is_flood = matches!(item.figure(), Some(Figure::Flood { .. }));
            let Some((color, depth)) = (if is_flood {
                has_changed.then_some((canvas.color[offset], FARTHEST))
            } else {
                paint_alone(layer, order, painter, &mut self.blank, offset)
            }) else {
                continue;
            };
            let (color, depth) = (color.to_le_bytes(), Some(depth).filter(|depth| *depth > FARTHEST));
            let wins =
                if self.has_z_buffer { has_changed } else { winner.is_none_or(|winner| found[winner].0 < order) };
            if wins && color[3] == 255 {
                (winner, blended) = (Some(found.len()), Vec::new());
            } else if wins {
                blended.push(found.len());
            }
            let total = [color[0], color[1], color[2]].map(f32::from);
            found.push((
                order,
                PixelFragment {
                    span: item.span,
                    fate: Fate::Hidden,
                    depth,
                    color,
                    triangle: None,
                    shading: None,
                    working: Vec::new(),
                    total,
                },
            ));
        }
        if !self.has_z_buffer {
            super::channels::without_z_buffer(layer, &mut self.real);
        } else if !layer.scene.raytrace {
            let in_front = |(order, fragment): &(usize, PixelFragment)| {
                fragment.triangle.is_some() && !is_opaque(*order) && fragment.depth >= Some(canvas.depth[offset])
            };
            blended.extend((0..found.len()).filter(|index| in_front(&found[*index])));
            rasterizer.draw_translucent(layer, canvas);
        }
        blended.into_iter().for_each(|index| found[index].1.fate = Fate::Blended);
        if let Some(winner) = winner {
            found[winner].1.fate = Fate::Shown;
            self.fragments[..first].iter_mut().for_each(|under| under.fate = Fate::Hidden);
        }
        found.sort_by_key(|(order, _)| *order);
        self.fragments.extend(found.into_iter().map(|(_, fragment)| fragment));
    }
}

/// The colour and depth that an item paints at one sample when nothing is in its way.
fn paint_alone(
    layer: &Layer,
    order: usize,
    painter: &mut Painter,
    blank: &mut Canvas,
    offset: usize,
) -> Option<(u32, f32)> {
    painter.paint(layer, order, blank);
    let painted = (std::mem::take(&mut blank.color[offset]), std::mem::replace(&mut blank.depth[offset], FARTHEST));
    (painted != (0, FARTHEST)).then_some(painted)
}
