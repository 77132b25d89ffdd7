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
    let (count, start) = directory(bytes).ok_or_else(damaged)?;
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

/// How many entries the directory has, and where it starts.
fn directory(archive: &[u8]) -> Option<(usize, usize)> {
    let (before, end) = archive.split_at(archive.windows(4).rposition(|mark| mark == b"PK\x05\x06")?);
    // Zip64 has a record with wider numbers. Programs that stream their output use it however small the files are.
    match before.last_chunk::<20>().filter(|locator| locator.starts_with(b"PK\x06\x07")) {
        Some(locator) => archive.get(field(locator, 8, 8)?..).and_then(|end| field(end, 32, 8).zip(field(end, 48, 8))),
        None => field(end, 10, 2).zip(field(end, 16, 4)),
    }
}

/// The Zip64 numbers among an entry's extra fields.
fn wide_numbers(mut extras: &[u8]) -> Option<&[u8]> {
    while field(extras, 0, 2)? != 1 {
        extras = extras.get(4 + field(extras, 2, 2)?..)?;
    }
    extras.get(4..)
}

/// A little-endian number of `length` bytes.
fn field(record: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(record.get(at..at + length)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

fn next_entry<'a>(directory: &mut &[u8], archive: &'a [u8]) -> Option<Entry<'a>> {
    let record = Some(*directory).filter(|record| record.starts_with(b"PK\x01\x02"))?;
    let name_end = 46 + field(record, 28, 2)?;
    *directory = record.get(name_end + field(record, 30, 2)? + field(record, 32, 2)?..)?;
    let mut wide = wide_numbers(&record[name_end..]).unwrap_or_default();
    let mut number = |at| match field(record, at, 4)? {
        0xFFFF_FFFF => field(wide.split_off(..8)?, 0, 8),
        narrow => Some(narrow),
    };
    let (size, packed_size, local) = (number(24)?, number(20)?, archive.get(number(42)?..)?);
    Some(Entry {
        name: super::text(&record[46..name_end]).into_owned(),
        flags: field(record, 8, 2)?,
        method: field(record, 10, 2)?,
        checksum: field(record, 16, 4)?,
        size,
        data: local.get(30 + field(local, 26, 2)? + field(local, 28, 2)?..)?.get(..packed_size)?,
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
