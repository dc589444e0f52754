//! The FFT's first phase: twisting and radix conversion, in place.
//!
//! At depth `j` of the recursion, the coefficients whose indices agree modulo 2^j form one
//! polynomial, so each step treats all the polynomials of a depth at once.

use lanes::{Sliced, Word};

use super::basis::Basis;
use crate::sliced;

/// The coefficients of a polynomial, in some layout.
pub(super) trait Coefficients {
    fn len(&self) -> usize;

    /// Substitutes βx for x in each polynomial of a level.
    fn twist(&mut self, level: usize);

    /// In each block of four quarters of 2^`size` coefficients, adds quarter `to + 1` to quarter `to`.
    fn add_down(&mut self, size: usize, to: usize);
}

#[inline(always)]
fn levels(len: usize) -> usize {
    len.next_power_of_two().ilog2() as usize
}

/// Rewrites a polynomial in the basis of products of the sⱼ.
#[inline(always)]
pub(super) fn convert(polynomial: &mut (impl Coefficients + ?Sized)) {
    let levels = levels(polynomial.len());
    for level in 0..levels {
        polynomial.twist(level);
        // Divide each block by (x² + x)^n = x^2n + x^n, where n is the size of a quarter.
        for size in (level..levels - 1).rev() {
            polynomial.add_down(size, 2);
            polynomial.add_down(size, 1);
        }
    }
}

/// The transpose of [`convert`]: the same steps backwards, each adding upwards.
#[inline(always)]
pub(super) fn convert_transposed<W: Word, const M: usize>(sums: &mut InLanes<'_, W, M>) {
    let levels = levels(sums.len);
    for level in (0..levels).rev() {
        for size in level..levels - 1 {
            sums.add_quarter::<true>(size, 1);
            sums.add_quarter::<true>(size, 2);
        }
        sums.twist(level);
    }
}

/// One polynomial, with a coefficient in each lane.
pub(super) struct InLanes<'a, W, const M: usize> {
    pub planes: &'a mut Sliced<W, M>,
    pub len: usize,
}

impl<W: Word, const M: usize> InLanes<'_, W, M> {
    /// Adds quarter `lower` to the next if `UP`, and the next to it if not.
    #[inline(always)]
    fn add_quarter<const UP: bool>(&mut self, size: usize, lower: usize) {
        let planes = &mut *self.planes;
        let (odd, late) = (W::lanes_with(size), W::lanes_with(size + 1));
        let target = match lower + usize::from(UP) {
            1 => odd & !late,
            2 => !odd & late,
            _ => odd & late,
        };
        if size < 5 {
            for plane in planes {
                let moved =
                    if UP { plane.shift_up(1 << size) } else { plane.shift_down(1 << size) };
                *plane ^= moved & target;
            }
        } else {
            // A block spans limbs. Quarters 2 and 3 differ in one bit, and 1 and 2 in two.
            for plane in planes {
                let moved = if size == 5 { plane.flip(5) } else { plane.flip(6) };
                let moved = match (lower, size) {
                    (2, _) => moved,
                    (_, 5) => moved.flip(6),
                    _ => moved.flip(7),
                };
                *plane ^= moved & target;
            }
        }
    }
}

impl<W: Word, const M: usize> Coefficients for InLanes<'_, W, M> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn twist(&mut self, level: usize) {
        *self.planes = sliced::mul(self.planes, Basis::<M>::GET.twist(level));
    }

    #[inline(always)]
    fn add_down(&mut self, size: usize, to: usize) {
        self.add_quarter::<false>(size, to);
    }
}

/// 256 polynomials, with one coefficient of them all in each value.
impl<W: Word, const M: usize> Coefficients for [Sliced<W, M>] {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn twist(&mut self, level: usize) {
        let twist = Basis::<M>::GET.twist::<W>(level);
        for (run, coefficients) in self.chunks_mut(1 << level).enumerate().skip(1) {
            let factor = sliced::splat(sliced::lane(twist, run << level));
            for coefficient in coefficients {
                *coefficient = sliced::mul(coefficient, &factor);
            }
        }
    }

    #[inline(always)]
    fn add_down(&mut self, size: usize, to: usize) {
        for source in 0..self.len() {
            if source >> size & 3 == to + 1 {
                let (below, from) = self.split_at_mut(source);
                sliced::add(&mut below[source - (1 << size)], &from[0]);
            }
        }
    }
}
