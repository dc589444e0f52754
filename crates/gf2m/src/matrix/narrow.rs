//! [`multiply_vector`](super::multiply_vector) on the `u32` backend, in 256 bytes of memory.
//!
//! Rows that are 32 apart start at the same bit of an aligned `u32`. A *strip* of the vector moves to
//! meet each such class, whose rows then stream past it four at a time.

use lanes::bits::parity;
use lanes::machine::barrier32;
use lanes::{Arena, LANES, Narrow, keep_loop_rolled};

const STREAMS: usize = 4;
const STRIP_WORDS: usize = 8;
const STRIP_BITS: usize = STRIP_WORDS * LANES;

/// A row may start at any bit of its first integer.
const fn reach(columns: usize) -> usize {
    columns + 31
}

const fn strip_words(columns: usize) -> usize {
    if reach(columns) < STRIP_BITS { reach(columns).div_ceil(LANES) } else { STRIP_WORDS }
}

pub(super) const fn room(columns: usize) -> usize {
    Arena::room_for::<Narrow>(strip_words(columns))
}

#[inline(never)]
pub(super) fn multiply_vector(
    matrix: &[u8],
    [rows, columns, stride]: [usize; 3],
    vector: (&[u8], usize),
    sum: &mut [u8],
    mut arena: Arena<'_>,
) {
    let strip = arena.take::<Narrow>(strip_words(columns));
    // Positions in the matrix count from the start of the aligned integer that holds its first byte.
    let early = 8 * (matrix.as_ptr().addr() % 4);
    for skipped in (0..reach(columns)).step_by(STRIP_BITS) {
        let mut moved_by = None;
        for class in 0..rows.min(32) {
            let start = early + class * stride;
            if moved_by.replace(start % 32) != Some(start % 32) {
                load_strip(strip, vector, start % 32, skipped);
            }
            let length = (start % 32 + columns).saturating_sub(skipped).min(STRIP_BITS);
            let factors = &bytemuck::cast_slice(strip)[..length.div_ceil(32)];
            add_class(matrix, [class, rows, (start + skipped) / 32, stride], factors, sum);
        }
    }
}

/// The vector behind `zeros` zeros, less its first `skipped` bits.
#[inline(never)]
fn load_strip(
    strip: &mut [Narrow],
    (vector, offset): (&[u8], usize),
    zeros: usize,
    skipped: usize,
) {
    // Whole words would take several times the stack.
    let start = offset + skipped.saturating_sub(zeros);
    let (mut rest, shift) = (vector.get(start / 8..).unwrap_or_default(), start % 8);
    let (moved, mut carry) = (if skipped == 0 { zeros } else { 0 }, 0);
    for stored in bytemuck::cast_slice_mut::<_, u32>(strip) {
        keep_loop_rolled();
        let (low, high) = match *rest {
            [a, b, c, d, high, ..] => {
                rest = &rest[4..];
                (u32::from_le_bytes([a, b, c, d]), high)
            }
            [] => (0, 0),
            _ => (last_integer(core::mem::take(&mut rest)), 0),
        };
        let bits = low >> shift | u32::from(high) << 24 << (8 - shift);
        (*stored, carry) = ((bits << moved | carry).to_le(), bits >> 1 >> (31 - moved));
    }
}

/// Up to four bytes, little-endian.
#[cold]
#[inline(never)]
fn last_integer(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |integer, &byte| {
        keep_loop_rolled();
        integer << 8 | u32::from(byte)
    })
}

/// Adds the products of every 32nd row from `class` on, whose first integer is `first`.
#[inline(never)]
fn add_class(
    matrix: &[u8],
    [class, rows, mut first, stride]: [usize; 4],
    factors: &[u32],
    sum: &mut [u8],
) {
    let (head, aligned, _) = bytemuck::pod_align_to::<u8, u32>(matrix);
    let early = matrix.as_ptr().addr() % 4;
    let mut row = class;
    while row < rows {
        let from = first.checked_sub(usize::from(!head.is_empty()));
        let entries = from.and_then(|from| aligned.get(from..)).unwrap_or_default();
        let edge = (4 * first).wrapping_sub(early);
        let mut add = |product: u32| {
            if row < rows {
                sum[row / 8] ^= (parity(product) as u8) << (row % 8);
            }
            (row, first) = (row + 32, first + stride);
        };
        if entries.len() >= (STREAMS - 1) * stride + factors.len() {
            let group = core::array::from_fn(|stream| &entries[stream * stride..]);
            inner_products::<STREAMS>(group, factors).into_iter().for_each(add);
        } else if entries.len() >= factors.len() {
            add(inner_products([entries], factors)[0]);
        } else {
            add(at_an_edge(matrix, edge, factors));
        }
    }
}

/// Integers whose parities are the products of `factors` with `ROWS` rows.
#[inline(never)]
fn inner_products<const ROWS: usize>(rows: [&[u32]; ROWS], factors: &[u32]) -> [u32; ROWS] {
    let (rows, mut sums) = (rows.map(|row| &row[..factors.len()]), [0; ROWS]);
    for i in 0..factors.len() {
        for row in 0..ROWS {
            sums[row] = barrier32(sums[row] ^ rows[row][i] & factors[i]);
        }
    }
    sums
}

/// The same for a row whose first or last integer sticks out of the matrix.
#[cold]
#[inline(never)]
fn at_an_edge(matrix: &[u8], start: usize, factors: &[u32]) -> u32 {
    let entry = |i: usize| matrix.get(start.wrapping_add(i)).unwrap_or(&0);
    let factors = bytemuck::cast_slice::<u32, u8>(factors).iter().enumerate();
    factors.fold(0, |sum, (i, factor)| sum ^ entry(i) & factor).into()
}
