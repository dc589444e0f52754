//! Like `chunks_exact`, which divides to find its end. The code that firmware links holds no division, so
//! that a look at its instructions can show that none sees a secret.

// Given a steady length, the optimiser would bring the division back to count the steps.
use core::hint::black_box;

/// The whole pieces of `length` in `slice`.
#[inline(always)]
pub fn pieces<T>(mut slice: &[T], length: usize) -> impl Iterator<Item = &[T]> {
    core::iter::from_fn(move || slice.split_off(..black_box(length)))
}

/// The same, to be written.
#[inline(always)]
pub fn pieces_mut<T>(mut slice: &mut [T], length: usize) -> impl Iterator<Item = &mut [T]> {
    core::iter::from_fn(move || slice.split_off_mut(..black_box(length)))
}
