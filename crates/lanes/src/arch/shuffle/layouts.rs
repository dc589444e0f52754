//! Field elements and tiles split into bytes, so that a product is a few lookups. The tables are
//! registers: no address depends on an element or an entry.

use super::{Shuffle, swapping};
use crate::circuit::tail_exponents;
use crate::layout::{Packed, TILE, Tile};
use crate::word::transpose_limbs;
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
    const PARTS: usize = M.div_ceil(4);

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

/// Transposes 4 × 4 bytes in each half.
const BY_BYTE: [u8; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];

/// Byte `i` of word `k` is byte `k` of row `i`.
impl<W: Shuffle> Tile for [W; 4] {
    /// Half `h` of `factor[g][k]` has byte `k` of the 16 sums of the four rows from 16h + 4g on.
    type Factor = [[W; 4]; 4];

    #[inline(always)]
    fn from_rows(rows: &[u32; TILE]) -> Self {
        let mut words: [W; 4] = bytemuck::cast(*rows);
        for word in &mut words {
            *word = word.lookup(W::from_half(BY_BYTE)).permute_u32([0, 4, 1, 5, 2, 6, 3, 7]);
        }
        transpose_limbs(words)
    }

    #[inline(always)]
    fn rows(&self) -> [u32; TILE] {
        let mut words = transpose_limbs(*self);
        for word in &mut words {
            *word = word.permute_u32([0, 2, 4, 6, 1, 3, 5, 7]).lookup(W::from_half(BY_BYTE));
        }
        bytemuck::cast(words)
    }

    #[inline(always)]
    fn columns(&self) -> [u32; TILE] {
        let mut columns = [0; TILE];
        for j in 0..TILE {
            columns[j] = self[j / 8].shift_up(7 - j % 8).top_bits();
        }
        columns
    }

    #[inline(always)]
    fn expand(&self, factor: &mut Self::Factor) {
        for group in 0..4 {
            for k in 0..4 {
                factor[group][k] = self[k].sums_of_four(group, 4);
            }
        }
    }

    #[inline(always)]
    fn add_product(&mut self, left: &Self, right: &Self::Factor) {
        let tables: &[[[[u8; 16]; 2]; 4]; 4] = bytemuck::cast_ref(right);
        let mut sum = *self;
        for byte in 0..4 {
            let (low, high) = left[byte].nibbles();
            for k in 0..4 {
                let table = |group: usize| tables[group % 4][k][group / 4];
                sum[k] ^= W::from_half(table(2 * byte)).lookup(low);
                sum[k] ^= W::from_half(table(2 * byte + 1)).lookup(high);
            }
        }
        *self = sum;
    }
}
