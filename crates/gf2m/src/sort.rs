//! Batcher's sorting network on bitsliced records: section 5 of McBits.
//!
//! The paper uses the odd-even network. This is Batcher's other one, the bitonic: it has as many
//! layers, and each pairs the positions that differ in one bit, which suits whole words.

use lanes::{LANE_BITS, Mask, Word, frame, specialize_lane_bit};

/// The lanes of word `word` whose position has bit `bit` set.
#[inline(always)]
pub fn positions_with<W: Word>(bit: usize, word: usize) -> W {
    match bit.checked_sub(LANE_BITS) {
        None => W::lanes_with(bit),
        Some(word_bit) => W::splat((word as u64 >> word_bit & 1).wrapping_neg()),
    }
}

/// Sorts 2^m records of `width` bits by their first `key_bits`, least significant first. Word
/// `u·width + b` holds bit `b` of records 256u to 256u + 255. Returns whether all the keys that were
/// sorted together differ.
///
/// Bit `i` of a record's rank becomes bit `rank_bits[i]` of its position. Position bits that are
/// not listed never change, so they tell independent arrays apart.
pub fn sort<W: Word>(planes: &mut [W], width: usize, key_bits: usize, rank_bits: &[usize]) -> Mask {
    assert!(key_bits <= width && (planes.len() / width).is_power_of_two());
    frame!(W, {
        // A network must compare each two neighbours in rank, so it meets every tie.
        let mut distinct = !W::ZERO;
        for stage in 0..rank_bits.len() {
            let layer =
                Layer { width, key_bits, descending_bit: rank_bits.get(stage + 1).copied() };
            for &bit in rank_bits[..=stage].iter().rev() {
                distinct &= match bit.checked_sub(LANE_BITS) {
                    Some(word_bit) => layer.between_words(planes, word_bit),
                    None => specialize_lane_bit!(bit => layer.within_words(planes, bit)),
                };
            }
        }
        (!distinct).is_zero()
    })
}

/// One layer of comparators. Its methods return the lanes that saw no tie.
#[derive(Clone, Copy)]
struct Layer {
    width: usize,
    key_bits: usize,
    /// The position bit that marks the runs which are sorted downwards.
    descending_bit: Option<usize>,
}

/// A comparison of two keys, fed from the least significant bit up.
pub(crate) struct Comparison<W> {
    differ: W,
    pub greater: W,
}

impl<W: Word> Comparison<W> {
    pub const EQUAL: Self = Self { differ: W::ZERO, greater: W::ZERO };

    #[inline(always)]
    pub fn feed(&mut self, x: W, y: W) {
        self.greater = (x ^ y).select(x, self.greater);
        self.differ |= x ^ y;
    }
}

impl Layer {
    #[inline(always)]
    fn descending<W: Word>(self, word: usize) -> W {
        match self.descending_bit {
            Some(bit) => positions_with(bit, word),
            None => W::ZERO,
        }
    }

    #[inline(always)]
    fn between_words<W: Word>(self, planes: &mut [W], word_bit: usize) -> W {
        let mut distinct = !W::ZERO;
        for word in (0..planes.len() / self.width).filter(|word| word >> word_bit & 1 == 0) {
            let (low, high) = planes[word * self.width..].split_at_mut(self.width << word_bit);
            let (low, high) = (&mut low[..self.width], &mut high[..self.width]);
            let mut comparison = Comparison::EQUAL;
            for b in 0..self.key_bits {
                comparison.feed(low[b], high[b]);
            }
            distinct &= comparison.differ;
            let swap = comparison.greater ^ self.descending(word);
            for b in 0..self.width {
                let change = (low[b] ^ high[b]) & swap;
                low[b] ^= change;
                high[b] ^= change;
            }
        }
        distinct
    }

    #[inline(always)]
    fn within_words<W: Word>(self, planes: &mut [W], bit: usize) -> W {
        let mut distinct = !W::ZERO;
        for (word, record) in planes.chunks_exact_mut(self.width).enumerate() {
            let mut comparison = Comparison::EQUAL;
            for &plane in &record[..self.key_bits] {
                comparison.feed(plane, plane.flip(bit));
            }
            distinct &= comparison.differ;
            let misplaced = comparison.greater ^ W::lanes_with(bit) ^ self.descending(word);
            let swap = misplaced & comparison.differ;
            for plane in record {
                *plane = swap.select(plane.flip(bit), *plane);
            }
        }
        distinct
    }
}
