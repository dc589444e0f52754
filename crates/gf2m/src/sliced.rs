//! Arithmetic on 256 bitsliced elements of GF(2^M) at once: section 2 of McBits.

use core::ops::BitXor;

use bytemuck::Pod;
use lanes::circuit::{Unreduced, reduce};
use lanes::{Sliced, Word, frame, keep_loop_rolled, rolled};

/// One element, which may be secret, in every lane.
#[inline(always)]
pub fn splat<W: Word, const M: usize>(element: u32) -> Sliced<W, M> {
    let mut planes = [W::ZERO; M];
    for i in 0..M {
        planes[i] = W::splat_bit(element, i);
    }
    planes
}

/// The element in one public lane.
#[inline(always)]
pub fn lane<W: Word, const M: usize>(a: &Sliced<W, M>, lane: usize) -> u32 {
    let mut element = 0;
    for i in rolled::<W>(M) {
        element |= u32::from(bytemuck::bytes_of(&a[i])[lane / 8] >> (lane % 8) & 1) << i;
    }
    element
}

/// The lanes that do not hold zero.
#[inline(always)]
pub fn nonzero<W: Word, const M: usize>(a: &Sliced<W, M>) -> W {
    let mut any = W::ZERO;
    for i in rolled::<W>(M) {
        any |= a[i];
    }
    any
}

/// `sum += term`.
#[inline(always)]
pub fn add<W: Word, const M: usize>(sum: &mut Sliced<W, M>, term: &Sliced<W, M>) {
    for i in rolled::<W>(M) {
        sum[i] ^= term[i];
    }
}

/// `*target = *source`, which would be a call to `memcpy`.
#[inline(always)]
pub fn copy<W: Word, const M: usize>(target: &mut Sliced<W, M>, source: &Sliced<W, M>) {
    for i in rolled::<W>(M) {
        keep_loop_rolled();
        target[i] = source[i];
    }
}

/// Clears all but the given lanes.
#[inline(always)]
pub fn keep<W: Word, const M: usize>(a: &mut Sliced<W, M>, lanes: W) {
    for i in rolled::<W>(M) {
        a[i] &= lanes;
    }
}

/// Overwrites the given lanes of `target` with those of `source`.
#[inline(always)]
pub fn copy_lanes<W: Word, const M: usize>(
    target: &mut Sliced<W, M>,
    source: &Sliced<W, M>,
    lanes: W,
) {
    for i in 0..M {
        target[i] = lanes.select(source[i], target[i]);
    }
}

/// `sum += a · b`.
#[inline(always)]
pub fn mul_add<W: Word, const M: usize>(sum: &mut [W; M], a: &Sliced<W, M>, b: &Sliced<W, M>) {
    W::mul_add(sum, a, b);
}

/// `a · b`.
#[inline(always)]
pub fn mul<W: Word, const M: usize>(a: &Sliced<W, M>, b: &Sliced<W, M>) -> Sliced<W, M> {
    frame!(W, {
        let mut product = [W::ZERO; M];
        W::mul_add_here(&mut product, a, b);
        product
    })
}

/// `a *= b`, without the copy that assigning the result of [`mul`] costs.
#[inline(always)]
pub fn mul_assign<W: Word, const M: usize>(a: &mut Sliced<W, M>, b: &Sliced<W, M>) {
    frame!(W, {
        let mut product = [W::ZERO; M];
        W::mul_add_here(&mut product, a, b);
        copy(a, &product);
    });
}

/// Squares `a` in place, `times` times.
#[inline(always)]
pub fn square<W: Word, const M: usize>(a: &mut Sliced<W, M>, times: usize) {
    frame!(W, {
        if W::IS_NARROW {
            for k in rolled::<W>(8) {
                keep_loop_rolled();
                let planes: &mut [[u32; 8]] = bytemuck::cast_slice_mut(a);
                let mut column: [u32; M] = core::array::from_fn(|i| planes[i][k]);
                square_planes(&mut column, times);
                (0..M).for_each(|i| planes[i][k] = column[i]);
            }
        } else {
            square_planes(a, times);
        }
    });
}

#[inline(always)]
fn square_planes<P: Pod + BitXor<Output = P>, const M: usize>(a: &mut [P; M], times: usize) {
    for _ in 0..times {
        keep_loop_rolled();
        let mut spread: Unreduced<P> = [P::zeroed(); _];
        for i in 0..M {
            spread[2 * i] = a[i];
        }
        reduce::<P, M>(&mut spread);
        a.copy_from_slice(&spread[..M]);
    }
}

/// `1 / a`, or 0 for 0, as a^(2^M − 2).
///
/// The addition chain follows the bits of M − 1: for M = 20, 19 squarings and 6 multiplications.
#[inline(always)]
pub fn inverse<W: Word, const M: usize>(a: &Sliced<W, M>) -> Sliced<W, M> {
    frame!(W, {
        // The exponent of `power` is a run of `ones` one bits.
        let (mut power, mut ones) = (*a, 1);
        for bit in (0..(M - 1).ilog2()).rev() {
            let mut shifted = power;
            square(&mut shifted, ones);
            power = mul(&shifted, &power);
            ones *= 2;
            if (M - 1) >> bit & 1 == 1 {
                square(&mut power, 1);
                power = mul(&power, a);
                ones += 1;
            }
        }
        square(&mut power, 1);
        power
    })
}

/// Inverts every value for three multiplications each, by Montgomery's trick. A zero in one value
/// clears that lane in all of them. `products` is working memory of the same length.
pub fn invert_all<W: Word, const M: usize>(
    values: &mut [Sliced<W, M>],
    products: &mut [Sliced<W, M>],
) {
    frame!(W, {
        products[0] = values[0];
        for i in 1..values.len() {
            products[i] = mul(&products[i - 1], &values[i]);
        }
        let mut remaining = inverse(&products[values.len() - 1]);
        for i in (1..values.len()).rev() {
            let without = mul(&remaining, &values[i]);
            values[i] = mul(&remaining, &products[i - 1]);
            remaining = without;
        }
        values[0] = remaining;
    });
}
