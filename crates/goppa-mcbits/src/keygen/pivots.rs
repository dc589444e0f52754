//! Semi-systematic form: the last 32 pivots of the parity-check matrix may lie anywhere in a window
//! of 64 columns, and those columns are then moved into place. Nearly every attempt has such pivots.

use gf2m::matrix::TILE;
use gf2m::{Mask, Word, bits, frame};

/// The pivots of a matrix in systematic form, as a set of columns of the window.
pub(super) const IN_PLACE: u64 = (1 << TILE) - 1;

/// The column of each row's pivot, as a single bit, and whether every row has one.
pub(super) fn find(mut rows: [u64; TILE]) -> ([u64; TILE], Mask) {
    let (mut pivots, mut full_rank) = ([0; TILE], Mask::TRUE);
    for i in 0..TILE {
        let occupied = rows[i..].iter().fold(0, |any, row| any | row);
        let pivot = occupied & occupied.wrapping_neg();
        full_rank &= !Mask::is_zero(pivot);
        for j in i + 1..TILE {
            rows[i] ^= rows[j] & Mask::is_zero(rows[i] & pivot).bits();
        }
        for j in i + 1..TILE {
            rows[j] ^= rows[i] & !Mask::is_zero(rows[j] & pivot).bits();
        }
        pivots[i] = pivot;
    }
    (pivots, full_rank)
}

/// In the window from lane `start` of two words of the permutation, swaps each position i with pivot i, in
/// that order.
pub(super) fn move_into_place<W: Word>(
    [low, high]: [&mut [W]; 2],
    start: usize,
    pivots: &[u64; TILE],
) {
    frame!(W, {
        for b in 0..low.len() {
            let mut plane = [low[b], high[b]];
            let before = bits::read::<W>(bytemuck::bytes_of(&plane), start).limbs()[0];
            let mut window = before;
            for (i, &pivot) in pivots.iter().enumerate() {
                let differ =
                    Mask::is_zero(window & pivot).bits() ^ !Mask::from_low_bit(window >> i).bits();
                window ^= differ & (pivot | 1 << i);
            }
            let change = W::from_limbs([before ^ window, 0, 0, 0]);
            bits::add(bytemuck::bytes_of_mut(&mut plane), start, change, 2 * TILE);
            [low[b], high[b]] = plane;
        }
    });
}
