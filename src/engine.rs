//! The whole pipeline behind one handle, with the caches that make the next frame or edit quick.

use crate::diagnostic::Diagnostic;
use crate::eval::{self, Assets, MissingFile, Report, Timeline, View};
use crate::files::{Files, MemoryFiles};
use crate::image::Image;
use crate::lang::{self, Program};
use crate::render::Renderer;
use crate::scene::Scene;

/// ```
/// use mdl_playground::{Engine, View, files::MemoryFiles};
///
/// let mut engine = Engine::new(MemoryFiles::new());
/// engine.load("box 100 400 0 300 300 300");
/// assert_eq!(engine.render(0, &View::default()).at(250, 250), [143, 143, 143, 255]);
/// ```
pub struct Engine<F: Files = MemoryFiles> {
    files: F,
    files_may_differ: bool,
    source: String,
    program: Program,
    timeline: Timeline,
    timeline_report: Report,
    frames_report: Report,
    assets: Assets,
    renderer: Renderer,
}

impl<F: Files> Engine<F> {
    pub fn new(files: F) -> Self {
        Self {
            files,
            files_may_differ: false,
            source: String::new(),
            program: Program::default(),
            timeline: Timeline::default(),
            timeline_report: Report::default(),
            frames_report: Report::default(),
            assets: Assets::default(),
            renderer: Renderer::default(),
        }
    }

    pub fn files(&self) -> &F {
        &self.files
    }

    /// A mesh or image is read again only if its bytes change.
    pub fn files_mut(&mut self) -> &mut F {
        self.files_may_differ = true;
        self.frames_report = Report::default();
        &mut self.files
    }

    /// Replaces the script. Any text loads; what is wrong with it shows in [`Engine::diagnostics`].
    pub fn load(&mut self, source: &str) {
        source.clone_into(&mut self.source);
        self.program = lang::parse(source);
        (self.timeline, self.timeline_report) = eval::plan(&self.program);
        self.frames_report = Report::default();
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// A frame past the end is the last frame.
    pub fn scene(&mut self, frame: u32, view: &View) -> Scene {
        if std::mem::take(&mut self.files_may_differ) {
            #[cfg(feature = "full")]
            self.assets.loaded.files_changed(&self.files);
        }
        let frame = frame.min(self.timeline.frames - 1);
        eval::build(&self.program, &self.timeline, frame, view, &mut self.assets, &self.files, &mut self.frames_report)
    }

    /// A scene that nobody will see, whose problems are therefore not the script's.
    pub fn trial_scene(&mut self, frame: u32, view: &View) -> Scene {
        let report = std::mem::take(&mut self.frames_report);
        let scene = self.scene(frame, view);
        self.frames_report = report;
        scene
    }

    pub fn draw(&mut self, scene: &Scene) -> &Image {
        self.renderer.draw(scene);
        if let Some(refusal) = self.renderer.canvas.budget.refusal() {
            self.frames_report.add(refusal);
        }
        self.renderer.image()
    }

    pub fn render(&mut self, frame: u32, view: &View) -> &Image {
        let scene = self.scene(frame, view);
        self.draw(&scene)
    }

    /// The picture that was last drawn.
    pub fn image(&self) -> &Image {
        self.renderer.image()
    }

    /// The samples behind that picture, with their depths.
    pub fn canvas(&self) -> &crate::image::canvas::Canvas {
        &self.renderer.canvas
    }

    /// Those of the text, the timeline and every frame built since [`Engine::load`], in text order.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let of_frames =
            self.frames_report.diagnostics.iter().filter(|known| !self.timeline_report.has(known.span, known.severity));
        let mut all: Vec<Diagnostic> = Vec::new();
        for diagnostic in self.program.diagnostics.iter().chain(&self.timeline_report.diagnostics).chain(of_frames) {
            all.insert(all.partition_point(|earlier| earlier.span.start <= diagnostic.span.start), diagnostic.clone());
        }
        all
    }

    /// The files that those frames asked for in vain.
    pub fn missing_files(&self) -> Vec<MissingFile> {
        self.frames_report.missing_files.clone()
    }

    /// Whether those frames used something that a build without the `full` feature leaves out.
    pub fn needs_full(&self) -> bool {
        self.frames_report.needs_full
    }
}
