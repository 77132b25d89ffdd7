//! POV-Ray draws our picture from the source that we export.

use crate::sandbox::Sandbox;
use std::process::Command;

const SOLIDS: &str = "size 120 90\nshading raytrace\nbackground navy\n";

#[test]
fn pov_ray_draws_lines_text_views_and_gamma_too() {
    if Command::new("povray").arg("--version").output().is_err() {
        return eprintln!("skipped: POV-Ray is not installed");
    }
    for rest in [
        "sphere 60 45 0 35\nline 0 45 -9 119 50 60 width=5 color=gold\ntext 4 4 \"Label\"",
        "camera 90 70 160 0 0 0 fov=40\ncube 0 0 0 50\nline -90 0 0 90 0 0 width=4\ncamera off\nrect 5 5 40 20 fill=#ff000080",
        "viewport 0 0 60 90\nsphere 50 45 0 40\nviewport 60 0 60 90\nbox 9 70 0 30 30 30 color=red",
        "ellipse 60 45 40 fill=teal\nscale 1 1 0\nsphere 20 20 0 18",
        "gamma 2\nsphere 60 45 0 40\nrect 0 0 30 30 fill=#402010",
    ] {
        let sandbox = Sandbox::with(&format!("{SOLIDS}{rest}"));
        sandbox.run("render a.mdl -o a.pov", 0);
        let source = std::fs::read_to_string(sandbox.path("a.pov")).unwrap();
        let advice = source.lines().next().unwrap().split_once("Render with: ").unwrap().1;
        sandbox.shell(&advice.replace("FILE", "-D +Otheirs.png a.pov"), 0);
        let (ours, theirs) = (sandbox.rendered(), sandbox.picture("theirs.png"));
        let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|n| a[n].abs_diff(b[n]) > 4);
        // The smallest thing that could be left out has 200 pixels.
        let different = ours.pixels().zip(theirs.pixels()).filter(differs).count();
        assert!(different < 40, "{different} pixels differ in\n{rest}");
    }
}
