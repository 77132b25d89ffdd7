//! MTL, the material library beside an OBJ file. A fault here costs colours, never the mesh.

use super::scan::{self, Words, quote};
use super::{Result, Workshop};
use crate::geometry::model::Look;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The look of each group of faces. `groups` numbers the material names from 1.
pub fn looks(libraries: &[String], groups: &FxHashMap<String, usize>, workshop: &mut Workshop) -> Vec<Option<Look>> {
    let mut looks = vec![None; groups.len() + 1];
    let mut all_read = !libraries.is_empty();
    let names: BTreeSet<&str> = libraries.iter().flat_map(|statement| file_names(statement)).collect();
    for name in names {
        let Some(bytes) = workshop.open(name, &["mtl"]) else {
            all_read = false;
            continue;
        };
        let mut current = None;
        for (number, line) in scan::lines(&super::text(&bytes)) {
            let mut words = Words(line);
            let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
            if keyword == "newmtl" {
                current = groups.get(&material_name(words)).map(|&group| looks[group].insert(Look::default()));
            } else if let Some(look) = &mut current
                && let Err(error) = property(look, &keyword, words, workshop)
            {
                workshop.note(format!("part of {} is skipped: {}", quote(name), error.on_line(number)));
            }
        }
    }
    // Maya writes a black colour beside a texture, meaning the texture alone.
    for look in looks.iter_mut().flatten().filter(|look| look.texture.is_some() && look.color == Vec3::ZERO) {
        look.color = Vec3::ONE;
    }
    let undefined = groups.iter().filter(|(_, group)| all_read && looks[**group].is_none()).map(|(name, _)| name).min();
    if let Some(name) = undefined {
        workshop.note(format!("the material {} is not in the .mtl file", quote(name)));
    }
    looks
}

/// The name after `usemtl` or `newmtl`, however it is spaced.
pub fn material_name(words: Words) -> String {
    words.name().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `mtllib` may list several files, or name one that has spaces.
fn file_names(statement: &str) -> Vec<&str> {
    let is_list = statement.split_whitespace().all(|word| super::has_extension(word, "mtl"));
    if is_list { statement.split_whitespace().collect() } else { vec![statement] }
}

fn property(look: &mut Look, keyword: &str, mut words: Words, workshop: &mut Workshop) -> Result<()> {
    match keyword {
        "kd" => look.color = color(words)?,
        "ks" => look.specular = color(words)?,
        "ke" => look.emission = color(words)?,
        "ns" => look.shininess = words.number()?.max(1.0),
        "d" => look.opacity = words.number()?.clamp(0.0, 1.0),
        // Some exporters write `Tr 1` for opaque and others `Tr 0`. Nobody means a material to be invisible.
        "tr" => {
            look.opacity =
                Some(1.0 - words.number()?).filter(|&left| left > 0.0).map_or(look.opacity, |left| left.min(1.0))
        }
        "map_kd" => {
            let name = after_options(words, workshop);
            look.texture = workshop.texture(name);
        }
        _ if keyword.starts_with("map_") || ["bump", "disp", "refl", "norm"].contains(&keyword) => {
            workshop.skipped("texture maps other than colour (map_Kd) are");
        }
        _ => {}
    }
    Ok(())
}

/// Three numbers, or one for a grey.
fn color(mut words: Words) -> Result<Vec3> {
    let color = if words.clone().count() == 1 { Vec3::splat(words.number()?) } else { words.vector()? };
    Ok(color.clamp(Vec3::ZERO, Vec3::ONE))
}

/// The file name that follows options such as `-s 1 1 1` and `-clamp on`.
fn after_options<'a>(mut words: Words<'a>, workshop: &mut Workshop) -> &'a str {
    let mut in_option = false;
    loop {
        let name = words.name();
        match words.next() {
            Some(word) if in_option && (scan::number(word).is_ok() || word == "on" || word == "off") => {}
            Some(word) if word.starts_with('-') && !words.name().is_empty() => in_option = true,
            _ => return name,
        }
        workshop.skipped("the options of map_Kd are");
    }
}
