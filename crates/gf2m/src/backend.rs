//! The choice of a word type at run time.

use crate::Word;
#[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
use crate::arch::avx2;
use crate::arch::narrow::{NARROW_PROCESSOR, Narrow, product};
#[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
use crate::arch::neon;
use crate::arch::{Block, CONSTANT_TIME_MULTIPLIER, Integers, ShaExtensions};
use crate::carryless::CarrylessKernel;

/// A computation that can run on any word type.
pub trait Kernel {
    /// What it returns.
    type Output;

    /// Runs it. This is called outside any [`Word::frame`].
    fn run<W: Word>(self) -> Self::Output;
}

/// An instruction set that this processor is known to have.
///
/// All backends give the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Portable,
    #[cfg(feature = "u32")]
    Narrow {
        trusts_multiplier: bool,
    },
    #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
    Avx2(avx2::Detected),
    #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
    Avx2Vpclmul(avx2::Detected, avx2::Vpclmul),
    #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
    Neon(Option<neon::Pmull>),
}

impl Backend {
    /// Plain integer arithmetic, which runs everywhere. On a 32-bit processor it works on `u32`, in
    /// less memory.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// What [`Backend::PORTABLE`] is on a 32-bit processor, with and without its multiplier.
    #[cfg(feature = "u32")]
    #[doc(hidden)]
    pub const NARROW: [Self; 2] = [
        Self(Kind::Narrow { trusts_multiplier: true }),
        Self(Kind::Narrow { trusts_multiplier: false }),
    ];

    /// The fastest backend that was compiled in and that this processor can run.
    #[inline]
    pub fn detect() -> Self {
        #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
        if !NARROW_PROCESSOR && let Some(detected) = avx2::Detected::new() {
            return Self(match avx2::Vpclmul::new(detected) {
                Some(wide) => Kind::Avx2Vpclmul(detected, wide),
                None => Kind::Avx2(detected),
            });
        }
        #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
        if !NARROW_PROCESSOR && cfg!(target_endian = "little") {
            return Self(Kind::Neon(neon::Pmull::new()));
        }
        Self::PORTABLE
    }

    /// Every backend that can run here, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        core::iter::successors(Some(Self::detect()), |backend| match backend.0 {
            Kind::Portable => None,
            #[cfg(feature = "u32")]
            Kind::Narrow { .. } => None,
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2(_) => Some(Self::PORTABLE),
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2Vpclmul(detected, _) => Some(Self(Kind::Avx2(detected))),
            #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon(pmull) => Some(pmull.map_or(Self::PORTABLE, |_| Self(Kind::Neon(None)))),
        })
    }

    /// `"portable"`, `"avx2"`, `"avx2-vpclmul"`, `"neon"` or `"neon-pmull"`. A suffix names the
    /// instruction for carry-less products, and changes nothing else.
    /// On a 32-bit processor, `"u32"` or `"u32-mul"`.
    pub fn name(self) -> &'static str {
        let narrow = if self.trusts_multiplier() { "u32-mul" } else { "u32" };
        match self.0 {
            Kind::Portable if NARROW_PROCESSOR => narrow,
            Kind::Portable => "portable",
            #[cfg(feature = "u32")]
            Kind::Narrow { .. } => narrow,
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2(_) => "avx2",
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2Vpclmul(..) => "avx2-vpclmul",
            #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon(pmull) => pmull.map_or("neon", |_| "neon-pmull"),
        }
    }

    /// [`Word::IS_NARROW`] of this backend's word.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn is_narrow(self) -> bool {
        #[cfg(feature = "u32")]
        if let Kind::Narrow { .. } = self.0 {
            return true;
        }
        NARROW_PROCESSOR
    }

    /// Whether an integer multiplication may see a secret.
    #[inline(always)]
    pub(crate) const fn trusts_multiplier(self) -> bool {
        #[cfg(feature = "u32")]
        if let Kind::Narrow { trusts_multiplier } = self.0 {
            return trusts_multiplier;
        }
        if NARROW_PROCESSOR {
            cfg!(feature = "constant-time-multiplier")
        } else {
            CONSTANT_TIME_MULTIPLIER
        }
    }

    /// The processor's SHA extensions, if this backend may use them.
    #[inline]
    pub(crate) fn sha_extensions(self) -> Option<ShaExtensions> {
        #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
        if let Kind::Avx2(detected) | Kind::Avx2Vpclmul(detected, _) = self.0 {
            return ShaExtensions::new(detected);
        }
        None
    }

    /// `secret · public` modulo 2⁶⁴, in a time that does not depend on the secret.
    #[doc(hidden)]
    #[inline(always)]
    pub fn multiply(self, secret: u32, public: u64) -> u64 {
        // MemorySanitizer would take the upper half of a product for public.
        if self.trusts_multiplier() && !cfg!(codekem_msan) {
            public.wrapping_mul(secret.into())
        } else {
            product::integer_by_shifts(secret, public)
        }
    }

    /// Runs a kernel on this backend's word.
    #[doc(hidden)]
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Kind::Portable if NARROW_PROCESSOR => kernel.run::<Narrow>(),
            Kind::Portable => kernel.run::<Block>(),
            #[cfg(feature = "u32")]
            Kind::Narrow { .. } => kernel.run::<Narrow>(),
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2(detected) | Kind::Avx2Vpclmul(detected, _) => detected.run(kernel),
            #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon(_) => kernel.run::<neon::Neon>(),
        }
    }

    /// Runs a kernel on this backend's carry-less multiplier.
    #[inline]
    pub(crate) fn run_carryless(self, kernel: impl CarrylessKernel) {
        match self.0 {
            Kind::Portable if NARROW_PROCESSOR => unreachable!("`u32` has products of its own"),
            Kind::Portable => kernel.run(Integers),
            #[cfg(feature = "u32")]
            Kind::Narrow { .. } => unreachable!("`u32` has products of its own"),
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2(detected) => kernel.run(avx2::Pclmul(detected)),
            #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
            Kind::Avx2Vpclmul(_, wide) => kernel.run(wide),
            #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon(None) => kernel.run(neon::BytePmull),
            #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
            Kind::Neon(Some(pmull)) => kernel.run(pmull),
        }
    }
}

impl core::fmt::Display for Backend {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }
}
