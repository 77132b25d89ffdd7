//! `mdl check`: runs every frame of each script, draws nothing, and reports.

use crate::Failure;
use crate::report::{self, Report};
use crate::script::Script;
use mdl_playground::View;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .mdl files
    #[arg(value_name = "SCRIPT", required = true)]
    scripts: Vec<PathBuf>,
    /// Print one JSON array, with an object for each diagnostic
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut objects = Vec::new();
    let mut check = |path: &Path| {
        let script = Script::open(path)?;
        let mut engine = script.engine();
        for frame in 0..engine.timeline().frames {
            engine.scene(frame, &View::default());
        }
        let report = Report::new(&script, engine.diagnostics());
        if arguments.json {
            objects.extend(report.json());
        } else {
            report.show(std::io::stdout());
        }
        report.verdict()
    };
    let failures = arguments.scripts.iter().filter_map(|path| check(path).map_err(Failure::report).err()).count();
    if arguments.json {
        report::print(&format!("{:#}", serde_json::Value::Array(objects)))?;
    }
    if failures > 0 { Err(Failure::Reported) } else { Ok(()) }
}
