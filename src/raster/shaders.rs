//! The three ways to colour a triangle. They differ in when the lighting is worked out:
//! flat for each triangle, Gouraud for each vertex, and Phong for each pixel.

use super::Output;
use crate::geometry::clusters::FourVertices;
use crate::image::Pixel;
use crate::math::lanes::{Mat3x4, Vec3x4, set_lanes};
use crate::math::normal_matrix;
use crate::scene::{Placed, Scene, Shading};
use crate::shade::{Lighting, Lit, Surface, SurfacePoints, Visibility, to_pixels};
use glam::{Vec2, Vec3};
use wide::{f32x4, u32x4};

/// Four pixels that have passed the depth test.
#[derive(Clone, Copy)]
pub struct Fragments<const N: usize> {
    pub varyings: [[f32x4; 4]; N],
    pub uv_steps: [[f32x4; 2]; 2],
    /// A bit for each lane that is in use.
    pub lanes: u32,
    pub depths: f32x4,
    pub offsets: [u32; 4],
    /// Each one's triangle, as its place in the clustered mesh.
    pub triangles: [usize; 4],
}

impl<const N: usize> Default for Fragments<N> {
    #[inline(always)]
    fn default() -> Self {
        let zero = f32x4::ZERO;
        Self {
            varyings: [[zero; 4]; N],
            uv_steps: [[zero; 2]; 2],
            lanes: 0,
            depths: zero,
            offsets: [0; 4],
            triangles: [0; 4],
        }
    }
}

/// One shaded sample of one triangle.
pub struct Fragment<'a> {
    pub offset: u32,
    pub depth: f32,
    /// Its place in the mesh's list of triangles.
    pub triangle: u32,
    /// From 0 to 255, and the share of what is behind that shows through.
    pub color: Vec3,
    pub through: f32,
    /// What it was shaded from: this lane of these points. In Gouraud shading the normal holds the blended colour.
    pub points: &'a SurfacePoints,
    pub lane: usize,
}

/// Hands `N` groups of four values from each vertex to the pixels around it. With none, a triangle has one colour.
pub trait Shader<const N: usize> {
    /// Whether it can be used with perspective and textures. The first two groups then end in u and v.
    const IS_GENERAL: bool = false;

    fn face_colors(&self, _normals: Vec3x4) -> u32x4 {
        u32x4::ZERO
    }

    /// `place` is where the four are in the clustered mesh.
    fn vertices(&self, vertices: &FourVertices, place: usize) -> [[f32x4; 4]; N];

    /// For a shader with one varying, which needs nothing else: turns many blended vectors into pixels.
    fn light_all(&self, _vectors: &mut [Vec3x4], _pixels: &mut [u32x4]) {}

    /// For a general shader.
    fn fragments(&mut self, _fragments: &Fragments<N>) -> u32x4 {
        u32x4::ZERO
    }

    /// Whether its colours and depths go on the canvas.
    fn writes(&self) -> bool {
        true
    }

    fn is_textured(&self) -> bool {
        false
    }
}

#[inline(always)]
fn normals_to_world(placed: &Placed, reversed: bool) -> Mat3x4 {
    Mat3x4::splat(normal_matrix(placed.item.model.matrix3) * placed.normal_sign(reversed))
}

#[inline(always)]
fn vector([x, y, z, _]: [f32x4; 4]) -> Vec3x4 {
    Vec3x4 { x, y, z }
}

#[inline(always)]
fn with(vector: Vec3x4, last: f32x4) -> [f32x4; 4] {
    [vector.x, vector.y, vector.z, last]
}

pub enum FlatShader<'a> {
    Lit(Mat3x4, &'a Lighting),
    Constant(Pixel),
}

impl<'a> FlatShader<'a> {
    pub fn lit(placed: &Placed, lighting: &'a Lighting, reversed: bool) -> Self {
        Self::Lit(normals_to_world(placed, reversed), lighting)
    }
}

impl Shader<0> for FlatShader<'_> {
    #[inline(always)]
    fn face_colors(&self, normals: Vec3x4) -> u32x4 {
        match self {
            Self::Lit(to_world, lighting) => to_pixels(lighting.by_normal(to_world.apply(normals).normalize())),
            Self::Constant(pixel) => u32x4::splat(*pixel),
        }
    }

    #[inline(always)]
    fn vertices(&self, _: &FourVertices, _: usize) -> [[f32x4; 4]; 0] {
        []
    }
}

/// Blends colours between vertices for Gouraud shading, and normals for Phong shading.
pub struct SmoothShader<'a> {
    to_world: Mat3x4,
    lighting: &'a Lighting,
    is_gouraud: bool,
}

impl<'a> SmoothShader<'a> {
    pub fn new(placed: &Placed, lighting: &'a Lighting, reversed: bool) -> Self {
        Self {
            to_world: normals_to_world(placed, reversed),
            lighting,
            is_gouraud: placed.instance.shading == Shading::Gouraud,
        }
    }
}

/// A vertex's colour is capped before it is blended, as in the course.
#[inline(always)]
fn capped(color: Vec3x4) -> Vec3x4 {
    color.map(|channel| channel.fast_min(f32x4::splat(255.0)))
}

impl Shader<1> for SmoothShader<'_> {
    #[inline(always)]
    fn vertices(&self, vertices: &FourVertices, _: usize) -> [[f32x4; 4]; 1] {
        let normal = self.to_world.apply(vertices.normals).normalize();
        [with(if self.is_gouraud { capped(self.lighting.by_normal(normal)) } else { normal }, f32x4::ZERO)]
    }

    #[inline(never)]
    fn light_all(&self, vectors: &mut [Vec3x4], pixels: &mut [u32x4]) {
        if !self.is_gouraud {
            vectors.iter_mut().for_each(|normal| *normal = normal.normalize());
            self.lighting.by_normals(vectors);
        }
        pixels.iter_mut().zip(vectors).for_each(|(pixels, color)| *pixels = to_pixels(*color));
    }
}

/// Any shading mode with everything: perspective, point lights, shadows, textures, vertex colours and translucency.
/// Where the other two shaders can be used, it gives the same bits as they do.
pub struct GeneralShader<'a, 'b> {
    scene: &'a Scene,
    surface: Surface<'a>,
    points_to_world: (Mat3x4, Vec3x4),
    normals_to_world: Mat3x4,
    shading: Shading,
    shadows: &'a dyn Visibility,
    output: &'a mut Output<'b>,
}

impl Placed<'_> {
    /// The shading that is really used. Shadows, reflections and clear glass cannot be told from three corners.
    pub fn shading_in(&self, scene: &Scene) -> Shading {
        let needs_pixels = scene.shadows || self.material.reflect > 0.0 || self.is_translucent();
        if self.instance.shading == Shading::Gouraud && needs_pixels { Shading::Phong } else { self.instance.shading }
    }
}

impl<'a, 'b> GeneralShader<'a, 'b> {
    pub fn new(
        scene: &'a Scene,
        placed: Placed<'a>,
        lighting: &'a Lighting,
        reversed: bool,
        shadows: &'a dyn Visibility,
        output: &'a mut Output<'b>,
    ) -> Self {
        let model = &placed.item.model;
        Self {
            scene,
            surface: Surface { placed, lighting },
            points_to_world: (Mat3x4::splat(model.matrix3), Vec3x4::splat(model.translation.as_vec3())),
            normals_to_world: normals_to_world(&placed, reversed),
            shading: placed.shading_in(scene),
            shadows,
            output,
        }
    }
}

impl Shader<3> for GeneralShader<'_, '_> {
    const IS_GENERAL: bool = true;

    #[inline(always)]
    fn vertices(&self, vertices: &FourVertices, place: usize) -> [[f32x4; 4]; 3] {
        let (clustered, zero) = (self.surface.placed.mesh, f32x4::ZERO);
        let (mesh, indices) = (&clustered.mesh, &clustered.vertex_indices[place]);
        let position = self.points_to_world.0.apply(vertices.positions) + self.points_to_world.1;
        let mut normal = self.normals_to_world.apply(vertices.normals).normalize();
        let (mut uvs, mut color) = ([Vec2::ZERO; 4], Vec3x4::splat(Vec3::ONE));
        if self.is_textured() {
            let own = |lane: usize| mesh.uvs.get(indices[lane] as usize).copied();
            uvs =
                [0, 1, 2, 3].map(|lane| self.surface.uv(own(lane), vertices.positions.lane(lane), position.lane(lane)));
        }
        if !self.surface.placed.colors().is_empty() {
            color = Vec3x4::from_lanes(indices.map(|index| self.surface.placed.colors()[index as usize]));
        }
        if self.shading == Shading::Gouraud {
            let to_eye = self.surface.lighting.to_eye(position);
            let points =
                SurfacePoints { position, normal, to_eye, color, uv: [zero; 2], uv_steps: [[zero; 2]; 2], lanes: 0 };
            let lit = self.surface.light(&points, self.shadows);
            normal = capped(lit.body + lit.gloss);
        }
        [with(normal, uvs.map(|uv| uv.x).into()), with(position, uvs.map(|uv| uv.y).into()), with(color, f32x4::ONE)]
    }

    #[inline(never)]
    fn fragments(&mut self, fragments: &Fragments<3>) -> u32x4 {
        let (mesh, [first, second, third]) = (self.surface.placed.mesh, &fragments.varyings);
        let face_normal = |triangle: usize| mesh.triangles[triangle / 4].planes.linear.lane(triangle % 4);
        let normal = match self.shading {
            Shading::Flat => {
                self.normals_to_world.apply(Vec3x4::from_lanes(fragments.triangles.map(face_normal))).normalize()
            }
            Shading::Gouraud => vector(*first),
            _ => vector(*first).normalize(),
        };
        let position = vector(*second);
        let to_eye = self.surface.lighting.to_eye(position);
        let color = if self.surface.placed.colors().is_empty() { Vec3x4::splat(Vec3::ONE) } else { vector(*third) };
        let points = SurfacePoints {
            position,
            normal,
            to_eye,
            color,
            uv: [first[3], second[3]],
            uv_steps: fragments.uv_steps,
            lanes: fragments.lanes,
        };
        let lit = match self.shading {
            Shading::Gouraud => Lit { body: normal, gloss: Vec3x4::default() },
            _ => self.surface.light(&points, self.shadows),
        };
        let mut shaded = self.surface.shade(&points, lit);
        if shaded.reflectance != Vec3::ZERO {
            // A rasterizer sees one triangle at a time, so all that it can mirror is what lies infinitely far away.
            let mirrored = normal * (normal.dot(to_eye) * 2.0) - to_eye;
            let seen = Vec3x4::from_lanes([0, 1, 2, 3].map(|lane| self.scene.surroundings(mirrored.lane(lane))));
            shaded.color = shaded.color + seen * Vec3x4::splat(shaded.reflectance);
        }
        if let Output::Fragments(_, collect) = self.output {
            for lane in set_lanes(fragments.lanes) {
                let (place, of) = (fragments.triangles[lane], |values: f32x4| values.as_array()[lane]);
                let (offset, triangle, color) =
                    (fragments.offsets[lane], mesh.triangle_indices[place / 4][place % 4], shaded.color.lane(lane));
                collect(&Fragment {
                    offset,
                    depth: of(fragments.depths),
                    triangle,
                    color,
                    through: of(shaded.through),
                    points: &points,
                    lane,
                });
            }
        }
        to_pixels(shaded.color)
    }

    #[inline(always)]
    fn writes(&self) -> bool {
        matches!(self.output, Output::Canvas)
    }

    #[inline(always)]
    fn is_textured(&self) -> bool {
        self.surface.placed.material.texture.is_some()
    }
}
