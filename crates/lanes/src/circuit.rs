//! The circuit for a product in GF(2^M): one level of Karatsuba, then the reduction.
//!
//! Every loop has constant bounds, so optimised builds unroll it into straight-line code.

use core::num::Wrapping;
use core::ops::{BitAnd, BitXor};

use crate::machine::{barrier, pin32};
use crate::unrolled;

/// The modulus of GF(2^m): a trinomial where one is irreducible, as in section 2 of McBits. GF(256) is
/// that of AES.
pub const fn modulus(m: usize) -> u32 {
    let tail = match m {
        11 => 0b101,
        12 | 20 => 0b1001,
        8 | 13 => 0b1_1011,
        14 => 0b10_0001,
        15 => 0b11,
        16 => 0b10_1011,
        _ => panic!("the field degree must be 8, 11 to 16, or 20"),
    };
    1 << m | tail
}

/// The exponents of the modulus below `m`, in increasing order, and how many there are.
pub(crate) const fn tail_exponents(m: usize) -> ([usize; 4], usize) {
    let (mut exponents, mut count, mut tail) = ([0; 4], 0, modulus(m) ^ 1 << m);
    while tail != 0 {
        (exponents[count], tail) = (tail.trailing_zeros() as usize, tail & (tail - 1));
        count += 1;
    }
    (exponents, count)
}

/// The largest field degree.
const MAX_DEGREE: usize = 20;
/// A quarter of it.
const STRIP: usize = MAX_DEGREE / 4;

/// A polynomial product before reduction.
pub type Unreduced<P> = [P; 2 * MAX_DEGREE];

/// What a gate of the circuit works on: a register's worth of lanes.
pub(crate) trait Plane: Copy + BitAnd<Output = Self> + BitXor<Output = Self> {
    const EMPTY: Self;

    /// Makes the optimiser compute the value here. Left alone, it regroups the sums of a product in
    /// an order that spills most of them.
    #[inline(always)]
    fn pin(self) -> Self {
        self
    }

    /// Makes the optimiser read the operands again, which is cheaper than spilling them.
    #[inline(always)]
    fn forget_loads() {}
}

impl Plane for u32 {
    const EMPTY: Self = 0;

    #[inline(always)]
    fn pin(self) -> Self {
        pin32(self)
    }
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

/// `sum += a · b`.
///
/// With x = z^⌈M/2⌉, a·b = (1 + x)(a₀b₀ + x·a₁b₁) + x(a₀ + a₁)(b₀ + b₁). In each of the three
/// products, half of b stays in registers while a streams past it.
#[inline(always)]
pub(crate) fn product_added<P: Plane, const M: usize>(sum: &mut [P; M], a: &[P; M], b: &[P; M]) {
    let mut c: Unreduced<P> = [P::EMPTY; _];
    add_outer_products(&mut c, a, b);
    multiply_by_one_plus_x::<P, M>(&mut c);
    add_middle_product(&mut c, a, b);
    add_remainder(sum, &mut c);
}

/// `sum += Σ a · b`, where all that follows the three products is done once.
#[inline(always)]
pub(crate) fn dot_added<'a, P: Plane + 'a, const M: usize>(
    sum: &mut [P; M],
    pairs: impl Iterator<Item = (&'a [P; M], &'a [P; M])>,
) {
    let (mut c, mut middle): (Unreduced<P>, Unreduced<P>) = ([P::EMPTY; _], [P::EMPTY; _]);
    for (a, b) in pairs {
        add_outer_products(&mut c, a, b);
        add_middle_product(&mut middle, a, b);
    }
    multiply_by_one_plus_x::<P, M>(&mut c);
    for i in 0..2 * M - 1 {
        c[i] = c[i] ^ middle[i];
    }
    add_remainder(sum, &mut c);
}

#[inline(always)]
fn add_outer_products<P: Plane, const M: usize>(c: &mut Unreduced<P>, a: &[P; M], b: &[P; M]) {
    let half = M.div_ceil(2);
    if const { M == MAX_DEGREE } {
        add_in_strips::<P, false>(c, a, b);
        return add_in_strips::<P, false>(&mut c[half..], &a[half..], &b[half..]);
    }
    unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7] {
        if i < half {
            add_row(&mut c[i..], a[i], &b[..half]);
        }
    });
    unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7] {
        if half + i < M {
            add_row(&mut c[half + i..], a[half + i], &b[half..]);
        }
    });
    P::forget_loads();
}

#[inline(always)]
fn multiply_by_one_plus_x<P: Plane, const M: usize>(c: &mut Unreduced<P>) {
    for i in (M.div_ceil(2)..2 * M - 1).rev() {
        c[i] = c[i] ^ c[i - M.div_ceil(2)];
    }
}

#[inline(always)]
fn add_middle_product<P: Plane, const M: usize>(c: &mut Unreduced<P>, a: &[P; M], b: &[P; M]) {
    let half = M.div_ceil(2);
    if const { M == MAX_DEGREE } {
        return add_in_strips::<P, true>(&mut c[half..], a, b);
    }
    let mut b_sum = [P::EMPTY; M];
    for i in 0..half {
        b_sum[i] = folded(b, i).pin();
    }
    unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7] {
        if i < half {
            add_row(&mut c[half + i..], folded(a, i), &b_sum[..half]);
        }
    });
}

/// One of the three products for M = 20: of the first ten planes, or if `FOLDED`, of the sums of both
/// halves. Ten planes of b leave no registers for the sums, so a streams past five at a time.
#[inline(always)]
fn add_in_strips<P: Plane, const FOLDED: bool>(c: &mut [P], a: &[P], b: &[P]) {
    unrolled!(for first in [0, 5] {
        let mut strip = [P::EMPTY; STRIP];
        for j in 0..STRIP {
            strip[j] = strip_operand::<P, FOLDED>(b, first + j);
        }
        unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
            add_row(&mut c[first + i..], strip_operand::<P, FOLDED>(a, i), &strip);
        });
        P::forget_loads();
    });
}

#[inline(always)]
fn strip_operand<P: Plane, const FOLDED: bool>(planes: &[P], i: usize) -> P {
    if FOLDED { planes[i] ^ planes[2 * STRIP + i] } else { planes[i] }.pin()
}

#[inline(always)]
fn add_remainder<P: Plane, const M: usize>(sum: &mut [P; M], c: &mut Unreduced<P>) {
    reduce::<P, M>(c);
    for i in 0..M {
        sum[i] = sum[i] ^ c[i];
    }
}

/// Plane `i` of the sum of the two halves.
#[inline(always)]
fn folded<P: Plane, const M: usize>(planes: &[P; M], i: usize) -> P {
    let upper = M.div_ceil(2) + i;
    if upper < M { planes[i] ^ planes[upper] } else { planes[i] }
}

#[inline(always)]
fn add_row<P: Plane>(sum: &mut [P], factor: P, row: &[P]) {
    for j in 0..row.len() {
        sum[j] = (sum[j] ^ (factor & row[j])).pin();
    }
}

/// Leaves the remainder by the modulus in the first `M` planes.
#[inline(always)]
pub fn reduce<P: Copy + BitXor<Output = P>, const M: usize>(c: &mut Unreduced<P>) {
    let (exponents, count) = const { tail_exponents(M) };
    for high in (M..2 * M - 1).rev() {
        for i in 0..count {
            let low = high - M + exponents[i];
            c[low] = c[low] ^ c[high];
        }
    }
}
