//! Single elements of GF(2^M), as integers whose bit `i` is the coefficient of z^i.

/// GF(2^M), for `M` of 8, 11 to 16, or 20.
#[derive(Debug)]
pub struct Field<const M: usize>;

impl<const M: usize> Field<M> {
    /// The modulus, for which each word has its circuit.
    pub const MODULUS: u32 = lanes::circuit::modulus(M);

    /// The bits of an element.
    pub const MASK: u32 = (1 << M) - 1;

    /// `a · b`, for tables of public constants: nothing stops the optimiser from branching here.
    pub const fn mul_vartime(mut a: u32, mut b: u32) -> u32 {
        let mut product = 0;
        while b != 0 {
            product ^= a * (b & 1);
            a = (a << 1) ^ (Self::MODULUS * (a >> (M - 1)));
            b >>= 1;
        }
        product
    }

    /// `1 / a` for a public `a`, and 0 for 0.
    pub const fn inverse_vartime(mut a: u32) -> u32 {
        let (mut inverse, mut i) = (1, 1);
        while i < M {
            a = Self::mul_vartime(a, a);
            inverse = Self::mul_vartime(inverse, a);
            i += 1;
        }
        inverse
    }
}
