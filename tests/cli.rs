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

    fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(arguments, status)).unwrap()
    }

    fn rendered(&self) -> image::RgbaImage {
        self.run("render a.mdl -o rendered.png", 0);
        self.picture("rendered.png")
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

const PAIR: &str = "size 120 120\nbox 10 110 0 60 25 20\nsphere 80 40 0 30\n";

#[test]
fn compare_accepts_our_own_picture_and_names_a_flipped_one() {
    let sandbox = Sandbox::with(PAIR);
    sandbox.run("render a.mdl -o own.ppm --ascii", 0);
    assert_eq!(sandbox.run("compare a.mdl own.ppm", 0), "Your picture matches.\n");
    image::imageops::flip_vertical(&sandbox.rendered()).save(sandbox.path("flipped.png")).unwrap();
    assert!(sandbox.run("compare a.mdl flipped.png", 1).contains("upside down"));
    let verdict = sandbox.json("compare a.mdl flipped.png --json", 1);
    assert_eq!((&verdict["matches"], &verdict["mistake"]), (&false.into(), &"flippedY".into()));
    sandbox.run("compare a.mdl", 2);
    sandbox.run("compare a.mdl own.ppm --frame 1", 2);
}

#[test]
fn compare_reads_p3_as_students_write_it_and_names_its_faults() {
    let sandbox = Sandbox::with(PAIR);
    let picture = sandbox.rendered();
    let levels = picture.pixels().flat_map(|pixel| pixel.0[..3].to_vec()).map(|level| u32::from(level) * 1000 / 255);
    let body: String =
        levels.zip([" ", "\t", "  # note\r\n"].iter().cycle()).map(|(n, gap)| format!("{n}{gap}")).collect();
    sandbox.write("loose.ppm", &format!("P3 # mine\r\n120\n\n120 # sides\n1000\n{body}"));
    sandbox.run("compare a.mdl loose.ppm", 0);
    sandbox.write("short.ppm", "P3 120 120 255 0 0 0");
    assert!(sandbox.run("compare a.mdl short.ppm", 1).contains("need 43200 values, and it has 3"));
    sandbox.write("bright.ppm", "P3 120 120 255\n0 0 0 300 0 0");
    let verdict = sandbox.json("compare a.mdl bright.ppm --json", 1);
    assert!(verdict["message"].as_str().unwrap().contains("column 1, row 0 has `300`"), "{verdict}");
}

#[test]
fn compare_takes_the_matching_frame_of_a_gif() {
    let sandbox = Sandbox::with("size 200 80\nframes 6\nvary k 0 5 0 1\nmove 150 0 0 k\nbox 0 70 0 40 60 20\n");
    sandbox.run("render a.mdl -o all.gif", 0);
    sandbox.run("render a.mdl -o one.gif --frame 4", 0);
    for arguments in ["all.gif", "all.gif --frame 4", "one.gif --frame 4"] {
        sandbox.run(&format!("compare a.mdl {arguments}"), 0);
    }
    sandbox.run("compare a.mdl one.gif --frame 1", 1);
}

#[test]
fn compare_finds_a_frame_by_its_time_in_a_gif_that_merged_equal_frames() {
    let sandbox = Sandbox::with("size 200 80\nframes 6\nbox (150 * floor(frame / 4)) 70 0 40 60 20\n");
    let stored = [(0, 80), (4, 40)].map(|(frame, milliseconds)| {
        sandbox.run(&format!("render a.mdl -o still.png --frame {frame}"), 0);
        image::Frame::from_parts(sandbox.picture("still.png"), 0, 0, image::Delay::from_numer_denom_ms(milliseconds, 1))
    });
    let file = fs::File::create(sandbox.path("merged.gif")).unwrap();
    image::codecs::gif::GifEncoder::new(file).encode_frames(stored).unwrap();
    for frame in 0..6 {
        sandbox.run(&format!("compare a.mdl merged.gif --frame {frame}"), 0);
    }
}

#[test]
fn stages_lists_each_stage_with_its_place_in_the_source() {
    let source = "frames 3\nvary k 0 2 0 1\nfor i 1 2 { sphere (100 * i) 9 0 5 }\n";
    let stages = Sandbox::with(source).json("stages a.mdl --frame 1", 0);
    let last = stages["operations"].as_array().unwrap().last().unwrap();
    let at = |end: &str| last["span"][end].as_u64().unwrap() as usize;
    assert_eq!((&source[at("start")..at("end")], &last["numbers"][0]), ("sphere (100 * i) 9 0 5", &200.0.into()));
    assert_eq!((&stages["tokens"][0]["text"], &stages["tree"][2]["label"]), (&"frames".into(), &"for".into()));
    assert_eq!(stages["symbols"][0]["name"], "k");
    assert_eq!(stages["knobs"][0]["values"], serde_json::json!([0.0, 0.5, 1.0]));
}

#[test]
fn pov_ray_source_is_written_when_named_or_when_the_script_asks() {
    let sandbox =
        Sandbox::with("basename spin\nframes 2\nvary k 0 1 0 1\nmove 90 0 0 k\nsphere 0 9 0 50\ngenerate_rayfiles");
    sandbox.run("render a.mdl -o x.pov --frame 1", 0);
    assert!(!sandbox.path("spin000.pov").exists());
    sandbox.run("render a.mdl", 0);
    let [named, first, second] =
        ["x.pov", "spin000.pov", "spin001.pov"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap());
    assert!(named.contains("camera") && named == second && named != first);
}
