//! Draws one picture. The ray tracer's is cut into bands of rows, which all the cores take in turn.

use crate::folders::Folders;
use crate::pool::{cores, thread};
use crate::script::Script;
use mdl_playground::diagnostic::Diagnostic;
use mdl_playground::image::{Image, Pixel};
use mdl_playground::scene::Scene;
use mdl_playground::{Engine, View};
use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, mpsc};

/// Each thread has a whole canvas. This many samples in all take about 2 GB.
const MOST_SAMPLES: usize = 1 << 28;
/// The tracer sorts the shapes again for each band. With more than this, that costs more than uneven shares do.
const MANY_SHAPES: usize = 2000;

struct Band {
    /// The place in the picture of its first pixel.
    start: usize,
    pixels: Vec<Pixel>,
    diagnostics: Vec<Diagnostic>,
    is_cut_short: bool,
}

struct Bands {
    taken: AtomicU32,
    count: u32,
}

impl Bands {
    /// Draws bands until none is left.
    fn draw(&self, engine: &mut Engine<Folders>, mut scene: Scene, done: &mpsc::Sender<Band>) {
        while let band = self.taken.fetch_add(1, Ordering::Relaxed)
            && band < self.count
        {
            let [top, bottom] = [band, band + 1].map(|edge| edge * scene.height / self.count);
            scene.rows = top..bottom;
            let [start, end] = [top, bottom].map(|row| (row * scene.width) as usize);
            let pixels = engine.draw(&scene).pixels[start..end].to_vec();
            let _ = done.send(Band {
                start,
                pixels,
                diagnostics: engine.diagnostics(),
                is_cut_short: engine.canvas().budget.is_spent(),
            });
        }
    }
}

/// Adds to `found` what other threads meet.
pub fn render<'a>(
    engine: &'a mut Engine<Folders>,
    script: &Script,
    frame: u32,
    view: &View,
    found: &mut Vec<Diagnostic>,
) -> Cow<'a, Image> {
    let scene = engine.scene(frame, view);
    let samples = (scene.width * scene.height * scene.antialias.pow(2)) as usize;
    let threads = cores().min(MOST_SAMPLES / samples) as u32;
    if !scene.raytrace || scene.has_flood() || threads < 2 {
        return Cow::Borrowed(engine.draw(&scene));
    }
    let count = scene.height.min(threads * if scene.items.len() > MANY_SHAPES { 1 } else { 4 });
    let (bands, (done, finished)) = (Arc::new(Bands { taken: 0.into(), count }), mpsc::channel());
    for _ in 1..threads {
        let (bands, script, view, done) = (bands.clone(), script.clone(), view.clone(), done.clone());
        // Nobody waits for a helper that is still reading its meshes when the last band is done, or that cannot start.
        let _ = thread().spawn(move || {
            let mut engine = script.engine();
            let scene = engine.scene(frame, &view);
            bands.draw(&mut engine, scene, &done);
        });
    }
    let mut image = Image::filled(scene.width, scene.height, 0);
    bands.draw(engine, scene, &done);
    drop(done);
    for _ in 0..count {
        let Band { start, pixels, diagnostics, is_cut_short } =
            finished.recv().expect("every band that was taken is drawn");
        if is_cut_short {
            // Where a refused picture stops should not depend on the number of cores.
            return Cow::Borrowed(engine.render(frame, view));
        }
        image.pixels[start..][..pixels.len()].copy_from_slice(&pixels);
        found.extend(diagnostics);
    }
    Cow::Owned(image)
}
