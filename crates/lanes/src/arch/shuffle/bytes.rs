//! Field elements split into bytes, so that a product by one element is a few lookups.
//! The tables are registers: no address depends on an element.

use super::{Shuffle, swapping};
use crate::circuit::tail_exponents;
use crate::layout::Packed;
use crate::{Mask, Sliced};

/// 32 elements of at most 16 bits: their low bytes, then their high bytes.
type Bytes<W> = [W; 2];

/// Table `n` holds, in both halves, the products of one element with the 16 values of nibble `n`.
type Tables<W> = [Bytes<W>; 4];

/// `element · z^k` for each `k < M`, in 16-bit lanes.
#[inline(always)]
fn shifted_copies<W: Shuffle, const M: usize>(element: u32) -> W {
    let (mut remainder, overflow) = W::shifts_of::<M>(element);

    // The modulus has no other term above z^(M/2), so one correction gives the exact quotient.
    let (exponents, count) = const { tail_exponents(M) };
    let mut quotient = overflow;
    for i in 1..count {
        quotient ^= overflow.shift_quarters_down(M - exponents[i]);
    }
    for i in 0..count {
        remainder ^= quotient.shift_quarters_up(exponents[i]);
    }
    remainder & W::splat(((1 << M) - 1) * 0x0001_0001_0001_0001)
}

impl<W: Shuffle, const M: usize> Packed<W, M> for Bytes<W> {
    type Multiplier = Tables<W>;

    const LANES: usize = 32;

    #[inline(always)]
    fn pack(sliced: &Sliced<W, M>, group: usize) -> Self {
        let spread =
            W::from_limbs([0, 0x0101_0101_0101_0101, 0x0202_0202_0202_0202, 0x0303_0303_0303_0303]);
        let own_bit = W::splat(0x8040_2010_0804_0201);
        let mut bytes = [W::ZERO; 2];
        for i in 0..M {
            let lanes = bytemuck::cast_ref::<W, [u32; 8]>(&sliced[i])[group];
            let copies = W::splat_u32(lanes).lookup(spread);
            bytes[i / 8] |= (copies & own_bit).equal_bytes(own_bit) & W::splat_byte(1 << (i % 8));
        }
        bytes
    }

    #[inline(always)]
    fn unpack(self, sliced: &mut Sliced<W, M>, group: usize) {
        for i in 0..M {
            bytemuck::cast_mut::<W, [u32; 8]>(&mut sliced[i])[group] =
                self[i / 8].shift_up(7 - i % 8).top_bits();
        }
    }

    #[inline(always)]
    fn multiplier(element: u32) -> Tables<W> {
        const { assert!(M <= 16) };
        let (low, high) = shifted_copies::<W, M>(element).split_quarters();
        let mut tables = [[W::ZERO; 2]; 4];
        for n in 0..M.div_ceil(4) {
            let count = (M - 4 * n).min(4);
            tables[n] = [low.sums_of_four(n, count), high.sums_of_four(n, count)];
        }
        tables
    }

    #[inline(always)]
    fn add_multiplier(sum: &mut Tables<W>, term: &Tables<W>) {
        for n in 0..M.div_ceil(4) {
            sum[n] = <Self as Packed<W, M>>::plus(sum[n], term[n]);
        }
    }

    #[inline(always)]
    fn select_multiplier(mask: Mask, chosen: &Tables<W>, otherwise: &Tables<W>) -> Tables<W> {
        let mut tables = *otherwise;
        for n in 0..M.div_ceil(4) {
            tables[n] = <Self as Packed<W, M>>::select(mask, chosen[n], otherwise[n]);
        }
        tables
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        [self[0] ^ other[0], self[1] ^ other[1]]
    }

    #[inline(always)]
    fn plus_product(mut self, factor: Self, tables: &Tables<W>) -> Self {
        let (first, second) = factor[0].nibbles();
        let (third, fourth) = if M > 12 { factor[1].nibbles() } else { (factor[1], W::ZERO) };
        let nibbles = [first, second, third, fourth];
        for n in 0..M.div_ceil(4) {
            self[0] ^= tables[n][0].lookup(nibbles[n]);
            self[1] ^= tables[n][1].lookup(nibbles[n]);
        }
        self
    }

    #[inline(always)]
    fn select(mask: Mask, chosen: Self, otherwise: Self) -> Self {
        let mask = W::splat_mask(mask);
        [mask.blend(chosen[0], otherwise[0]), mask.blend(chosen[1], otherwise[1])]
    }

    #[inline(always)]
    fn first(self) -> u32 {
        W::join_first_bytes(self[0], self[1])
    }

    #[inline(always)]
    fn shifted_down(mut self, next: Self) -> Self {
        for i in 0..2 {
            self[i] = self[i].next_bytes(next[i]);
        }
        self
    }

    #[inline(always)]
    fn with_lane(self, lane: usize, element: u32) -> Self {
        let indices: W = bytemuck::cast(const { [swapping(0), swapping(16)] });
        let here = indices.equal_bytes(W::splat_byte(lane as u32));
        [
            here.select(W::splat_byte(element), self[0]),
            here.select(W::splat_byte(element >> 8), self[1]),
        ]
    }

    #[inline(always)]
    fn write_zeros(self, word: &mut W, group: usize) {
        bytemuck::cast_mut::<W, [u32; 8]>(word)[group] =
            (self[0] | self[1]).equal_bytes(W::ZERO).top_bits();
    }
}
