use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub const TRIANGLE: &str = "v 0 0 0\nv 900 0 0\nv 0 900 0\nf 1 2 3";

/// A working folder called `work`, inside a folder that scripts must not reach.
pub struct Sandbox(pub tempfile::TempDir);

impl Sandbox {
    pub fn with(script: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("a.mdl", script);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Checks the exit status, and gives all that was printed.
    pub fn run(&self, arguments: &str, status: i32) -> String {
        self.finish(self.command(arguments), status)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mdl"));
        command.args(arguments.split(' ')).current_dir(self.path(""));
        command
    }

    /// Runs a line of the shell, in which `mdl` is the command under test.
    pub fn shell(&self, line: &str, status: i32) -> String {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("mdl() {{ \"$0\" \"$@\"; }}\n{line}"), env!("CARGO_BIN_EXE_mdl")])
            .current_dir(self.path(""));
        self.finish(command, status)
    }

    #[track_caller]
    fn finish(&self, mut command: Command, status: i32) -> String {
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{printed:.2000}");
        printed
    }

    /// The names in the working folder, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(arguments, status)).unwrap()
    }

    pub fn rendered(&self) -> image::RgbaImage {
        self.run("render a.mdl -o rendered.png", 0);
        self.picture("rendered.png")
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn is_lit(&self, name: &str, x: u32, y: u32) -> bool {
        self.picture(name).get_pixel(x, y)[0] > 30
    }
}
