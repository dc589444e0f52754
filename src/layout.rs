//! The only questions that are asked of a file that may hold a secret: what kind of text it is,
//! and where it has spaces, line ends and markers. The answers are the same for every key.
//!
//! This is for codekem's own programs, and may change in any release.

use alloc::vec::Vec;

use lanes::Mask;
use zeroize::Zeroizing;

/// The first and the last of some bytes in a row.
pub type Range = (u8, u8);

/// Tabs, line ends and the space.
pub const SPACE: [Range; 2] = [(b'\t', b'\r'), (b' ', b' ')];

/// Whether a byte lies in one of the ranges.
pub fn within(byte: u8, ranges: &[Range]) -> Mask {
    ranges.iter().fold(Mask::FALSE, |any, &(first, last)| {
        any | Mask::less(byte.wrapping_sub(first).into(), u32::from(last - first) + 1)
    })
}

/// Whether a condition holds for every part of a file, which tells what kind of file it is.
pub fn all(conditions: impl Iterator<Item = Mask>) -> bool {
    conditions.fold(Mask::TRUE, |all, this| all & this).declassify("a file's kind is no secret")
}

/// Whether every byte lies in one of the ranges.
pub fn all_within(bytes: &[u8], ranges: &[Range]) -> bool {
    all(bytes.iter().map(|&byte| within(byte, ranges)))
}

/// Whether a byte of text is this white space.
pub fn is_space(byte: u8, ranges: &[Range]) -> bool {
    within(byte, ranges).declassify("no character of a key is white space")
}

/// Whether the text is this marker.
pub fn equal(text: &[u8], marker: &[u8]) -> bool {
    Mask::equal_bytes(text, marker).declassify("a key is as good as sure to hold no marker")
}

/// What follows a marker at the start.
pub fn strip_prefix<'a>(text: &'a [u8], marker: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(marker.len())?;
    equal(start, marker).then_some(rest)
}

/// What precedes a marker at the end.
pub fn strip_suffix<'a>(text: &'a [u8], marker: &[u8]) -> Option<&'a [u8]> {
    let (rest, end) = text.split_at(text.len().checked_sub(marker.len())?);
    equal(end, marker).then_some(rest)
}

/// Whether the text begins with a marker.
pub fn starts_with(text: &[u8], marker: &str) -> bool {
    strip_prefix(text, marker.as_bytes()).is_some()
}

/// Where a marker first stands.
pub fn find(text: &[u8], marker: impl AsRef<[u8]>) -> Option<usize> {
    text.windows(marker.as_ref().len()).position(|window| equal(window, marker.as_ref()))
}

/// The text without a byte-order mark, and UTF-16 as a byte to a character. A library's decoder would
/// branch on a key, and leave copies of it.
pub fn narrow(contents: &[u8]) -> Zeroizing<Vec<u8>> {
    let is_unmarked = |high: usize| {
        let is_ascii =
            |unit: &[u8]| within(unit[high], &[(0, 0)]) & within(unit[1 - high], &[(1, 0x7f)]);
        contents.get(..8).is_some_and(|start| all(start.chunks(2).map(is_ascii)))
    };
    let marked = |mark: &[u8]| strip_prefix(contents, mark);
    let (units, unit): (_, fn([u8; 2]) -> u16) = match (marked(b"\xff\xfe"), marked(b"\xfe\xff")) {
        (Some(units), _) => (units, u16::from_le_bytes),
        (_, Some(units)) => (units, u16::from_be_bytes),
        _ if is_unmarked(1) => (contents, u16::from_le_bytes),
        _ if is_unmarked(0) => (contents, u16::from_be_bytes),
        _ => return Zeroizing::new(marked(b"\xef\xbb\xbf").unwrap_or(contents).to_vec()),
    };
    let characters = units.as_chunks().0.iter().map(|&pair| {
        let unit = unit(pair).into();
        let low = Mask::less(unit, 0x100).select(unit, 0xff);
        (Mask::equal(unit, 0xfeff) | Mask::equal(unit, 0xa0)).select(b' '.into(), low) as u8
    });
    Zeroizing::new(characters.collect())
}
