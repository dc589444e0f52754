//! The words, each with its layouts and its carry-less multipliers.

/// Makes a struct of one field ready to be a [`Word`](crate::Word), given each operator as an expression
/// in the fields of its operands. A field must be 32 bytes of integers or vectors.
macro_rules! word_operators {
    ($word:ident, |$a:ident, $b:ident| and: $and:expr, or: $or:expr, xor: $xor:expr, not: $not:expr,) => {
        const _: () = assert!(size_of::<$word>() == crate::WORD_BYTES);
        // SAFETY: a field of that size leaves no padding, and any bits are valid integers or vectors.
        unsafe impl bytemuck::Zeroable for $word {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $word {}

        impl crate::word::Sealed for $word {}
        word_operators!($word, BitAnd bitand, BitAndAssign bitand_assign, $a, $b, $and);
        word_operators!($word, BitOr bitor, BitOrAssign bitor_assign, $a, $b, $or);
        word_operators!($word, BitXor bitxor, BitXorAssign bitxor_assign, $a, $b, $xor);

        impl core::ops::Not for $word {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                let $a = self.0;
                Self($not)
            }
        }
    };
    ($word:ident, $operator:ident $method:ident, $assign:ident $assign_method:ident,
        $a:ident, $b:ident, $body:expr) => {
        impl core::ops::$operator for $word {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                crate::machine::keep_loop_rolled();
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
    };
}

/// A table of the operations that give a word in one expression.
macro_rules! operations {
    ($(fn $name:ident $arguments:tt = $word:expr;)*) => {$(
        #[inline(always)]
        fn $name $arguments -> Self {
            $word
        }
    )*};
}

#[cfg(avx2)]
pub(crate) mod avx2;
mod narrow;
#[cfg(neon)]
pub(crate) mod neon;
mod plain;
mod portable;
mod sha;
#[cfg(vector)]
mod shuffle;

#[cfg(avx2)]
pub(crate) use avx2 as vector;
pub use narrow::Narrow;
#[cfg(neon)]
pub(crate) use neon as vector;
pub use portable::Block;
pub(crate) use portable::Integers;

// SAFETY: `Secret` is `repr(transparent)` over its one field, and has no invariant.
unsafe impl<T: ?Sized> bytemuck::TransparentWrapper<T> for crate::Secret<T> {}
