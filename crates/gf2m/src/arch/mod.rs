//! The words of each backend, and all the `unsafe` of codekem.

/// Implements `&`, `|`, `^` and their assignments from a closure-like body for each.
macro_rules! bit_operators {
    ($word:ty: $($operator:ident $method:ident, $assign:ident $assign_method:ident
        => |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl core::ops::$operator for $word {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                crate::arch::keep_loop_rolled();
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }

        impl core::ops::$assign for $word {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = core::ops::$operator::$method(*self, other);
            }
        }
    )*};
}

// Targets for kernels and boot loaders have no vector registers, and so no vector backend.
#[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod avx2;
#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
mod dead_stack;
mod marks;
pub(crate) mod narrow;
#[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon"))]
pub(crate) mod neon;
mod portable;
#[cfg(any(
    all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"),
    all(feature = "neon", target_arch = "aarch64", target_feature = "neon")
))]
mod shuffle;

#[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use avx2::ShaExtensions;
#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub(crate) use dead_stack::clear_dead_stack;
pub use marks::mark_public;
#[cfg(feature = "marks")]
pub use marks::mark_secret;
pub use portable::Block;
pub(crate) use portable::Integers;

/// Whether every processor of this architecture multiplies in constant time. Among 64-bit Arm cores, the
/// Cortex-A53 and A55 do not, and WebAssembly may run on those.
pub(crate) const CONSTANT_TIME_MULTIPLIER: bool = cfg!(target_arch = "x86_64");

/// Without the AVX2 backend there are none.
#[cfg(not(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2")))]
#[derive(Clone, Copy, Debug)]
pub(crate) enum ShaExtensions {}

#[cfg(not(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2")))]
impl ShaExtensions {
    pub fn compress<S, B>(self, _: S, _: B) {
        match self {}
    }
}

/// Keeps [`Word`](crate::Word) to this module's types.
pub trait Sealed {}

/// Returns `value`, of which the optimiser may afterwards assume nothing.
#[inline(always)]
pub(crate) fn barrier(value: u64) -> u64 {
    // MemorySanitizer takes any operand of assembly for a leak.
    if cfg!(codekem_msan) {
        return core::hint::black_box(value);
    }
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut value = value;
        // SAFETY: the template is a comment, so no instruction runs.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    }
    #[cfg(target_family = "wasm")]
    return value ^ unknown_zero();
    // The optimiser drops a half that is not used.
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_family = "wasm")))]
    (u64::from(barrier32(value as u32)) | u64::from(barrier32((value >> 32) as u32)) << 32)
}

/// An engine compiles WebAssembly again, and may see through the store and the load of a `black_box`. It
/// cannot know what a load gives from memory that the module did not just write.
#[cfg(target_family = "wasm")]
#[inline(always)]
fn unknown_zero() -> u64 {
    static mut ZERO: u64 = 0;
    // SAFETY: the static is initialised, and nothing writes to it.
    unsafe { (&raw const ZERO).read_volatile() }
}

/// [`barrier`] in WebAssembly alone. There a comparison that the optimiser can recognise becomes a
/// `select`, which an engine may compile to a branch.
#[inline(always)]
pub(crate) fn engine_barrier(value: u64) -> u64 {
    if cfg!(target_family = "wasm") { barrier(value) } else { value }
}

/// On a Cortex-M, the optimiser makes up to seven copies of a short loop, unless it holds assembly. This
/// marks the loops where that would cost flash and gain little, such as any over words.
#[inline(always)]
pub fn keep_loop_rolled() {
    // SAFETY: no instruction runs.
    #[cfg(all(target_arch = "arm", target_os = "none"))]
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

/// [`barrier`] for 32 bits.
#[inline(always)]
pub(crate) fn barrier32(value: u32) -> u32 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_family = "wasm"))]
    return barrier(value.into()) as u32;
    #[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
    {
        let mut value = value;
        // SAFETY: the template is a comment, so no instruction runs.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    }
    #[cfg(not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "arm",
        target_arch = "riscv32",
        target_family = "wasm"
    )))]
    core::hint::black_box(value)
}
