//! Slow motion: one statement's shape, drawn a step at a time by an algorithm of the reader's choice.

mod areas;
mod clipping;
mod outlines;
mod visibility;

pub use clipping::{cohen_sutherland, outcode};
pub use outlines::dda;

use super::moment::edges;
use super::{flat, place, projection_of, reports};
use crate::diagnostic::Span;
use crate::lang::Command;
use crate::math::decimal;
use crate::scene::{Algorithm, Figure, Item, Scene, Shape};
use glam::{DVec2, DVec3, IVec2};

/// An algorithm that covers an area is shown within this many pixels of the chosen one.
const REACH: i32 = 20;
const MOST_STEPS: usize = 5000;

reports! {
    pub struct Replay {
        pub algorithm: Algorithm,
        pub span: Span,
        /// One sentence on what is being drawn and what to watch.
        pub summary: String,
        /// The pixels to magnify: left, bottom, and one past the right and the top.
        pub bounds: [i32; 4],
        /// What is on the grid before the first step.
        pub backdrop: Vec<Run>,
        /// The true shape, to draw over the grid: x0, y0, x1, y1. A pixel's centre is at its coordinates plus a half.
        pub guides: Vec<[f64; 4]>,
        pub columns: Vec<&'static str>,
        pub steps: Vec<ReplayStep>,
    }

    pub struct ReplayStep {
        /// One for each column.
        pub values: Vec<String>,
        /// The pixels that it sets, which stay.
        pub runs: Vec<Run>,
        /// The pixel that it is deciding about, and lines that show only during this step.
        pub cursor: Option<[i32; 2]>,
        pub lines: Vec<[f64; 4]>,
    }

    /// `length` pixels rightward from (x, y). With no colour they take the page's ink.
    pub struct Run {
        pub x: i32,
        pub y: i32,
        pub length: i32,
        pub color: Option<[u8; 3]>,
    }

    /// A line of the script that drew something, and the algorithms that apply to it.
    pub struct Subject {
        pub span: Span,
        pub line: u32,
        pub algorithms: Vec<Algorithm>,
    }
}

impl Run {
    fn dot(at: IVec2) -> Self {
        Self { x: at.x, y: at.y, length: 1, color: None }
    }
}

impl ReplayStep {
    fn new(numbers: &[f64], words: &[&str], runs: Vec<Run>) -> Self {
        let values =
            numbers.iter().map(|number| decimal(*number)).chain(words.iter().map(|word| word.to_string())).collect();
        Self { values, cursor: runs.first().map(|run| [run.x, run.y]), runs, lines: Vec::new() }
    }
}

fn segment(from: DVec2, to: DVec2) -> [f64; 4] {
    [from.x, from.y, to.x, to.y]
}

/// The shape being replayed.
struct Target<'a> {
    scene: &'a Scene,
    index: usize,
    item: &'a Item,
    algorithm: Algorithm,
    /// The pixel that the reader chose, which picks one of the shape's lines or triangles.
    chosen: Option<DVec2>,
}

impl Target<'_> {
    fn place(&self, point: DVec3) -> Option<DVec3> {
        place(self.scene, &projection_of(self.scene, self.item), point)
    }

    /// A solid's triangles that face the eye, in the picture, counter-clockwise.
    fn triangles(&self) -> Vec<[DVec3; 3]> {
        triangles_of(self.scene, self.item)
    }

    /// The triangle nearest to the chosen pixel, or else the largest.
    fn triangle(&self) -> Option<[DVec3; 3]> {
        let badness = |[a, b, c]: &[DVec3; 3]| match self.chosen {
            // How far it is outside the worst edge, which is negative inside.
            Some(chosen) => [(a, b), (b, c), (c, a)]
                .map(|(from, to)| (chosen - from.truncate()).perp_dot((to - from).truncate().normalize_or_zero()))
                .into_iter()
                .fold(f64::MIN, f64::max),
            None => -(b - a).cross(c - a).z,
        };
        self.triangles().into_iter().min_by(|a, b| badness(a).total_cmp(&badness(b)))
    }

    /// The line nearest to the chosen pixel, or else the longest.
    fn line(&self) -> Option<[DVec2; 2]> {
        let lines: Vec<[DVec3; 2]> = match self.item.figure() {
            Some(figure) => {
                edges(figure).into_iter().filter_map(|[from, to]| Some([self.place(from)?, self.place(to)?])).collect()
            }
            None => self.triangle().map(|[a, b, c]| vec![[a, b], [b, c], [c, a]])?,
        };
        let badness = |[from, to]: &[DVec2; 2]| match self.chosen {
            Some(chosen) => chosen.distance(
                from.lerp(*to, ((chosen - from).dot(to - from) / from.distance_squared(*to).max(1e-9)).clamp(0.0, 1.0)),
            ),
            None => -from.distance(*to),
        };
        lines.into_iter().map(|line| line.map(DVec3::truncate)).min_by(|a, b| badness(a).total_cmp(&badness(b)))
    }

    /// The part of the picture to show an area in: all of `points` if they are close together.
    fn window(&self, points: impl Iterator<Item = DVec2> + Clone) -> [i32; 4] {
        let size = IVec2::new(self.scene.width as i32, self.scene.height as i32);
        let [left, bottom, right, top] = bounds_of(points.clone());
        let (low, high) =
            (IVec2::new(left, bottom).clamp(IVec2::ZERO, size), IVec2::new(right, top).clamp(IVec2::ZERO, size));
        let middle =
            self.chosen.unwrap_or(points.clone().sum::<DVec2>() / points.count() as f64).as_ivec2().clamp(low, high);
        let (low, high) = if (high - low).max_element() <= 3 * REACH {
            (low, high)
        } else {
            (low.max(middle - REACH), high.min(middle + REACH))
        };
        [low.x, low.y, high.x, high.y]
    }

    fn replay(
        &self,
        summary: String,
        bounds: [i32; 4],
        guides: Vec<[f64; 4]>,
        columns: &[&'static str],
        mut steps: Vec<ReplayStep>,
    ) -> Replay {
        let summary = if steps.len() > MOST_STEPS {
            format!("{summary} Only the first {MOST_STEPS} steps are shown.")
        } else {
            summary
        };
        steps.truncate(MOST_STEPS);
        Replay {
            algorithm: self.algorithm,
            span: self.item.span,
            summary,
            bounds,
            backdrop: Vec::new(),
            guides,
            columns: columns.into(),
            steps,
        }
    }
}

fn triangles_of(scene: &Scene, item: &Item) -> Vec<[DVec3; 3]> {
    let Shape::Instance(instance) = &item.shape else { return Vec::new() };
    let (mesh, projection) = (&scene.meshes[instance.mesh as usize].mesh, projection_of(scene, item));
    let placed: Vec<Option<DVec3>> = mesh
        .positions
        .iter()
        .map(|point| place(scene, &projection, point.as_dvec3()).filter(|at| at.truncate().length() < 1e5))
        .collect();
    let facing = |[a, b, c]: &[u32; 3]| {
        let [a, b, c] = [placed[*a as usize]?, placed[*b as usize]?, placed[*c as usize]?];
        let is_clockwise = (b - a).cross(c - a).z < 0.0;
        (instance.two_sided || is_clockwise == instance.mirrored).then_some(if is_clockwise {
            [a, c, b]
        } else {
            [a, b, c]
        })
    };
    mesh.triangles.iter().filter_map(facing).collect()
}

/// With a margin of two pixels.
fn bounds_of(points: impl Iterator<Item = DVec2>) -> [i32; 4] {
    let (low, high) =
        points.fold((DVec2::splat(1e5), DVec2::splat(-1e5)), |(low, high), point| (low.min(point), high.max(point)));
    let [low, high] =
        [low - 2.0, high + 3.0].map(|corner| corner.clamp(DVec2::splat(-1e5), DVec2::splat(1e5)).floor().as_ivec2());
    [low.x, low.y, high.x.max(low.x), high.y.max(low.y)]
}

fn ring_guides(ring: &[DVec3]) -> Vec<[f64; 4]> {
    (0..ring.len())
        .map(|at| [flat(ring[at]), flat(ring[(at + 1) % ring.len()])])
        .map(|[[a, b], [c, d]]| [a, b, c, d])
        .collect()
}

fn algorithms_for(item: &Item, command: Option<Command>) -> Vec<Algorithm> {
    use Algorithm::*;
    const LINES: &[Algorithm] = &[Bresenham, Dda, CohenSutherland, LiangBarsky];
    let (own, of_lines): (&[Algorithm], &[Algorithm]) = match (item.figure(), command) {
        (None, _) => (&[BarycentricFill, ScanlineFill, ZBuffer, ScanlineVisibility], LINES),
        (Some(Figure::Ellipse { .. }), _) | (_, Some(Command::Circle)) => (&[MidpointEllipse], &[]),
        (Some(Figure::Flood { boundary: None, .. }), _) => (&[FloodFill, BoundaryFill], &[]),
        (Some(Figure::Flood { .. }), _) => (&[BoundaryFill, FloodFill], &[]),
        (_, Some(Command::Bezier)) => (&[DeCasteljau], &[]),
        (Some(Figure::Path { rings, closed: true, .. }), _) if rings.concat().len() == 3 => {
            (&[ScanlineFill, BarycentricFill], LINES)
        }
        (Some(Figure::Path { closed: true, .. }), _) => (&[ScanlineFill], LINES),
        (Some(Figure::Path { .. }), _) => (&[], LINES),
        _ => (&[], &[]),
    };
    [own, of_lines].concat()
}

/// Each statement in the picture that can be replayed, with the first item that it drew.
fn targets(source: &str, scene: &Scene) -> Vec<(Subject, usize)> {
    let commands: rustc_hash::FxHashMap<Span, Command> = scene
        .notes
        .iter()
        .flat_map(|notes| &notes.operations)
        .map(|operation| (operation.span, operation.command))
        .collect();
    let line_ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    let subject = |index: usize| {
        let item = &scene.items[index];
        let line = line_ends.partition_point(|end| *end < item.span.start as usize) as u32 + 1;
        (Subject { span: item.span, line, algorithms: algorithms_for(item, commands.get(&item.span).copied()) }, index)
    };
    scene
        .picture
        .clone()
        .filter(|index| seen.insert(scene.items[*index].span))
        .map(subject)
        .filter(|(subject, _)| !subject.algorithms.is_empty())
        .collect()
}

/// For a scene that was built with the inspector open.
pub fn subjects(source: &str, scene: &Scene) -> Vec<Subject> {
    targets(source, scene).into_iter().map(|(subject, _)| subject).collect()
}

/// Replays what the view's `algorithm` and `line` choose. Either may be left out, for the first that fits the other.
pub fn replay(source: &str, scene: &Scene) -> Option<Replay> {
    let settings = &scene.notes.as_ref()?.settings;
    let fits = |subject: &Subject| {
        settings.line.is_none_or(|line| line == subject.line)
            && settings.algorithm.is_none_or(|wanted| subject.algorithms.contains(&wanted))
    };
    let (subject, index) = targets(source, scene).into_iter().find(|(subject, _)| fits(subject))?;
    let chosen = settings.pixel.map(|(x, y)| DVec2::new(x.into(), y.into()) + 0.5);
    let target = Target {
        scene,
        index,
        item: &scene.items[index],
        algorithm: settings.algorithm.unwrap_or(subject.algorithms[0]),
        chosen,
    };
    match target.algorithm {
        Algorithm::Dda | Algorithm::Bresenham => target.straight_line(),
        Algorithm::MidpointEllipse => target.ellipse(),
        Algorithm::DeCasteljau => target.de_casteljau(),
        Algorithm::CohenSutherland | Algorithm::LiangBarsky => target.clipping(),
        Algorithm::ScanlineFill => target.scanline_fill(),
        Algorithm::BarycentricFill => target.barycentric_fill(),
        Algorithm::FloodFill | Algorithm::BoundaryFill => target.flood_fill(),
        Algorithm::ZBuffer => target.z_buffer(),
        Algorithm::ScanlineVisibility => target.scanline_visibility(),
    }
}
