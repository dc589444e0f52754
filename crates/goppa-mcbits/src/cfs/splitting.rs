//! The test x^(2^m) ≡ x modulo f, transposed, for 256 polynomials at once.
//!
//! Let P/f = Σ c/(x − α) over the roots α of f, wherever they lie. Its derivative is
//! Σ c/(x² − α²), and is also (Pf)′/f². So one *step* squares every root and keeps every c:
//!
//! - P becomes the odd part of Pf, as a polynomial in x²;
//! - f has each coefficient squared.
//!
//! After m steps f is itself again, and if α^(2^m) = α for every root, so is P. A step needs no
//! reduction modulo f, only two products of half the length, which Karatsuba's method shortens.

use gf2m::sliced;
use lanes::{AnyWord, Arena, Sliced, Word, frame};

/// The largest degree of f.
pub(super) const MAX_DEGREE: usize = 2 * HALF;
const HALF: usize = 4;
/// The products in two levels of Karatsuba's method.
const POINTS: usize = 9;

/// Four coefficients, and then the five sums of them that Karatsuba's method multiplies.
type Spread<W, const M: usize> = [Sliced<W, M>; POINTS];

pub(super) const fn room<const M: usize>() -> usize {
    Arena::room_for::<Spread<AnyWord, M>>(4)
}

/// The lanes in which P = 1 comes back, for a monic f of even degree. They include all in which f
/// has distinct roots in GF(2^M). Others pass if f′(α) happens to lie in that field for each root α
/// that does not, so the caller must count the roots.
pub(super) fn may_split<W: Word, const M: usize>(f: &[Sliced<W, M>], mut arena: Arena<'_>) -> W {
    // A shorter f is multiplied by a power of x to fill the arrays, and P with it.
    let shift = MAX_DEGREE + 1 - f.len();
    // The leading 1 of f is left out. P has no term in x⁷, since the c add up to 0.
    let [f_even, f_odd, p_even, p_odd] = arena.take_one::<[Spread<W, M>; 4]>();
    frame!(W, {
        for parts in [&mut *f_even, f_odd, p_even, p_odd] {
            parts[..HALF].fill([W::ZERO; M]);
        }
        for (i, [even, odd]) in f.as_chunks().0.iter().enumerate() {
            sliced::copy(&mut f_even[shift / 2 + i], even);
            sliced::copy(&mut f_odd[shift / 2 + i], odd);
            // The first step turns P = 1 into the odd part of f.
            let parts = if i % 2 == 0 { &mut *p_even } else { &mut *p_odd };
            sliced::copy(&mut parts[(shift + i) / 2], odd);
        }
        for _ in 1..M {
            for i in 0..HALF {
                sliced::square(&mut f_even[i], 1);
                sliced::square(&mut f_odd[i], 1);
            }
            for parts in [&mut *f_even, f_odd, p_even, p_odd] {
                spread(parts);
            }
            // The products take the place of the even part of P.
            for k in 0..POINTS {
                sliced::mul_assign(&mut p_even[k], &f_odd[k]);
                // That coefficient is the one of x⁷.
                if k != HALF - 1 {
                    sliced::mul_add(&mut p_even[k], &p_odd[k], &f_even[k]);
                }
            }
            gather(p_even, p_odd);
        }

        p_even[shift / 2][0] ^= !W::ZERO;
        let mut differs = W::ZERO;
        for i in 0..HALF {
            differs |= sliced::nonzero(&p_even[i]) | sliced::nonzero(&p_odd[i]);
        }
        !differs
    })
}

/// Computes the five sums.
#[inline(always)]
fn spread<W: Word, const M: usize>(parts: &mut Spread<W, M>) {
    let [a0, a1, a2, a3, low, high, even, odd, all] = parts;
    frame!(W, {
        for b in 0..M {
            (low[b], high[b]) = (a0[b] ^ a1[b], a2[b] ^ a3[b]);
            (even[b], odd[b]) = (a0[b] ^ a2[b], a1[b] ^ a3[b]);
            all[b] = low[b] ^ high[b];
        }
    });
}

/// Makes the next P from the nine products in `p_even`, and from the leading 1 of f times `p_odd`.
#[inline(always)]
fn gather<W: Word, const M: usize>(p_even: &mut Spread<W, M>, p_odd: &mut Spread<W, M>) {
    let ([a0, a1, a2, a3, low, high, even, odd, all], [b0, b1, b2, ..]) = (p_even, p_odd);
    frame!(W, {
        for b in 0..M {
            let lower = [a0[b], a0[b] ^ low[b] ^ a1[b], a1[b]];
            let upper = [a2[b], a2[b] ^ high[b] ^ a3[b], a3[b]];
            let mut middle = [even[b], even[b] ^ all[b] ^ odd[b], odd[b]];
            for i in 0..3 {
                middle[i] ^= lower[i] ^ upper[i];
            }
            let upper = [upper[0] ^ b0[b], upper[1] ^ b1[b], upper[2] ^ b2[b]];
            (b0[b], b1[b], b2[b]) = (lower[1], middle[1], upper[1]);
            (a1[b], a2[b], a3[b]) = (lower[2] ^ middle[0], middle[2] ^ upper[0], upper[2]);
        }
    });
}
