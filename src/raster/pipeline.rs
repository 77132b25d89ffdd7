//! Takes one mesh through the stages, a cluster at a time.

use super::setup::{GUARD_BAND, OUT_OF_BOUNDS, Setup};
use super::shaders::Shader;
use super::tiny::{self, Queue};
use crate::geometry::clusters::{Ball, Cluster, ClusteredMesh, MAX_TRIANGLES, MAX_VERTICES};
use crate::image::canvas::Canvas;
use crate::math::Rect;
use crate::math::lanes::{Row, Vec3x4, set_lanes, settled};
use crate::scene::Projection;
use glam::Vec4;
use wide::{f32x4, u32x4};

/// The most groups of four values that a shader hands from vertices to pixels.
pub const MAX_VARYINGS: usize = 3;

/// One vertex to a register: its place on screen (x, y, depth), and what is to be blended across triangles.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub screen: f32x4,
    pub varyings: [f32x4; MAX_VARYINGS],
}

/// The vertices of the cluster being drawn.
pub struct Vertices {
    pub screen: [f32x4; MAX_VERTICES],
    pub varyings: [[f32x4; MAX_VERTICES]; MAX_VARYINGS],
}

pub struct Scratch {
    pub vertices: Box<Vertices>,
    pub queue: Box<Queue>,
    pub batch: Box<super::spans::Batch>,
}

impl Default for Scratch {
    fn default() -> Self {
        let unset = [f32x4::ZERO; MAX_VERTICES];
        Self {
            vertices: Box::new(Vertices { screen: unset, varyings: [unset; MAX_VARYINGS] }),
            queue: bytemuck::zeroed_box(),
            batch: bytemuck::zeroed_box(),
        }
    }
}

pub struct Pass<'a> {
    pub mesh: &'a ClusteredMesh,
    pub projection: &'a Projection,
    pub scissor: Rect,
    pub canvas: &'a mut Canvas,
    pub scratch: &'a mut Scratch,
    /// The planes of the view that cut through the mesh, scaled so that they measure distance.
    cutting: [Vec4; 5],
    cutting_count: usize,
    /// The first of the current cluster's triangles, counted in fours.
    pub first_four: usize,
}

/// Reads one corner of each of four triangles, and turns them from one vertex to a register to one component to a register.
#[inline(always)]
pub fn gather(from: &[f32x4; MAX_VERTICES], triangles: &[[u8; 4]; 4], corner: usize) -> [f32x4; 4] {
    let of = |lane: usize| from[usize::from(triangles[lane][corner]) % MAX_VERTICES];
    f32x4::transpose([of(0), of(1), of(2), of(3)])
}

impl<'a> Pass<'a> {
    /// `None` when the mesh is wholly out of view.
    #[inline]
    pub fn new(
        mesh: &'a ClusteredMesh,
        projection: &'a Projection,
        scissor: Rect,
        canvas: &'a mut Canvas,
        scratch: &'a mut Scratch,
    ) -> Option<Self> {
        let (mut cutting, mut cutting_count) = ([Vec4::ZERO; 5], 0);
        let (centre, radius) = (mesh.bounds.centre.as_dvec3().extend(1.0), f64::from(mesh.bounds.radius));
        for plane in projection.frustum(scissor, 1.0) {
            let (height, steepness) = (plane.dot(centre), plane.truncate().length_squared());
            if height * height < steepness * radius * radius {
                cutting[cutting_count] = (plane / steepness.sqrt()).as_vec4();
                cutting_count += 1;
            } else if height < 0.0 {
                return None;
            }
        }
        (!scissor.is_empty()).then_some(Self {
            mesh,
            projection,
            scissor,
            canvas,
            scratch,
            cutting,
            cutting_count,
            first_four: 0,
        })
    }

    /// Draws the triangles that run counter-clockwise on screen, or with `reversed` the others.
    #[inline(never)]
    pub fn run<const N: usize, S: Shader<N>>(&mut self, reversed: bool, shader: &mut S) {
        let eye = if reversed { -self.projection.eye() } else { self.projection.eye() };
        let Projection { x, y, depth, w, near, .. } = *self.projection;
        let rows = [Row::splat(x), Row::splat(y), Row::splat(depth), Row::splat(w), Row::splat(near)];
        let view = (eye.as_vec4(), Row::splat(eye), tiny::Bounds::new(self.scissor, self.canvas.width));
        let (rough_eye, eye, scissor) = settled(&view);
        for cluster in &self.mesh.clusters {
            if self.may_show(cluster, *rough_eye) {
                self.transform(cluster, &rows, shader);
                self.draw_triangles(cluster, eye, scissor, reversed, shader);
            }
        }
    }

    #[inline(always)]
    fn may_show(&self, cluster: &Cluster, eye: Vec4) -> bool {
        let Ball { centre, radius } = cluster.bounds;
        let to_eye = eye.truncate() - centre * eye.w;
        let faces_away = cluster.cone_axis.dot(to_eye) < -(cluster.cone_sine * to_eye.length() + eye.w.abs() * radius);
        !faces_away && self.cutting[..self.cutting_count].iter().all(|plane| plane.dot(centre.extend(1.0)) >= -radius)
    }

    #[inline(never)]
    fn transform<const N: usize, S: Shader<N>>(
        &mut self,
        cluster: &Cluster,
        [x, y, depth, w, near]: &[Row; 5],
        shader: &S,
    ) {
        let out = &mut *self.scratch.vertices;
        // The least x and y, and the least of their negatives.
        let mut least = [f32x4::splat(OUT_OF_BOUNDS); 4];
        for (four, at) in cluster.vertices.clone().zip((0..MAX_VERTICES).step_by(4)) {
            let vertices = &self.mesh.vertices[four];
            let position = vertices.positions;
            let mut screen = Vec3x4 { x: x.at(position), y: y.at(position), z: depth.at(position) };
            if self.projection.has_perspective {
                screen = screen * (f32x4::ONE / w.at(position));
            }
            let mut in_bounds = screen.x.abs().simd_lt(GUARD_BAND) & screen.y.abs().simd_lt(GUARD_BAND);
            if self.cutting_count > 0 {
                in_bounds &= near.at(position).simd_ge(f32x4::ZERO);
            }
            let marked = in_bounds.select(screen.x, f32x4::splat(OUT_OF_BOUNDS));
            screen.y &= in_bounds;
            least = [
                least[0].fast_min(marked),
                least[1].fast_min(screen.y),
                least[2].fast_min(-marked),
                least[3].fast_min(-screen.y),
            ];
            out.screen[at..at + 4].copy_from_slice(&f32x4::transpose([marked, screen.y, screen.z, screen.z]));
            for (out, varying) in out.varyings.iter_mut().zip(shader.vertices(vertices, four)) {
                out[at..at + 4].copy_from_slice(&f32x4::transpose(varying));
            }
        }
        if self.canvas.has_stale_tiles() {
            let [a, b, c, d] = f32x4::transpose(least);
            let [left, top, right, bottom] = a.fast_min(b).fast_min(c.fast_min(d)).to_array().map(|edge| edge as i32);
            let around = Rect { left: left - 1, top: top - 1, right: 1 - right, bottom: 1 - bottom };
            self.canvas.freshen(if right > -2 * GUARD_BAND as i32 {
                around.intersect(self.scissor)
            } else {
                self.scissor
            });
        }
    }

    #[inline(never)]
    fn draw_triangles<const N: usize, S: Shader<N>>(
        &mut self,
        cluster: &Cluster,
        eye: &Row,
        scissor: &tiny::Bounds,
        reversed: bool,
        shader: &mut S,
    ) {
        let order = if reversed { [0, 2, 1] } else { [0, 1, 2] };
        self.first_four = cluster.triangles.start;
        // First the fours in which some triangle faces the eye, and then their colours, each in a loop of its own.
        let fours = &self.mesh.triangles[cluster.triangles.clone()];
        let (mut showing, mut count) = ([(0, f32x4::ZERO, u32x4::ZERO); MAX_TRIANGLES / 4], 0);
        for (at, four) in fours.iter().enumerate() {
            let facing = four.facing(eye);
            showing[count % showing.len()] = (at, facing, bytemuck::cast(four.corners));
            count += usize::from(facing.to_bitmask() != 0);
        }
        if N == 0 {
            showing[..count]
                .iter_mut()
                .for_each(|(at, _, labels)| *labels = shader.face_colors(fours[*at].planes.linear));
        }
        for (four, facing, labels) in
            showing[..count].iter().map(|(at, facing, labels)| (&fours[*at], *facing, *labels))
        {
            let screen = &self.scratch.vertices.screen;
            let corners = [
                gather(screen, &four.corners, 0),
                gather(screen, &four.corners, order[1]),
                gather(screen, &four.corners, order[2]),
            ];
            let setup = Setup::new(&corners);
            let (wild, small, large) = setup.classify(facing, scissor);
            if (wild | small | large).to_bitmask() == 0 {
                continue;
            }
            if small.to_bitmask() != 0 {
                self.scratch.queue.add::<N>(&setup, small, labels, scissor);
                if self.scratch.queue.is_nearly_full() {
                    self.drain_queue(order, shader);
                }
            }
            if (wild | large).to_bitmask() != 0 {
                self.draw_large(setup, [wild.to_bitmask(), large.to_bitmask()], &four.corners, labels, order, shader);
            }
        }
        self.drain_queue(order, shader);
    }

    #[inline(never)]
    fn draw_large<const N: usize, S: Shader<N>>(
        &mut self,
        setup: Setup,
        [wild, large]: [u32; 2],
        triangles: &[[u8; 4]; 4],
        labels: u32x4,
        order: [usize; 3],
        shader: &mut S,
    ) {
        let depth = setup.depth_plane();
        for lane in set_lanes(wild | large) {
            let place = |corner: usize| usize::from(triangles[lane][order[corner] % 4]) % MAX_VERTICES;
            let places = [place(0), place(1), place(2)];
            let mut corners = [Vertex::default(); 3];
            for (corner, place) in corners.iter_mut().zip(places) {
                corner.screen = self.scratch.vertices.screen[place];
                (0..N).for_each(|group| corner.varyings[group] = self.scratch.vertices.varyings[group][place]);
            }
            if large >> lane & 1 == 1 {
                self.fill((&setup, &depth), lane, &corners, labels.as_array()[lane], shader);
            } else {
                let in_mesh = self.mesh.mesh.triangles[self.triangle_index(triangles[lane][3]) as usize];
                let positions = self.mesh.mesh.corners(order.map(|corner| in_mesh[corner]));
                for piece in super::clip::clip_triangle(corners, positions, self.projection) {
                    let splat = |corner: Vertex| corner.screen.to_array().map(f32x4::splat);
                    let setup = Setup::new(&piece.map(splat));
                    self.fill((&setup, &setup.depth_plane()), 0, &piece, labels.as_array()[lane], shader);
                }
            }
        }
    }

    /// Where a triangle of the current cluster is in the mesh.
    pub fn triangle_index(&self, place: u8) -> u32 {
        self.mesh.triangle_indices[self.first_four + usize::from(place / 4)][usize::from(place % 4)]
    }
}
