//! The portable backend: a word of four `u64` limbs.

mod clmul;
mod packed;
mod tile;

pub(crate) use clmul::Integers;

use core::num::Wrapping;

use bytemuck::{Pod, Zeroable};

use super::narrow::Narrow;
use super::{CONSTANT_TIME_MULTIPLIER, Sealed, barrier};
use crate::matrix::TILE;
use crate::product::{Plane, product_added};
use crate::word::{exchange_in_limbs, flip_in_limbs};
use crate::{Mask, Sliced, Word};

/// The portable word, and the form in which tables and ring elements hold words for every backend.
///
/// The limbs are stored little-endian.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Block([u64; 4]);

// SAFETY: 32 bytes of integers at an alignment of 32 leave no padding, and any bits are valid.
unsafe impl Zeroable for Block {}
// SAFETY: as above.
unsafe impl Pod for Block {}

impl Block {
    /// [`Word::from_limbs`], for constants.
    #[inline(always)]
    pub const fn new([a, b, c, d]: [u64; 4]) -> Self {
        Self([a.to_le(), b.to_le(), c.to_le(), d.to_le()])
    }

    #[inline(always)]
    pub(crate) const fn to_limbs(self) -> [u64; 4] {
        let [a, b, c, d] = self.0;
        [u64::from_le(a), u64::from_le(b), u64::from_le(c), u64::from_le(d)]
    }
}

bit_operators! { Block:
    BitAnd bitand, BitAndAssign bitand_assign
        => |a, b| [a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]];
    BitOr bitor, BitOrAssign bitor_assign
        => |a, b| [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]];
    BitXor bitxor, BitXorAssign bitxor_assign
        => |a, b| [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]];
}

impl core::ops::Not for Block {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u64::MAX)
    }
}

impl core::fmt::Debug for Block {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Block(..)")
    }
}

impl Sealed for Block {}

impl Word for Block {
    type Packed<const M: usize> = [u64; M];
    type Tile = [u32; TILE];

    const IS_VECTOR: bool = false;
    const ZERO: Self = Self([0; 4]);

    #[inline(never)]
    fn frame<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn splat(limb: u64) -> Self {
        Self::new([limb; 4])
    }

    #[inline(always)]
    fn splat_bit(bits: u32, index: usize) -> Self {
        Self::splat_mask(Mask::from_low_bit(u64::from(bits >> index)))
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        let [a, b, c, d] = self.to_limbs();
        Self::new([a << count, b << count, c << count, d << count])
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        let [a, b, c, d] = self.to_limbs();
        Self::new([a >> count, b >> count, c >> count, d >> count])
    }

    #[inline(always)]
    fn shift_halves_up(self, count: usize) -> Self {
        self.shift_up(count) & Self::splat(u64::from(u32::MAX << count) * 0x1_0000_0001)
    }

    #[inline(always)]
    fn shift_halves_down(self, count: usize) -> Self {
        self.shift_down(count) & Self::splat(u64::from(u32::MAX >> count) * 0x1_0000_0001)
    }

    #[inline(always)]
    fn add_limbs(self, other: Self) -> Self {
        let (a, b) = (self.to_limbs(), other.to_limbs());
        Self::new(core::array::from_fn(|k| a[k].wrapping_add(b[k])))
    }

    #[inline(always)]
    fn sub_limbs(self, other: Self) -> Self {
        let (a, b) = (self.to_limbs(), other.to_limbs());
        Self::new(core::array::from_fn(|k| a[k].wrapping_sub(b[k])))
    }

    #[inline(always)]
    fn max_quarters(self, other: Self) -> Self {
        // Where the top bits agree, a subtraction that borrows from them compares the rest.
        let tops = Self::splat(0x8000_8000_8000_8000);
        let at_least = (self ^ other).select(self, (self | tops).sub_limbs(other & !tops)) & tops;
        (at_least | at_least.sub_limbs(at_least.shift_down(15))).select(self, other)
    }

    #[inline(always)]
    fn add_halves(self, other: Self) -> Self {
        let tops = Self::splat(0x8000_0000_8000_0000);
        (self & !tops).add_limbs(other & !tops) ^ ((self ^ other) & tops)
    }

    #[inline(always)]
    fn flip(self, bit: usize) -> Self {
        let [a, b, c, d] = self.0;
        match bit {
            7 => Self([c, d, a, b]),
            6 => Self([b, a, d, c]),
            _ => flip_in_limbs(self, bit),
        }
    }

    #[inline(always)]
    fn exchange(self, other: Self, bit: usize) -> (Self, Self) {
        let (x, y) = (self.0, other.0);
        match bit {
            7 => (Self([x[0], x[1], y[0], y[1]]), Self([x[2], x[3], y[2], y[3]])),
            6 => (Self([x[0], y[0], x[2], y[2]]), Self([x[1], y[1], x[3], y[3]])),
            _ => exchange_in_limbs(self, other, bit),
        }
    }

    #[inline(always)]
    fn opaque(self) -> Self {
        Self(self.0.map(barrier))
    }

    #[inline(always)]
    fn limb_masks(self, bit: usize) -> Self {
        Self::new(self.to_limbs().map(|limb| Mask::from_low_bit(limb >> bit).bits()))
    }

    #[inline(always)]
    fn funnel(self, next: Self, counts: Self) -> Self {
        let (low, high, counts) = (self.to_limbs(), next.to_limbs(), counts.to_limbs());
        Self::new(core::array::from_fn(|k| {
            let count = counts[k] as u32;
            secret_shift_down(low[k], count) | secret_shift_up(high[k] << 1, !count)
        }))
    }

    #[inline(always)]
    fn rotate_limbs(self, count: u32) -> Self {
        let [a, b, c, d] = self.0;
        let once = Self::splat_bit(count, 0).select(Self([b, c, d, a]), self);
        Self::splat_bit(count, 1).select(once.flip(7), once)
    }

    #[inline(always)]
    fn equal_u32(self, value: u32) -> Self {
        let lanes: [u32; 8] = bytemuck::cast(self);
        bytemuck::cast(lanes.map(|lane| Mask::equal(lane, value).bits() as u32))
    }

    #[inline(always)]
    fn set_lanes(words: &mut [Self], positions: &[u32]) {
        for &position in positions {
            let limb = Self::splat(secret_shift_up(1, position));
            let low = Self::splat_bit(position, 6) ^ !Self::lanes_with(6);
            let lane = limb & low & (Self::splat_bit(position, 7) ^ !Self::lanes_with(7));
            for (index, word) in (0..).zip(&mut *words) {
                *word |= lane & Self::splat_mask(Mask::equal(index, position / 256));
            }
        }
    }

    #[inline(always)]
    fn weight(words: &[Self]) -> u32 {
        if !CONSTANT_TIME_MULTIPLIER {
            return Narrow::weight(bytemuck::cast_slice(words));
        }
        let limbs: &[u64] = bytemuck::cast_slice(words);
        limbs.iter().fold(0, |weight, limb| weight.wrapping_add(limb.count_ones()))
    }

    #[inline(always)]
    fn mul_add<const M: usize>(
        sum: &mut Sliced<Self, M>,
        a: &Sliced<Self, M>,
        b: &Sliced<Self, M>,
    ) {
        for limb in 0..4 {
            let [mut x, mut y, mut z] = [[Wrapping(0); M]; 3];
            for i in 0..M {
                (x[i].0, y[i].0, z[i].0) = (a[i].0[limb], b[i].0[limb], sum[i].0[limb]);
            }
            product_added(&mut z, &x, &y);
            for i in 0..M {
                sum[i].0[limb] = z[i].0;
            }
        }
    }
}

/// `value << count % 64`. A 32-bit processor might branch on whether the count reaches 32.
///
/// The barrier keeps the shift scalar: memcheck reports a secret count in a shift of SSE2.
#[inline(always)]
fn secret_shift_up(value: u64, count: u32) -> u64 {
    if usize::BITS >= 64 {
        return barrier(value << (count % 64));
    }
    let (near, far) = (value << (count % 32), Mask::from_low_bit((count >> 5).into()).bits());
    near & !far | near << 32 & far
}

/// `value >> count % 64`, likewise.
#[inline(always)]
fn secret_shift_down(value: u64, count: u32) -> u64 {
    if usize::BITS >= 64 {
        return barrier(value >> (count % 64));
    }
    let (near, far) = (value >> (count % 32), Mask::from_low_bit((count >> 5).into()).bits());
    near & !far | near >> 32 & far
}

impl Plane for u64 {
    const EMPTY: Self = 0;

    /// It is x86-64 that is short of registers.
    #[inline(always)]
    fn pin(self) -> Self {
        if cfg!(all(target_arch = "x86_64", not(codekem_msan))) { barrier(self) } else { self }
    }
}

/// Never pinned, so that the optimiser may give a loop over limbs to whatever vectors it has.
impl Plane for Wrapping<u64> {
    const EMPTY: Self = Self(0);
}
