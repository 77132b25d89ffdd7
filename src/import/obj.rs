//! Wavefront OBJ: lists of positions (`v`), normals (`vn`) and texture coordinates (`vt`), and faces (`f`) whose
//! corners index them as `v/vt/vn`, counting from 1, or back from the latest if negative.

use super::faces::{Corner, Faces, Lists, NONE};
use super::scan::{self, Words, quote};
use super::{ImportError, Result, Workshop, mtl};
use glam::{Mat4, Vec2, Vec3};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Reader {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec3>,
    faces: Faces,
    corners: Vec<Corner>,
    /// Faces that came before their vertices, with their line and group.
    early_faces: Vec<(usize, usize, Vec<Corner>)>,
    libraries: Vec<String>,
    /// Each material's group of faces. Group 0 has no material.
    groups: FxHashMap<String, usize>,
    group: usize,
}

pub fn read(text: &str, workshop: &mut Workshop) -> Result<()> {
    let mut reader = Reader::default();
    let mut lines = scan::lines(text);
    let mut joined = String::new();
    while let Some((number, mut line)) = lines.next() {
        // A backslash continues a statement on the next line. A comment may just end in a Windows folder.
        if line.ends_with('\\') && !line.contains('#') {
            joined.clear();
            while let Some(start) = line.strip_suffix('\\') {
                joined.extend([start, " "]);
                line = lines.next().map_or("", |(_, next)| next);
            }
            joined.push_str(line);
            line = &joined;
        }
        reader.statement(number, Words(line), workshop).map_err(|error| error.on_line(number))?;
    }
    reader.finish(workshop)
}

impl Reader {
    fn statement(&mut self, line: usize, mut words: Words, workshop: &mut Workshop) -> Result<()> {
        match words.next().unwrap_or_default() {
            "" | "o" | "g" | "s" | "mg" | "vp" => {}
            "v" | "V" => self.vertex(words)?,
            // Exporters write `nan` for the normal of a face with no area. It is mended later.
            "vn" | "VN" => self.normals.push(words.vector().unwrap_or_default()),
            "vt" | "VT" => self.uvs.push(Vec2::new(words.number()?, words.next().map_or(Ok(0.0), scan::number)?)),
            "f" | "F" | "fo" => self.face(line, words)?,
            "mtllib" => self.libraries.push(words.name().to_owned()),
            "usemtl" => {
                let next = self.groups.len() + 1;
                self.group = *self.groups.entry(mtl::material_name(words)).or_insert(next);
            }
            "l" | "p" => workshop.skipped("lines and points are"),
            "curv" | "curv2" | "surf" | "cstype" | "deg" | "parm" | "trim" | "hole" | "end" => {
                workshop.skipped("free-form curves and surfaces are");
            }
            other => workshop.skipped(&format!("lines that start with {} are", quote(other))),
        }
        Ok(())
    }

    /// `x y z`, then perhaps a weight, which only curves use, or a colour.
    fn vertex(&mut self, mut words: Words) -> Result<()> {
        self.positions.push(words.vector()?);
        if let (Some(r), Some(g), Some(b)) = (words.next(), words.next(), words.next()) {
            self.colors.resize(self.positions.len() - 1, Vec3::ONE);
            self.colors.push(Vec3::new(scan::number(r)?, scan::number(g)?, scan::number(b)?));
        }
        Ok(())
    }

    fn face(&mut self, line: usize, words: Words) -> Result<()> {
        self.corners.clear();
        for word in words {
            let corner = self.corner(word).ok_or_else(|| {
                ImportError::new(format!("{} is not a corner; vertices count from 1, or back from -1", quote(word)))
            })?;
            self.corners.push(corner);
        }
        if self.corners.iter().all(|corner| (corner.position as usize) < self.positions.len()) {
            return self.faces.add(self.group, &self.corners, &self.positions);
        }
        self.early_faces.push((line, self.group, self.corners.clone()));
        Ok(())
    }

    fn corner(&self, word: &str) -> Option<Corner> {
        let mut fields = word.as_bytes().split(|&byte| byte == b'/');
        let position = index(fields.next()?, self.positions.len())?;
        let mut optional = |count| fields.next().and_then(|field| index(field, count)).unwrap_or(NONE);
        Some(Corner { position, uv: optional(self.uvs.len()), normal: optional(self.normals.len()), color: position })
    }

    fn finish(mut self, workshop: &mut Workshop) -> Result<()> {
        let count = self.positions.len();
        for (line, group, corners) in &self.early_faces {
            let last = corners.iter().map(|corner| corner.position as usize + 1).max().unwrap_or(0);
            if last > count {
                let cause = format!("a face uses vertex {last}, but the file has {count}");
                return Err(ImportError::new(cause).on_line(*line));
            }
            self.faces.add(*group, corners, &self.positions).map_err(|error| error.on_line(*line))?;
        }
        // Scanners write colours from 0 to 255.
        if self.colors.iter().any(|color| color.max_element() > 2.0) {
            self.colors.iter_mut().for_each(|color| *color /= 255.0);
        }
        self.colors.iter_mut().for_each(|color| *color = color.clamp(Vec3::ZERO, Vec3::ONE));
        let mut looks = mtl::looks(&self.libraries, &self.groups, workshop);
        let lists = Lists { positions: &self.positions, normals: &self.normals, uvs: &self.uvs, colors: &self.colors };
        workshop.add_all(self.faces.into_parts(lists, |group| looks[group].take()), Mat4::IDENTITY)
    }
}

/// The place, from 0, that `field` names in a list that so far has `count` entries.
#[inline]
fn index(field: &[u8], count: usize) -> Option<u32> {
    let whole = |digits: &[u8]| {
        let add_digit = |sum: u32, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + u32::from(digit - b'0'));
        if digits.len() < 10 { digits.iter().try_fold(0, add_digit).filter(|&value| value > 0) } else { None }
    };
    match field {
        [b'-', digits @ ..] => (count as u32).checked_sub(whole(digits)?),
        [b'+', digits @ ..] | digits => Some(whole(digits)? - 1),
    }
}
