//! Carry-less products of AVX2 words, with PCLMULQDQ and with its 256-bit form.

use core::arch::x86_64::*;

use super::{Avx2, Detected, align_frame};
use crate::feature::{Features, Token, Vpclmul};
use crate::{Carryless, CarrylessKernel};

impl Detected {
    #[inline]
    pub fn run_carryless(self, features: Features, kernel: impl CarrylessKernel) {
        match Vpclmul::among(features) {
            Some(token) => kernel.run(Wide(self, token)),
            None => kernel.run(Pclmul(self)),
        }
    }
}

/// Calls an intrinsic with the selector for limb `$i` of `$a` and limb `$j` of `$b`.
macro_rules! with_selector {
    ($intrinsic:ident($a:expr, $b:expr), $i:ident, $j:ident) => {
        match ($i, $j) {
            (0, 0) => $intrinsic($a, $b, 0x00),
            (0, _) => $intrinsic($a, $b, 0x10),
            (_, 0) => $intrinsic($a, $b, 0x01),
            (_, _) => $intrinsic($a, $b, 0x11),
        }
    };
}

/// One half of the word at a time.
#[derive(Clone, Copy)]
struct Pclmul(Detected);

impl Carryless for Pclmul {
    type Word = Avx2;

    #[inline(always)]
    fn mul<const I: usize, const J: usize>(self, a: Avx2, b: Avx2) -> Avx2 {
        let Self(_detected) = self;
        let (a_low, b_low) = avx2!((_mm256_castsi256_si128(a.0), _mm256_castsi256_si128(b.0)));
        let (a_high, b_high) =
            avx2!((_mm256_extracti128_si256(a.0, 1), _mm256_extracti128_si256(b.0, 1)));
        let low = avx2!(with_selector!(_mm_clmulepi64_si128(a_low, b_low), I, J));
        let high = avx2!(with_selector!(_mm_clmulepi64_si128(a_high, b_high), I, J));
        Avx2(avx2!(_mm256_set_m128i(high, low)))
    }
}

/// Both halves at once.
#[derive(Clone, Copy)]
struct Wide(Detected, Vpclmul);

#[inline(never)]
#[target_feature(enable = "avx2,popcnt,bmi1,bmi2,pclmulqdq,vpclmulqdq")]
fn wide_frame<R>(body: impl FnOnce() -> R) -> R {
    align_frame();
    body()
}

impl Carryless for Wide {
    type Word = Avx2;

    #[inline(always)]
    fn frame<R>(self, body: impl FnOnce() -> R) -> R {
        let Self(_avx2, _vpclmul) = self;
        // SAFETY: those two prove all these features.
        unsafe { wide_frame(body) }
    }

    #[inline(always)]
    fn mul<const I: usize, const J: usize>(self, a: Avx2, b: Avx2) -> Avx2 {
        // SAFETY: `self` exists only after VPCLMULQDQ was found, and it touches no memory.
        Avx2(unsafe { with_selector!(_mm256_clmulepi64_epi128(a.0, b.0), I, J) })
    }
}
