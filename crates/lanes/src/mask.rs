//! Secret conditions, and the one way to make them public.

use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use crate::machine::marks::mark_public;
use crate::machine::{IS_NARROW, barrier, barrier32, engine_barrier, keep_loop_rolled};

/// A secret condition: all ones or all zeros, hidden from the optimiser.
///
/// It cannot be compared or printed. Only [`Mask::declassify`] turns it into a `bool`.
#[derive(Clone, Copy)]
pub struct Mask(u64);

impl Mask {
    /// The condition that holds.
    pub const TRUE: Self = Self(u64::MAX);
    /// The condition that does not.
    pub const FALSE: Self = Self(0);

    /// Whether the lowest bit of `bits` is set.
    #[inline(always)]
    pub fn from_low_bit(bits: u64) -> Self {
        Self(barrier((engine_barrier(bits) & 1).wrapping_neg()))
    }

    /// Whether `value` is zero.
    #[inline(always)]
    pub fn is_zero(value: u64) -> Self {
        // MemorySanitizer follows a secret through a comparison, but not through a borrow.
        if cfg!(codekem_msan) {
            return Self::from_low_bit((value == 0).into());
        }
        if IS_NARROW {
            let folded = value as u32 | (value >> 32) as u32;
            return Self::from_top_bit(!folded & barrier32(folded.wrapping_sub(1)));
        }
        Self::from_low_bit((!value & engine_barrier(value.wrapping_sub(1))) >> 63)
    }

    /// Whether `a == b`.
    #[inline(always)]
    pub fn equal(a: u32, b: u32) -> Self {
        Self::is_zero(u64::from(a ^ b))
    }

    /// Whether `a < b`.
    #[inline(always)]
    pub fn less(a: u32, b: u32) -> Self {
        if cfg!(codekem_msan) {
            return Self::from_low_bit((a < b).into());
        }
        if IS_NARROW {
            return Self::from_top_bit(a ^ ((a ^ b) | (barrier32(a.wrapping_sub(b)) ^ b)));
        }
        Self::from_low_bit(engine_barrier(u64::from(a).wrapping_sub(u64::from(b))) >> 63)
    }

    /// On a core with no conditional move, a comparison that the optimiser can recognise becomes a
    /// branch. So there the callers hide their subtraction, and read its sign.
    #[inline(always)]
    fn from_top_bit(bits: u32) -> Self {
        Self(barrier32((bits as i32 >> 31) as u32) as i32 as u64)
    }

    /// Whether two strings are equal. Their lengths are public.
    #[inline]
    pub fn equal_bytes(a: &[u8], b: &[u8]) -> Self {
        let difference = a.iter().zip(b).fold(0, |all, (x, y)| {
            keep_loop_rolled();
            all | (x ^ y)
        });
        Self::is_zero(u64::from(difference) | (a.len() ^ b.len()) as u64)
    }

    /// The mask itself.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// `chosen` if the condition holds, else `otherwise`.
    #[inline(always)]
    pub fn select(self, chosen: u32, otherwise: u32) -> u32 {
        otherwise ^ (self.0 as u32 & (chosen ^ otherwise))
    }

    /// Overwrites `target` with `source`, of the same length, if the condition holds.
    #[inline(always)]
    pub fn copy_bytes(self, target: &mut [u8], source: &[u8]) {
        assert_eq!(target.len(), source.len());
        for (to, from) in target.iter_mut().zip(source) {
            keep_loop_rolled();
            *to ^= self.0 as u8 & (*to ^ from);
        }
    }

    /// Reveals the condition. The caller states why an observer may learn it.
    #[inline(always)]
    pub fn declassify(mut self, _reason: &'static str) -> bool {
        mark_public(&mut self.0);
        self.0 != 0
    }
}

/// Declares that bytes computed from secrets are public, such as a finished ciphertext. The caller
/// states why.
#[inline(always)]
pub fn declassify_bytes(bytes: &mut [u8], _reason: &'static str) {
    mark_public(bytes);
}

impl core::fmt::Debug for Mask {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Mask(..)")
    }
}

impl From<Mask> for subtle::Choice {
    #[inline]
    fn from(mask: Mask) -> Self {
        Self::from(mask.0 as u8 & 1)
    }
}

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operator {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident) => {
        impl $operator for Mask {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign for Mask {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
