//! The control bits of a permutation, in constant time.
//!
//! The bits are those of Bernstein, "Verified fast formulas for control bits for permutation
//! networks", which Classic McEliece prescribes. Each *depth* peels the outer two layers off every
//! remaining subnetwork at once. Subnetworks are told apart by the position bits below the depth,
//! and x̄ is position x with the depth's own bit flipped.

use lanes::{AnyWord, Arena, LANE_BITS, Sliced, Word, frame};

use super::control_bytes;
use crate::sort::{Comparison, Records, positions_with, sort};

/// The arena room that [`control_bits`] needs.
pub const fn control_bits_room<const M: usize>() -> usize {
    Arena::room_for::<Sliced<AnyWord, M>>(8 << (M - LANE_BITS))
}

/// Writes the control bits of the permutation that holds π(x) at position x, and destroys it.
pub fn control_bits<W: Word, const M: usize>(
    permutation: &mut [Sliced<W, M>],
    control: &mut [u8],
    mut arena: Arena<'_>,
) {
    let words = permutation.len();
    assert_eq!((words, control.len()), (1 << (M - LANE_BITS), control_bytes(M)));
    let control: &mut [AnyWord] = control.as_chunks_mut().0;
    for depth in 0..M - 1 {
        let (inner, last) = control[..(2 * M - 1 - depth) * words / 2]
            .split_at_mut((2 * M - 2 - depth) * words / 2);
        let first = &mut inner[depth * words / 2..][..words / 2];
        peel(permutation, depth, [first, last], arena.scope());
    }
    // What remains either swaps two positions or does not.
    for (word, bits) in control[(M - 1) * words / 2..][..words / 2].iter_mut().enumerate() {
        *bits = permutation[word][M - 1].bytes();
    }
}

/// A function on positions. Only the planes from the depth up are used.
type Table<W, const M: usize> = [Sliced<W, M>];

/// Finds the first and last layers at one depth, and leaves the permutation between them.
fn peel<W: Word, const M: usize>(
    permutation: &mut Table<W, M>,
    depth: usize,
    [first, last]: [&mut [AnyWord]; 2],
    mut arena: Arena<'_>,
) {
    let words = permutation.len();
    let [keys, inverse, jump, least, ahead] = [(); 5].map(|()| arena.take::<Sliced<W, M>>(words));
    let mut router = Router::<W, M> { depth, records: arena.take(3 * M * words) };
    frame!(W, {
        // Q sends the partner of π(x) to π(x̄). All positions on a cycle of Q must enter the same
        // half of the network, and the cycle's least position decides which.
        for word in 0..words {
            for b in depth..M {
                keys[word][b] = permutation[word][b];
                jump[word][b] = partner(permutation, depth, word, b);
                least[word][b] = positions_with(b, word);
            }
            keys[word][depth] = !keys[word][depth];
        }
        ahead.copy_from_slice(least);
        router.route(keys, &mut [(jump, M), (ahead, M)]);
        for word in 0..words {
            for b in depth..M {
                inverse[word][b] = partner(ahead, depth, word, b);
            }
        }

        // Pointer doubling: `jump` is Q^(2^round), and `least` the minimum over 2^round positions
        // of each cycle. No cycle holds more than half of the positions.
        let rounds = M - depth - 1;
        for round in 0..rounds {
            // Flipping before and after a power of Q inverts it, and routing by the inverse composes.
            for word in 0..words {
                for b in depth..M {
                    keys[word][b] = partner(jump, depth, word, b);
                }
                keys[word][depth] = !keys[word][depth];
            }
            let jump_end = if round + 1 < rounds { M } else { depth };
            ahead.copy_from_slice(least);
            router.route(keys, &mut [(ahead, M), (jump, jump_end)]);
            for word in 0..words {
                keep_lesser(&mut least[word][depth..], &ahead[word][depth..]);
            }
        }

        // The low bit of `least` is the half that each position enters.
        write_layer(least, depth, first);
        router.route(inverse, &mut [(least, depth + 1)]);
        write_layer(least, depth, last);
        for word in 0..words {
            let swap = least[word][depth] ^ positions_with(depth, word);
            for b in depth + 1..M {
                keys[word][b] =
                    swap.select(partner(permutation, depth, word, b), permutation[word][b]);
            }
        }
        permutation.copy_from_slice(keys);
    });
}

#[inline(always)]
fn keep_lesser<W: Word>(least: &mut [W], other: &[W]) {
    let mut comparison = Comparison::EQUAL;
    for b in 0..least.len() {
        comparison.feed(least[b], other[b]);
    }
    for b in 0..least.len() {
        least[b] = comparison.greater.select(other[b], least[b]);
    }
}

/// One plane of the table at x̄.
#[inline(always)]
fn partner<W: Word, const M: usize>(table: &Table<W, M>, depth: usize, word: usize, b: usize) -> W {
    match depth.checked_sub(LANE_BITS) {
        Some(word_bit) => table[word ^ 1 << word_bit][b],
        None => table[word][b].flip(depth),
    }
}

/// Writes the lowest plane in use, at the positions whose bit `depth` is clear.
#[inline(always)]
fn write_layer<W: Word, const M: usize>(table: &Table<W, M>, depth: usize, layer: &mut [AnyWord]) {
    let stride = 1 << depth.saturating_sub(LANE_BITS);
    for (pair, control) in layer.iter_mut().enumerate() {
        let low = pair + (pair & !(stride - 1));
        let (mut x, mut y) = (table[low][depth], table[low + stride][depth]);
        for bit in (depth..LANE_BITS).rev() {
            (x, y) = x.exchange(y, bit);
        }
        *control = x.bytes();
    }
}

/// Moves table entries to secret positions, by sorting.
struct Router<'a, W, const M: usize> {
    depth: usize,
    records: &'a mut [W],
}

/// A table, and the end of the planes that must move.
type Cargo<'a, W, const M: usize> = (&'a mut Table<W, M>, usize);

impl<W: Word, const M: usize> Router<'_, W, M> {
    /// Moves each entry from x to `targets[x]`.
    #[inline(always)]
    fn route(&mut self, targets: &Table<W, M>, cargo: &mut [Cargo<'_, W, M>]) {
        let depth = self.depth;
        // The targets are a permutation, so their bits may be ranked in any order. The lowest ranks
        // are compared most often, and high position bits are the cheapest to compare across.
        let rank_bits: [usize; M] = core::array::from_fn(|i| M - 1 - i);
        let key_bits = M - depth;
        let width = key_bits + cargo.iter().map(|(_, end)| end - depth).sum::<usize>();
        let planes = &mut self.records[..width * targets.len()];

        for (word, record) in planes.chunks_exact_mut(width).enumerate() {
            let (key, mut rest) = record.split_at_mut(key_bits);
            for i in 0..key_bits {
                key[i] = targets[word][rank_bits[i]];
            }
            for (table, end) in cargo.iter() {
                rest[..end - depth].copy_from_slice(&table[word][depth..*end]);
                rest = &mut rest[end - depth..];
            }
        }
        sort(Records { planes, width }, key_bits, &rank_bits[..key_bits]);
        for (word, record) in planes.chunks_exact(width).enumerate() {
            let mut rest = &record[key_bits..];
            for (table, end) in cargo.iter_mut() {
                table[word][depth..*end].copy_from_slice(&rest[..*end - depth]);
                rest = &rest[*end - depth..];
            }
        }
    }
}
