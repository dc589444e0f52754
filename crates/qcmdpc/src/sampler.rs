//! Words of fixed weight from a fixed amount of randomness, drawn in BIKE's order.

use gf2m::ring::Ring;
use gf2m::sparse;
pub(crate) use gf2m::sparse::list_room as room;
use lanes::{Arena, Block, LANES, Mask, pieces};

/// The random bytes for each position.
pub(crate) const BYTES_PER_POSITION: usize = 4;

const PART_WORDS: usize = 2 * Ring::MAX_BITS / LANES;

/// The room for the random bytes of a word of this weight, and for its [`positions`].
pub(crate) const fn word_room(weight: usize) -> usize {
    Arena::room_for::<u8>(weight * BYTES_PER_POSITION) + room(weight)
}

/// Distinct positions below `bound`, one for every four bytes of `random`.
pub(crate) fn positions<'a>(
    ring: &Ring,
    random: &[u8],
    bound: usize,
    arena: &mut Arena<'a>,
) -> &'a mut [u32] {
    sparse::sample(ring.backend(), random.as_chunks().0.iter().rev(), bound, arena)
}

/// Sets bit p mod r of element ⌊p / r⌋ of `word` for each position p. It destroys the positions.
pub(crate) fn set_positions(ring: &Ring, word: &mut [Block], positions: &mut [u32]) {
    let (r, stride) = (ring.bits() as u32, (ring.words() * LANES) as u32);
    for block in 1..pieces(word, ring.words()).count() as u32 {
        for position in positions.iter_mut() {
            let earlier = Mask::less(*position, (block - 1) * stride + r);
            *position = position.wrapping_add(earlier.select(0, stride - r));
        }
    }
    // Four of the longest elements are more than one call can set.
    for part in word.chunks_mut(PART_WORDS) {
        sparse::set_bits(ring.backend(), part, positions);
        positions.iter_mut().for_each(|p| *p = p.wrapping_sub((PART_WORDS * LANES) as u32));
    }
}
