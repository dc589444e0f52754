//! Setting secret lanes, four to a lookup.
//!
//! A position is a bit of a byte of a half of a word, and that word is one of eight in a run. A *set* of
//! the four positions takes a nibble, and so can look up the union of their bits. Each byte of the result
//! is the union for the set that has its place, its word and its run.

use super::{PICKS, Shuffle, swapping};
use crate::Mask;

const RUN: usize = 8;
/// Runs are numbered in seven bits.
const LAST_POSITION: u32 = (1 << 18) - 1;

#[inline(always)]
pub(crate) fn set_lanes<W: Shuffle>(words: &mut [W], positions: &[u32]) {
    assert!(words.len() <= 1000);
    let own = W::from_half(const { swapping(0) });
    for four in positions.chunks(4) {
        let four: [u32; 4] = core::array::from_fn(|j| {
            let position = *four.get(j).unwrap_or(&LAST_POSITION);
            Mask::less(position, LAST_POSITION).select(position, LAST_POSITION)
        });
        let four: W = bytemuck::cast([four; 2]);
        let powers = W::from_half([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let bits = powers.lookup(field(four, 0, 7));
        let mut unions = W::ZERO;
        for j in 0..4 {
            unions |= of_position(bits, j).lookup(W::from_half(PICKS[j]));
        }

        let places = own | W::lanes_with(7) & W::splat_byte(16);
        let (in_place, by_word) = (sets(field(four, 3, 31), places), sets(field(four, 8, 7), own));
        let mut columns = [in_place; RUN];
        for word in 0..RUN {
            columns[word] &= by_word.lookup(W::splat_byte(word as u32));
        }

        for (sixteens, words) in words.chunks_mut(16 * RUN).enumerate() {
            let by_run = sets(field(four, 11, 127), own | W::splat_byte(16 * sixteens as u32));
            let (runs, rest) = words.as_chunks_mut::<RUN>();
            let mut index = W::ZERO;
            for run in runs {
                set_run(run, unions.lookup(own & by_run.lookup(index)), &columns);
                index = index.add_limbs(W::splat_byte(1));
            }
            if !rest.is_empty() {
                set_run(rest, unions.lookup(own & by_run.lookup(index)), &columns);
            }
        }
    }
}

/// Some bits of each position, at the start of its 32.
#[inline(always)]
fn field<W: Shuffle>(four: W, first_bit: usize, mask: u32) -> W {
    four.shift_halves_down(first_bit) & W::splat_u32(mask)
}

/// The field of position `j`, in every byte.
#[inline(always)]
fn of_position<W: Shuffle>(fields: W, j: usize) -> W {
    fields.lookup(W::splat_byte(4 * j as u32))
}

/// For each byte of `values`, the set of positions whose field has that value.
#[inline(always)]
fn sets<W: Shuffle>(fields: W, values: W) -> W {
    let mut sets = W::ZERO;
    for j in 0..4 {
        sets |= of_position(fields, j).equal_bytes(values) & W::splat_byte(1 << j);
    }
    sets
}

#[inline(always)]
fn set_run<W: Shuffle>(run: &mut [W], unions: W, columns: &[W; RUN]) {
    for (word, &members) in run.iter_mut().zip(columns) {
        *word |= unions.lookup(members);
    }
}
