//! Words at any public bit offset of a packed bit string.

use crate::machine::{CONSTANT_TIME_MULTIPLIER, barrier};
pub use crate::word::{parity, read};
use crate::{LANES, WORD_BYTES, Word};

/// Adds the first `count` lanes of `word` to the bits that start at `offset`.
#[inline(always)]
pub fn add<W: Word>(string: &mut [u8], offset: usize, word: W, count: usize) {
    if offset.is_multiple_of(8) && count >= LANES {
        let target = string[offset / 8..].first_chunk_mut().expect("the bits lie in the string");
        *target = (W::load(target) ^ word).bytes();
        return;
    }
    let count = count.min(LANES);
    let mut spaced = [0; 2 * WORD_BYTES + 1];
    spaced[1..=WORD_BYTES].copy_from_slice(&(word & W::lanes_below(count)).bytes());
    let shift = offset % 8;
    let target = &mut string[offset / 8..(offset + count).div_ceil(8)];
    let (head, tail) = target.split_at_mut(target.len().min(WORD_BYTES));
    for (byte, term) in head.iter_mut().zip(read::<W>(&spaced, 8 - shift).bytes()) {
        *byte ^= term;
    }
    if let [byte] = tail {
        *byte ^= spaced[WORD_BYTES] >> (8 - shift);
    }
}

/// Copies a string into words, and clears the rest of them.
#[inline(always)]
pub fn fill<W: Word>(words: &mut [W], string: &[u8]) {
    let (head, tail) = bytemuck::cast_slice_mut(words).split_at_mut(string.len());
    head.copy_from_slice(string);
    tail.fill(0);
}

/// Clears every lane from `length` on.
#[inline(always)]
pub fn truncate<W: Word>(words: &mut [W], length: usize) {
    if let Some((partial, rest)) = words[length / LANES..].split_first_mut() {
        *partial &= W::lanes_below(length % LANES);
        rest.fill(W::ZERO);
    }
}

/// The unused high bits in the last byte of a string of `length` bits.
#[inline]
pub fn padding(string: &[u8], length: usize) -> u8 {
    string.get(length / 8).map_or(0, |last| last >> (length % 8))
}

/// The bits of a byte, lowest first.
#[inline]
pub fn spread(byte: u8) -> [u8; 8] {
    let mut bits = u64::from(byte);
    for (distance, kept) in
        [(28, 0xf_0000_000f), (14, 0x3_0003_0003_0003), (7, 0x0101_0101_0101_0101)]
    {
        // The optimiser would make a product of the two copies.
        let copy = if CONSTANT_TIME_MULTIPLIER { bits } else { barrier(bits) };
        bits = (bits | copy << distance) & kept;
    }
    bits.to_le_bytes()
}
