//! Compares a student's own picture with ours, and names what went wrong by making each usual mistake in turn.

mod light;
mod likeness;

use super::{reports, with_items};
use crate::files::Files;
use crate::image::{Image, color, pixel};
use crate::render::Renderer;
use crate::scene::{Inspection, Mistake, Notes, Scene, Shape};
use crate::{Engine, View};
use likeness::{Ranges, Score};

const COMMON_STEPS: [u16; 9] = [20, 10, 30, 50, 15, 25, 40, 12, 60];
const EXPONENTS: [u32; 11] = [1, 2, 3, 5, 6, 8, 10, 12, 16, 20, 32];

reports! {
    pub struct Verdict {
        pub matches: bool,
        /// `None` on a match, and when no usual mistake fits.
        pub mistake: Option<Mistake>,
        pub message: String,
        /// The honest differences that were allowed for.
        pub forgiven: Vec<String>,
        /// Pixels that differ, of those that either picture draws on.
        pub different: usize,
        pub drawn: usize,
    }
}

pub struct Comparison {
    pub verdict: Verdict,
    /// Our picture, with the background and steps that suit theirs.
    pub ours: Image,
    /// Ours, dimmed, with the pixels that differ in magenta.
    pub difference: Image,
}

/// One way of drawing the script.
#[derive(Clone, Copy)]
struct Guess {
    mistake: Option<Mistake>,
    /// Which channel order or exponent.
    variant: u32,
    steps: Option<u16>,
}

struct Judge<'a, F: Files> {
    engine: &'a mut Engine<F>,
    frame: u32,
    view: View,
    theirs: &'a Image,
    their_ranges: Ranges<'a>,
    is_white: bool,
    renderer: Renderer,
}

impl<F: Files> Judge<'_, F> {
    fn scene(&mut self, guess: Guess) -> Scene {
        let settings = Inspection { mistake: guess.mistake, ..Inspection::default() };
        let view = View { inspect: Some(settings.clone()), steps: guess.steps, ..self.view.clone() };
        let mut scene = self.engine.scene(self.frame, &view);
        scene = with_items(&scene, scene.items[scene.picture.clone()].to_vec());
        let is = |mistake: Mistake| guess.mistake == Some(mistake);
        if is(Mistake::NoZBuffer) {
            scene.notes = Some(Box::new(Notes {
                settings: Inspection { z_buffer: Some(false), ..settings },
                ..Notes::default()
            }));
        } else if is(Mistake::DifferentExponent) {
            scene.materials.iter_mut().for_each(|material| material.shininess = guess.variant);
        }
        for item in &mut scene.items {
            if let Shape::Instance(instance) = &mut item.shape {
                instance.mirrored ^= is(Mistake::ReversedCulling) || is(Mistake::ReversedWinding);
                instance.two_sided |= is(Mistake::MissingCulling);
                instance.keeps_normals = is(Mistake::ReversedCulling) || is(Mistake::MissingCulling);
            }
        }
        scene
    }

    fn draw(&mut self, scene: &Scene, guess: Guess) -> Image {
        // On a clear background, it shows which pixels nothing drew on.
        let mut image = if self.is_white {
            self.renderer.draw(&Scene { background: color::Color::ZERO, ..scene.clone() })
        } else {
            self.renderer.draw(scene)
        }
        .clone();
        if self.is_white {
            let has_ink = scene.layers().all(|layer| layer.surfaces().next().is_none());
            // Engines with white paper draw their lines in black.
            let on_paper = |sample: u32| {
                if sample == 0 {
                    !0
                } else if sample == !0 && has_ink {
                    pixel([0, 0, 0, 255])
                } else {
                    sample | 0xff00_0000
                }
            };
            image.pixels.iter_mut().for_each(|sample| *sample = on_paper(*sample));
        }
        match guess.mistake {
            Some(Mistake::FlippedY) => {
                image.pixels = image.pixels.rchunks(image.width as usize).flatten().copied().collect()
            }
            Some(Mistake::SwappedChannels) => {
                let order =
                    [[2, 1, 0, 3], [1, 0, 2, 3], [0, 2, 1, 3], [1, 2, 0, 3], [2, 0, 1, 3]][guess.variant as usize];
                image
                    .pixels
                    .iter_mut()
                    .for_each(|sample| *sample = pixel(order.map(|channel| sample.to_le_bytes()[channel])));
            }
            _ => {}
        }
        image
    }

    fn score(&self, ours: &Image, background: u32, mark: impl FnMut(usize)) -> Score {
        Score::of(&Ranges::of(ours), &self.their_ranges, background, mark)
    }

    fn paper(&self, scene: &Scene) -> u32 {
        if self.is_white { !0 } else { color::to_pixel(scene.background) }
    }

    fn try_guess(&mut self, guess: Guess) -> (Guess, Score) {
        let scene = self.scene(guess);
        let image = self.draw(&scene, guess);
        (guess, self.score(&image, self.paper(&scene), |_| {}))
    }

    /// The guess with whichever common step count suits it best.
    fn try_steps(&mut self, (guess, score): (Guess, Score)) -> (Guess, Score) {
        let mut best = (guess, score);
        for steps in COMMON_STEPS.into_iter().chain([100]) {
            if best.1.passes() {
                break;
            }
            best = std::cmp::min_by_key(best, self.try_guess(Guess { steps: Some(steps), ..guess }), |(_, score)| {
                score.different
            });
        }
        best
    }

    /// The light that best explains their picture, in words, and how well it does.
    fn fit_light(&mut self, guess: Guess) -> Option<(Score, String)> {
        let mut scene = self.scene(guess);
        // Darkness would explain any missing shape.
        let paper = self.paper(&scene);
        let covered = |image: &Image| image.pixels.iter().filter(|sample| **sample != paper).count();
        if covered(self.theirs) * 2 < covered(&self.draw(&scene, guess)) {
            return None;
        }
        let fitted = light::fit(&scene, self.theirs)?;
        fitted.apply(&mut scene);
        let image = self.draw(&scene, guess);
        Some((self.score(&image, paper, |_| {}), fitted.to_string()))
    }

    /// The mistake that explains their picture, and any detail to add.
    fn diagnose(&mut self, honest: (Guess, Score)) -> Option<(Mistake, String)> {
        use Mistake::*;
        let simple = [
            FlippedY,
            SwappedBoxSides,
            NoZBuffer,
            ReversedCulling,
            ReversedWinding,
            MissingCulling,
            WrongOrder,
            Radians,
        ]
        .map(|mistake| (mistake, 0));
        let guesses = simple
            .into_iter()
            .chain((0..5).map(|order| (SwappedChannels, order)))
            .chain(EXPONENTS.map(|power| (DifferentExponent, power)));
        let mut tried: Vec<(Guess, Score)> = guesses
            .map(|(mistake, variant)| self.try_guess(Guess { mistake: Some(mistake), variant, steps: None }))
            .collect();
        tried.sort_by_key(|(_, score)| score.different);
        // Most of the difference must go, so that an unrelated picture is not blamed on the least bad guess.
        let explains = |score: Score| score.passes() || score.different * 8 <= honest.1.different;
        let (guess, score) = if tried[0].1.passes() {
            tried[0]
        } else {
            tried.into_iter().take(3).map(|guess| self.try_steps(guess)).min_by_key(|(_, score)| score.different)?
        };
        let light = if score.passes() {
            None
        } else {
            self.fit_light(honest.0).filter(|(fitted, _)| explains(*fitted) && fitted.different < score.different)
        };
        let detail = if guess.mistake == Some(DifferentExponent) {
            format!("It looks like {}.", guess.variant)
        } else {
            String::new()
        };
        light
            .map(|(_, detail)| (DifferentLight, detail))
            .or(guess.mistake.filter(|_| explains(score)).map(|mistake| (mistake, detail)))
    }
}

fn advice(mistake: Mistake) -> &'static str {
    match mistake {
        Mistake::FlippedY => {
            "Your picture is upside down. A script's y counts up from the bottom, and a file's rows run down from the top."
        }
        Mistake::SwappedChannels => "Your colour channels are swapped. Check the order of red, green and blue.",
        Mistake::SwappedBoxSides => {
            "Your boxes have their width and height swapped. The order is width, height, depth."
        }
        Mistake::NoZBuffer => {
            "Later shapes cover nearer ones, as they would with no z-buffer. Keep a pixel only if its z is at least the stored one."
        }
        Mistake::ReversedCulling => {
            "Your culling is reversed: back faces are drawn and front faces dropped. Draw a triangle when its normal's z is above 0."
        }
        Mistake::ReversedWinding => {
            "Your culling is reversed because normals point inward. List corners counter-clockwise, and use (P1 − P0) × (P2 − P0)."
        }
        Mistake::MissingCulling => {
            "Back faces show, so culling is missing. Skip a triangle unless its normal's z is above 0."
        }
        Mistake::WrongOrder => {
            "Your transforms are multiplied in the wrong order. On the stack it is top × M, and in the early assignments M × T."
        }
        Mistake::Radians => "Your angles are read as radians. Multiply degrees by π / 180 before sin and cos.",
        Mistake::DifferentLight => "The shapes are right, but your light is different.",
        Mistake::DifferentExponent => {
            "The shapes are right, but your specular exponent is different. The course's is 4."
        }
    }
}

pub fn compare<F: Files>(engine: &mut Engine<F>, frame: u32, view: &View, theirs: &Image) -> Comparison {
    let theirs = &Image { pixels: theirs.pixels.iter().map(|sample| sample | 0xff00_0000).collect(), ..*theirs };
    let view = View { size: Some((theirs.width, theirs.height)), ..view.clone() };
    let (plain, own_size) = (engine.scene(frame, &view), engine.timeline().size);
    if (theirs.width, theirs.height) != own_size {
        let message = format!(
            "Your picture is {} by {}, and the script's is {} by {}.",
            theirs.width, theirs.height, own_size.0, own_size.1
        );
        let ours = engine.draw(&plain).clone();
        let verdict = Verdict {
            matches: false,
            mistake: None,
            message,
            forgiven: Vec::new(),
            different: ours.pixels.len(),
            drawn: ours.pixels.len(),
        };
        return Comparison { verdict, difference: ours.clone(), ours };
    }
    let count = |wanted: u32| theirs.pixels.iter().filter(|sample| **sample == wanted).count();
    let (white, our_white) = (count(!0), engine.draw(&plain).pixels.iter().filter(|sample| **sample == !0).count());
    let is_white = plain.background == color::Color::W
        && white.saturating_sub(our_white) > count(pixel([0, 0, 0, 255])).max(theirs.pixels.len() / 50);
    let mut judge = Judge {
        engine,
        frame,
        view,
        theirs,
        their_ranges: Ranges::of(theirs),
        is_white,
        renderer: Renderer::default(),
    };

    let usual = judge.try_guess(Guess { mistake: None, variant: 0, steps: None });
    let honest = Some(judge.try_steps(usual))
        .filter(|(_, score)| score.different * 2 < usual.1.different || score.passes())
        .unwrap_or(usual);
    let (matches, scene) = (honest.1.passes(), judge.scene(honest.0));
    let found = if matches { None } else { judge.diagnose(honest) };
    let ours = judge.draw(&scene, honest.0);
    let mut difference =
        Image { pixels: ours.pixels.iter().map(|sample| sample >> 2 & 0x003f_3f3f | 0xff00_0000).collect(), ..ours };
    let Score { different, drawn } =
        judge.score(&ours, judge.paper(&scene), |at| difference.pixels[at] = pixel([255, 40, 200, 255]));

    let edges = (ours != *theirs).then(|| "a pixel at the edges and slight differences of colour".to_owned());
    let forgiven = [
        edges,
        is_white.then(|| "a white background".into()),
        honest.0.steps.map(|steps| format!("{steps} steps around curved solids")),
    ];
    let message = match &found {
        _ if matches => "Your picture matches.".into(),
        Some((mistake, detail)) => format!("{} {detail}", advice(*mistake)).trim_end().into(),
        None => {
            "The pictures differ, and none of the usual mistakes explains it. The difference map shows where.".into()
        }
    };
    let verdict = Verdict {
        matches,
        mistake: found.map(|(mistake, _)| mistake),
        message,
        forgiven: forgiven.into_iter().flatten().collect(),
        different,
        drawn,
    };
    Comparison { verdict, ours, difference }
}
