//! Writes many frames to one file, on all cores. Workers take runs of frames in turn, and their pieces are written
//! in order as they come.

use crate::pool::{Pool, Worker, cores};
use crate::script::Script;
use indicatif::{ProgressBar, ProgressStyle};
use mdl_playground::View;
use mdl_playground::diagnostic::Diagnostic;
use mdl_playground::export::{self, Animation, AnimationEncoder, AnimationFormat, Format, Palette, Survey, ZipWriter};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::mpsc::Receiver;

/// Each run costs one extra frame to start from, and one run for each worker may wait in memory.
const LONGEST_RUN: usize = 16;

#[derive(Clone, Copy)]
pub enum Container {
    Animation(AnimationFormat),
    /// A zip of numbered PNG files.
    Zip,
}

pub struct Job<'a> {
    pub script: &'a Script,
    pub view: &'a View,
    pub frames: Range<u32>,
    pub fps: f64,
}

/// The frames to draw, and who draws which.
struct Plan {
    frames: Vec<u32>,
    workers: usize,
    run: usize,
    progress: ProgressBar,
}

impl Plan {
    fn new(frames: Vec<u32>, passes: u64) -> Self {
        let workers = cores().min(frames.len());
        // Shortened so that every worker gets the same number of runs.
        let run = frames.len().div_ceil(frames.len().div_ceil(workers * LONGEST_RUN) * workers);
        let style = ProgressStyle::with_template("{bar:40} {percent}%, {eta} left").expect("the template is valid");
        let progress = ProgressBar::new(frames.len() as u64 * passes).with_style(style);
        Self { frames, workers, run, progress }
    }

    fn owner(&self, position: usize) -> usize {
        position / self.run % self.workers
    }

    /// The positions in the file, and their frames, that fall to a worker.
    fn share(&self, worker: usize) -> impl Iterator<Item = (usize, u32)> {
        let own = self.frames.iter().copied().enumerate().filter(move |(position, _)| self.owner(*position) == worker);
        own.inspect(|_| self.progress.inc(1))
    }

    fn in_order(&self, pieces: Vec<Receiver<Vec<u8>>>) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        (0..self.frames.len()).map(move |position| pieces[self.owner(position)].recv().map_err(io::Error::other))
    }
}

impl Job<'_> {
    /// Returns the diagnostics of all the frames drawn.
    pub fn write(&self, container: Container, file: &mut dyn Write) -> io::Result<Vec<Diagnostic>> {
        let animation = match container {
            Container::Animation(format) => Some(Animation { format, frames: self.frames.len() as u32, fps: self.fps }),
            Container::Zip => None,
        };
        let plan = &match animation {
            Some(animation) => {
                let frames = animation.stored_frames().iter().map(|frame| self.frames.start + frame).collect();
                Plan::new(frames, 1 + u64::from(animation.needs_palette()))
            }
            None => Plan::new(self.frames.clone().collect(), 1),
        };
        let written = std::thread::scope(|scope| {
            let pool = Pool::new(scope, plan.workers, self.script, self.view);
            match animation {
                Some(animation) => write_animation(&pool, plan, animation, file)?,
                None => write_zip(&pool, plan, self.script.name(), file)?,
            }
            Ok(pool.ask(|worker| worker.engine.diagnostics()).concat())
        });
        plan.progress.finish_and_clear();
        written
    }
}

fn choose_palette<'a>(pool: &Pool<'a>, plan: &'a Plan) -> Palette {
    let findings = pool.ask(|worker: &mut Worker| {
        let mut survey = Survey::default();
        plan.share(worker.number).for_each(|(_, frame)| worker.preview(frame, |image| survey.add(image)));
        survey.into_bytes()
    });
    let mut survey = Survey::default();
    findings.iter().for_each(|bytes| survey.merge(bytes));
    survey.palette()
}

fn write_animation<'a>(pool: &Pool<'a>, plan: &'a Plan, animation: Animation, file: &mut dyn Write) -> io::Result<()> {
    let palette = if animation.needs_palette() { choose_palette(pool, plan) } else { Palette::default() };
    let pieces = pool.run(plan.run, move |worker, pieces| {
        let mut encoder = AnimationEncoder::new(animation, &palette);
        for (position, frame) in plan.share(worker.number) {
            if position > 0 && plan.owner(position - 1) != worker.number {
                worker.draw(plan.frames[position - 1], |image| encoder.resume_after(image));
            }
            if pieces.send(worker.draw(frame, |image| encoder.encode(position as u32, image))).is_err() {
                break;
            }
        }
    });
    plan.in_order(pieces).try_for_each(|piece| file.write_all(&piece?))
}

fn write_zip<'a>(pool: &Pool<'a>, plan: &'a Plan, name: String, file: &mut dyn Write) -> io::Result<()> {
    let entries = pool.run(plan.run, move |worker, entries| {
        for (_, frame) in plan.share(worker.number) {
            let picture = worker.draw(frame, |image| export::picture(image, Format::Png));
            if entries.send(export::zip_entry(&format!("{name}{frame:04}.png"), &picture)).is_err() {
                break;
            }
        }
    });
    let mut zip = ZipWriter::default();
    for entry in plan.in_order(entries) {
        let entry = entry?;
        zip.record(&entry).map_err(io::Error::other)?;
        file.write_all(&entry)?;
    }
    file.write_all(&zip.finish())
}
