//! The `mdl` command, run as a user runs it.
#![cfg(feature = "cli")]

use image::AnimationDecoder;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// A working folder called `work`, inside a folder that scripts must not reach.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn with(script: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("a.mdl", script);
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Checks the exit status, and gives all that was printed.
    fn run(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mdl"));
        let output = command.args(arguments.split(' ')).current_dir(self.path("")).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "mdl {arguments}\n{printed}");
        printed
    }

    fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    fn is_lit(&self, name: &str, x: u32, y: u32) -> bool {
        self.picture(name).get_pixel(x, y)[0] > 30
    }
}

const SLIDE: &str = "size 90 40\nframes 70\nvary k 0 69 0 1\nmove 69 0 0 k\nbox 0 30 0 20 20 20\n";
const TRIANGLE: &str = "v 0 0 0\nv 900 0 0\nv 0 900 0\nf 1 2 3";

#[test]
fn saves_are_snapshots_in_their_own_formats() {
    let sandbox = Sandbox::with("sphere 100 250 0 50\nsave one\nsphere 400 250 0 50\nsave pics/two.jpg\nsave a.mdl");
    sandbox.run("render a.mdl", 0);
    assert!(sandbox.is_lit("one.png", 100, 250) && !sandbox.is_lit("one.png", 400, 250));
    assert!(sandbox.is_lit("pics/two.jpg", 400, 250) && sandbox.is_lit("a.mdl.png", 400, 250));
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn a_still_takes_its_name_size_and_format_from_the_options() {
    let sandbox = Sandbox::with("sphere 400 400 0 50\npop\npop");
    sandbox.run("render a.mdl --size 100x100", 0);
    assert!(sandbox.is_lit("a.png", 80, 20));
    for (options, header) in [("", "P6\n500 500\n255\n"), (" --ascii", "P3\n500 500\n255\n")] {
        assert!(sandbox.run(&format!("render a.mdl --frame 0 -o a.ppm{options}"), 0).contains("warning"));
        assert!(fs::read(sandbox.path("a.ppm")).unwrap().starts_with(header.as_bytes()));
    }
}

#[test]
fn an_animation_has_every_frame_in_order() {
    let sandbox = Sandbox::with(&format!("{SLIDE}basename anim/slide\nsave last"));
    sandbox.run("render a.mdl", 0);
    sandbox.run("render a.mdl -o frames.zip", 0);
    let gif = std::io::Cursor::new(fs::read(sandbox.path("anim/slide.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames().collect_frames().unwrap();
    let files = mdl_playground::import::zip(&fs::read(sandbox.path("frames.zip")).unwrap()).unwrap();
    assert_eq!((frames.len(), files.len()), (70, 70));
    for (n, (frame, (_, png))) in frames.iter().zip(&files).enumerate() {
        assert_eq!((0..90).position(|x| frame.buffer().get_pixel(x, 20)[0] > 0), Some(n));
        assert!(*frame.buffer() == image::load_from_memory(png).unwrap().into_rgba8());
    }
    assert!(sandbox.picture("last.png") == *frames[69].buffer());
}

#[test]
fn errors_exit_1_with_an_excerpt_and_the_rest_still_draws() {
    let sandbox = Sandbox::with("// é\r\n  spere 0 0 0 1\r\nsphere 250 250 0 50");
    let printed = sandbox.run("render a.mdl", 1);
    assert!(
        ["a.mdl:2:3", "spere 0 0 0 1", "hint: did you mean `sphere`"].iter().all(|it| printed.contains(it)),
        "{printed}"
    );
    assert!(sandbox.is_lit("a.png", 250, 250));
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("check a.mdl --json", 1)).unwrap();
    assert_eq!(["line", "column", "endColumn"].map(|name| json[0][name].as_u64().unwrap()), [2, 3, 8]);
    assert_eq!(json[0]["fix"]["replacement"], "sphere");
}

#[test]
fn bad_usage_exits_2_and_writes_nothing() {
    let sandbox = Sandbox::with(SLIDE);
    for options in ["--frame 70", "--size 0x5", "--shading shiny", "-o a.doc"] {
        sandbox.run(&format!("render a.mdl {options}"), 2);
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_link_carries_the_mesh_from_beside_the_script() {
    let sandbox = Sandbox::with("");
    sandbox.write("scenes/b.mdl", "mesh :C:\\models\\Shape");
    sandbox.write("scenes/shape.obj", TRIANGLE);
    sandbox.write("scenes/unused.obj", TRIANGLE);
    let printed = sandbox.run("link scenes/b.mdl", 0);
    let link = mdl_playground::link::Link::parse(printed.lines().next().unwrap()).unwrap();
    assert_eq!(link.files.keys().collect::<Vec<_>>(), ["shape.obj"]);
}

#[cfg(unix)]
#[test]
fn a_script_stays_inside_its_folders() {
    let sandbox = Sandbox::with("");
    sandbox.write("../secret.obj", TRIANGLE);
    for (target, link) in [("..", "up"), ("../secret.obj", "alias.obj"), ("../secret.obj", "alias.png")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let absolute = format!("save {}", sandbox.0.path().join("out.png").display());
    let reads = ["mesh :../secret.obj", "mesh :up/secret.obj", "mesh :alias.obj"];
    for script in reads.into_iter().chain(["save ../out", "save up/new/out", &absolute, "frames 2\nbasename up/out"]) {
        sandbox.write("a.mdl", script);
        assert!(sandbox.run("render a.mdl", 1).contains("outside"), "{script}");
    }
    sandbox.write("a.mdl", "save alias.png");
    sandbox.run("render a.mdl", 0);
    assert_eq!(fs::read_to_string(sandbox.path("../secret.obj")).unwrap(), TRIANGLE);
    assert_eq!(fs::read_dir(sandbox.0.path()).unwrap().count(), 2);
}

#[test]
fn fmt_indents_in_place_and_leaves_alone_what_it_cannot_write_back() {
    let sandbox = Sandbox::with("\u{feff}push\r\nsphere 1 2 3 4\r\npop\r\n");
    assert_eq!(sandbox.run("fmt --check a.mdl", 1), "a.mdl\n");
    sandbox.run("fmt a.mdl", 0);
    assert_eq!(fs::read_to_string(sandbox.path("a.mdl")).unwrap(), "\u{feff}push\r\n  sphere 1 2 3 4\r\npop\r\n");
    sandbox.run("fmt --check a.mdl", 0);

    fs::write(sandbox.path("old.mdl"), b" // caf\xe9").unwrap();
    assert!(sandbox.run("fmt old.mdl", 1).contains("not UTF-8"));
    assert_eq!(fs::read(sandbox.path("old.mdl")).unwrap(), b" // caf\xe9");
}
