//! Zip archives, read through the directory at their end.

use super::scan::quote;
use super::{ImportError, Result, within};
use crate::files::base_name;
use crate::limits;

struct Entry<'a> {
    name: String,
    flags: usize,
    method: usize,
    checksum: usize,
    size: usize,
    data: &'a [u8],
}

/// The name and bytes of each file, leaving out folders and the litter that macOS adds. Names never climb with `..`.
pub fn zip(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let damaged = || ImportError::new("this is not a zip, or it is cut short");
    let end = &bytes[memchr::memmem::rfind(bytes, b"PK\x05\x06").ok_or_else(damaged)?..];
    let (count, start) = field(end, 10, 2).zip(field(end, 16, 4)).ok_or_else(damaged)?;
    within(count, limits::ZIP_ENTRIES, "files in a zip")?;
    let mut directory = bytes.get(start..).ok_or_else(damaged)?;
    let entries: Option<Vec<Entry>> = (0..count).map(|_| next_entry(&mut directory, bytes)).collect();
    let mut entries = entries.ok_or_else(damaged)?;
    entries.retain(|entry| {
        !entry.name.starts_with("__MACOSX/") && !["", ".", "..", ".DS_Store"].contains(&base_name(&entry.name))
    });
    let total = entries.iter().fold(0, |total: usize, entry| total.saturating_add(entry.size.max(entry.data.len())));
    within(total, limits::ZIP_BYTES, "bytes in a zip once inflated")?;
    let file = |entry: &Entry| {
        let folders: Vec<&str> = entry.name.split(['/', '\\']).filter(|name| !["", ".", ".."].contains(name)).collect();
        let contents = inflate(entry).map_err(|fault| ImportError::new(format!("{} {fault}", quote(&entry.name))))?;
        Ok((folders.join("/"), contents))
    };
    entries.iter().map(file).collect()
}

/// A little-endian number of `length` bytes.
fn field(record: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(record.get(at..at + length)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

fn next_entry<'a>(directory: &mut &[u8], archive: &'a [u8]) -> Option<Entry<'a>> {
    let record = Some(*directory).filter(|record| record.starts_with(b"PK\x01\x02"))?;
    let name_end = 46 + field(record, 28, 2)?;
    *directory = record.get(name_end + field(record, 30, 2)? + field(record, 32, 2)?..)?;
    let local = archive.get(field(record, 42, 4)?..)?;
    Some(Entry {
        name: super::text(&record[46..name_end]).into_owned(),
        flags: field(record, 8, 2)?,
        method: field(record, 10, 2)?,
        checksum: field(record, 16, 4)?,
        size: field(record, 24, 4)?,
        data: local.get(30 + field(local, 26, 2)? + field(local, 28, 2)?..)?.get(..field(record, 20, 4)?)?,
    })
}

fn inflate(entry: &Entry) -> std::result::Result<Vec<u8>, &'static str> {
    let contents = match entry.method {
        _ if entry.flags & 1 != 0 => return Err("has a password; zip it again without one"),
        0 => Some(entry.data.to_vec()),
        8 => miniz_oxide::inflate::decompress_to_vec_with_limit(entry.data, entry.size.max(1)).ok(),
        _ => return Err("is compressed in an unusual way; zip it again with the usual deflate"),
    };
    contents.filter(|contents| crc32fast::hash(contents) as usize == entry.checksum).ok_or("is damaged")
}
