//! PPM (P3 and P6) and its grey form (P2 and P5). Students write these from their own programs, so each fault gets a
//! message that names it.

use super::picture::check_sides;
use super::scan::{self, Words, quote};
use super::{ImportError, Result};
use crate::image::{Image, pixel};

struct Header {
    width: u32,
    height: u32,
    maximum: u32,
    channels: usize,
}

impl Header {
    fn read<'a>(words: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        let channels = match words.next() {
            Some((_, "P3" | "p3" | "P6")) => 3,
            Some((_, "P2" | "P5")) => 1,
            _ => return Err(ImportError::new("a PPM file starts with P3 or P6, then a space or a new line").on_line(1)),
        };
        let mut field = |what: &str| {
            let (line, word) = words.next().ok_or_else(|| ImportError::new(format!("the header has no {what}")))?;
            let cause = || format!("the {what} must be a whole number, not {}", quote(word));
            word.parse::<u32>().map_err(|_| ImportError::new(cause()).on_line(line))
        };
        let (width, height, maximum) = (field("width")?, field("height")?, field("maximum colour value")?);
        check_sides(width, height)?;
        if !(1..=65_535).contains(&maximum) {
            return Err(ImportError::new(format!("the maximum colour value is {maximum}; it must be 1 to 65535")));
        }
        Ok(Self { width, height, maximum, channels })
    }

    fn samples(&self) -> usize {
        self.width as usize * self.height as usize * self.channels
    }

    fn level(&self, value: u32) -> Option<u8> {
        (value <= self.maximum).then(|| ((value * 255 + self.maximum / 2) / self.maximum) as u8)
    }

    fn bad_sample(&self, index: usize, found: &str) -> ImportError {
        let (at, width, maximum) = (index / self.channels, self.width as usize, self.maximum);
        let place = format!("the pixel in column {}, row {}", at % width, at / width);
        ImportError::new(format!("{place} has {}; values are whole numbers from 0 to {maximum}", quote(found)))
    }

    fn image(&self, levels: &[u8]) -> Result<Image> {
        let Self { width, height, channels, .. } = *self;
        let (needed, found) = (self.samples(), levels.len());
        if found != needed {
            let fault = if found < needed { "is cut short" } else { "is longer than its header says" };
            let cause =
                format!("the file {fault}: {width} by {height} pixels need {needed} values, and it has {found}");
            return Err(ImportError::new(cause));
        }
        let color = |levels: &[u8]| pixel([levels[0], levels[channels / 2], levels[channels - 1], 255]);
        Ok(Image { width, height, pixels: levels.chunks_exact(channels).map(color).collect() })
    }
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    scan::lines(text).flat_map(|(number, line)| Words(line).map(move |word| (number, word)))
}

pub fn read_text(text: &str) -> Result<Image> {
    let mut words = words(text);
    let header = Header::read(&mut words)?;
    let level = |(index, (line, word)): (usize, (usize, &str))| {
        let value = word.strip_suffix(".0").unwrap_or(word).parse().ok();
        value.and_then(|value| header.level(value)).ok_or_else(|| header.bad_sample(index, word).on_line(line))
    };
    header.image(&words.enumerate().map(level).collect::<Result<Vec<u8>>>()?)
}

pub fn read_binary(bytes: &[u8]) -> Result<Image> {
    // One character for each byte, so that a place in the text is the same place in the file.
    let start: String =
        bytes.iter().take(1 << 16).map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect();
    let mut end = 0;
    let mut words = words(&start).inspect(|(_, word)| end = word.as_ptr().addr() - start.as_ptr().addr() + word.len());
    let header = Header::read(&mut words)?;
    drop(words);
    let sample_bytes = if header.maximum > 255 { 2 } else { 1 };
    let needed = header.samples() * sample_bytes;
    // One white space character ends the header, but a program on Windows writes a line end as two.
    let gap = if bytes[end..].starts_with(b"\r\n") && bytes.len() >= end + 2 + needed { 2 } else { 1 };
    let samples = bytes.get(end + gap..).unwrap_or_default().chunks_exact(sample_bytes).take(header.samples());
    let level = |(index, sample): (usize, &[u8])| {
        let value = sample.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        header.level(value).ok_or_else(|| header.bad_sample(index, &value.to_string()))
    };
    header.image(&samples.enumerate().map(level).collect::<Result<Vec<u8>>>()?)
}
