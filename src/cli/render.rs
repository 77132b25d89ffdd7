//! `mdl render`: writes the file that the user names, or else the files that the script does.

use crate::animate::{Container, Job};
use crate::folders::Folders;
use crate::report::{self, Report};
use crate::script::Script;
use crate::view::ViewOptions;
use crate::{Failure, bands, output};
use mdl_playground::diagnostic::Diagnostic;
use mdl_playground::export::{self, AnimationFormat, Format};
use mdl_playground::files::base_name;
use mdl_playground::scene::Snapshot;
use mdl_playground::{Engine, View, link};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .mdl file
    script: PathBuf,
    /// Write this file: png, ppm, jpg, tga or bmp for a picture; gif, apng or zip for an animation;
    /// pov for POV-Ray source.
    /// Without it, write the script's `save` files and BASENAME.gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: ViewOptions,
    /// Write PPM as text (P3), not binary (P6)
    #[arg(long)]
    ascii: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Picture(Format),
    Frames(Container),
    Rayfile,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Arguments {
    fn format(&self, path: &Path) -> Option<Format> {
        let format = Format::from_extension(&extension(path))?;
        Some(if format == Format::Ppm && self.ascii { Format::PpmAscii } else { format })
    }

    fn kind(&self, path: &Path) -> Result<Kind, Failure> {
        let formats = "png, ppm, jpg, tga, bmp, gif, apng, zip or pov";
        let unknown = || Failure::Usage(format!("cannot tell the format of {}: end it in {formats}", path.display()));
        Ok(match extension(path).as_str() {
            "gif" => Kind::Frames(Container::Animation(AnimationFormat::Gif)),
            "apng" => Kind::Frames(Container::Animation(AnimationFormat::Apng)),
            "zip" => Kind::Frames(Container::Zip),
            "pov" => Kind::Rayfile,
            _ => Kind::Picture(self.format(path).ok_or_else(unknown)?),
        })
    }
}

struct Render<'a> {
    arguments: &'a Arguments,
    script: &'a Script,
    engine: Engine<Folders>,
    view: View,
    /// The one frame that the user asked for.
    frame: Option<u32>,
    /// Found outside `engine`: by other threads, or while writing.
    diagnostics: Vec<Diagnostic>,
    written: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let chosen = arguments.output.as_ref().map(|path| arguments.kind(path).map(|kind| (path, kind))).transpose()?;
    let script = &Script::open(&arguments.script)?;
    let (engine, view) = (script.engine(), arguments.options.view());
    let frames = engine.timeline().frames;
    let frame = arguments.options.frame(frames)?;
    let mut render = Render { arguments, script, engine, view, frame, diagnostics: Vec::new(), written: Vec::new() };
    let outcome = match chosen {
        Some((path, Kind::Picture(format))) => render.picture(path, format, frame.unwrap_or(0), None),
        Some((path, Kind::Frames(container))) => render.frames(path, container),
        Some((path, Kind::Rayfile)) => render.rayfile(path, frame.unwrap_or(0)),
        None => render.as_the_script_says(),
    };

    let report = Report::new(script, [render.engine.diagnostics(), render.diagnostics].concat());
    report.show(std::io::stderr());
    match chosen {
        None => render.written.iter().for_each(|path| report::say("wrote", &path.to_string_lossy())),
        Some((_, Kind::Picture(_))) if frames > 1 && frame.is_none() && outcome.is_ok() => {
            report::say(
                "note",
                &format!("this is frame 0 of {frames}; choose one with --frame, or write a .gif or .apng"),
            );
        }
        Some(_) => {}
    }
    outcome.and(report.verdict())
}

impl Render<'_> {
    fn picture(&mut self, path: &Path, format: Format, frame: u32, snapshot: Option<usize>) -> Result<(), Failure> {
        let view = View { snapshot, ..self.view.clone() };
        let image = bands::render(&mut self.engine, self.script, frame, &view, &mut self.diagnostics);
        output::write(path, |file| file.write_all(&export::picture(&image, format)))?;
        self.written.push(path.to_owned());
        Ok(())
    }

    fn rayfile(&mut self, path: &Path, frame: u32) -> Result<(), Failure> {
        let scene = self.engine.scene(frame, &self.view);
        if let Some(refusal) = export::pov::refusal(&scene) {
            self.diagnostics.push(refusal);
            return Err(Failure::Reported);
        }
        let source = export::pov::source(&scene);
        output::write(path, |file| file.write_all(source.as_bytes()))?;
        self.written.push(path.to_owned());
        Ok(())
    }

    /// For `generate_rayfiles`: BASENAME.pov, or BASENAME000.pov and so on for an animation.
    fn rayfiles(&mut self, basename: Option<String>, frames: u32) -> Result<(), Failure> {
        let stem = self.gif_path(basename)?.with_extension("");
        for frame in self.frame.map_or(0..frames, |frame| frame..frame + 1) {
            let number = if frames > 1 { format!("{frame:03}") } else { String::new() };
            let name = format!("{}{number}.pov", stem.display());
            let refusal = Failure::Error(format!("{name} leads outside the working folder, so it was not written"));
            self.rayfile(&output::confine(&name).ok_or(refusal)?, frame)?;
        }
        Ok(())
    }

    fn frames(&mut self, path: &Path, container: Container) -> Result<(), Failure> {
        let timeline = self.engine.timeline();
        let frames = self.frame.map_or(0..timeline.frames, |frame| frame..frame + 1);
        let job = Job { script: self.script, view: &self.view, frames, fps: timeline.fps };
        output::write(path, |file| job.write(container, file).map(|found| self.diagnostics.extend(found)))?;
        self.written.push(path.to_owned());
        Ok(())
    }

    /// What a course engine does: each `save`, from an animation's last frame, and BASENAME.gif.
    fn as_the_script_says(&mut self) -> Result<(), Failure> {
        let (frames, basename) = (self.engine.timeline().frames, self.engine.timeline().basename.clone());
        let frame = self.frame.unwrap_or(frames - 1);
        let scene = self.engine.scene(frame, &self.view);
        let (mut saves, wants_rayfiles) = (self.saves(&scene.snapshots), scene.rayfiles);
        drop(scene);
        let gif = (frames > 1 && self.frame.is_none()).then(|| self.gif_path(basename.clone()));
        if let Some(Ok(path)) = &gif {
            saves.remove(path);
            self.frames(path, Container::Animation(AnimationFormat::Gif))?;
        }
        for (path, (format, snapshot)) in saves {
            self.picture(&path, format, frame, Some(snapshot))?;
        }
        if gif.is_none() && self.written.is_empty() && self.diagnostics.is_empty() {
            let name = self.own_name("png");
            self.picture(Path::new(&name), Format::Png, frame, None)?;
        }
        if wants_rayfiles {
            self.rayfiles(basename, frames)?;
        }
        gif.transpose().map(drop)
    }

    /// The script's name with this extension, unless the script reads such a file, as earth.mdl might earth.png.
    fn own_name(&mut self, extension: &str) -> String {
        link::ask_for_files(&mut self.engine, &self.view);
        let stem = self.script.name();
        let is_taken = self.engine.files().was_asked_for(&format!("{stem}.{extension}"));
        format!("{stem}{}.{extension}", if is_taken { "-render" } else { "" })
    }

    fn gif_path(&mut self, basename: Option<String>) -> Result<PathBuf, Failure> {
        let name = basename.unwrap_or_else(|| self.own_name("gif"));
        let name = if extension(Path::new(&name)) == "gif" { name } else { self.complete(name, "gif") };
        let refusal = format!("`basename` leads outside the working folder, so {name} was not written; use -o");
        output::confine(&name).ok_or(Failure::Error(refusal))
    }

    /// Adds the extension, and the script's name to one that names no file.
    fn complete(&self, name: String, extension: &str) -> String {
        let stem = if base_name(&name).is_empty() { self.script.name() } else { String::new() };
        format!("{name}{stem}.{extension}")
    }

    /// Each file that the script saves, with its format and the last snapshot saved there.
    fn saves(&mut self, snapshots: &[Snapshot]) -> BTreeMap<PathBuf, (Format, usize)> {
        let mut saves = BTreeMap::new();
        for (index, snapshot) in snapshots.iter().enumerate().filter(|(_, snapshot)| snapshot.saves) {
            let name = snapshot.file.clone().unwrap_or_default();
            // Every name ends up with a picture's extension, so that a script cannot replace any other kind of file.
            let (name, format) = match self.arguments.format(Path::new(&name)) {
                Some(format) => (name, format),
                None => (self.complete(name, "png"), Format::Png),
            };
            match output::confine(&name) {
                Some(path) => drop(saves.insert(path, (format, index))),
                None => self.diagnostics.push(Diagnostic::error(
                    snapshot.span,
                    format!("`{name}` is outside the working folder, so it was not written"),
                    "save under a plain name, or choose the file with -o",
                )),
            }
        }
        saves
    }
}
