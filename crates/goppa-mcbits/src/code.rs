//! The parameters of a family of Goppa codes, and the secret that picks one code from it.

use gf2m::field::Field;
use gf2m::{benes, berlekamp_massey, fft};

/// Binary Goppa codes over GF(2^M) that have length `n` and correct `t` errors.
#[derive(Debug)]
pub struct Code<const M: usize> {
    pub(crate) n: usize,
    pub(crate) t: usize,
    /// The terms of F below y^t, as exponents and coefficients, where GF(2^Mt) = GF(2^M)[y] / F.
    pub(crate) extension: &'static [(usize, u32)],
    /// Whether each row of a public key starts on a byte.
    pub(crate) padded_rows: bool,
    /// Whether key generation accepts the last pivots out of place.
    pub(crate) semi_systematic: bool,
}

impl<const M: usize> Code<M> {
    /// The words of a bit string with one bit for each field element.
    pub(crate) const WORDS: usize = fft::field_words::<M>();
    /// The length of the control bits that stand for the support.
    pub(crate) const CONTROL_BYTES: usize = benes::control_bytes(M);
    /// The length of a stored field element.
    pub(crate) const ELEMENT_BYTES: usize = M.div_ceil(8);

    pub(crate) const fn new(n: usize, t: usize, extension: &'static [(usize, u32)]) -> Self {
        assert!(2 <= t && t <= berlekamp_massey::MAX_LENGTH && M * t < n && n <= 1 << M);
        Self { n, t, extension, padded_rows: false, semi_systematic: false }
    }

    /// The rows of the parity-check matrix, which are the bits of a syndrome w.
    pub(crate) const fn rows(&self) -> usize {
        M * self.t
    }

    /// The dimension k, which is the number of columns in a public key.
    pub(crate) const fn dimension(&self) -> usize {
        self.n - self.rows()
    }

    /// The bits from the start of one row of a public key to the next.
    pub(crate) const fn row_stride(&self) -> usize {
        if self.padded_rows { self.dimension().next_multiple_of(8) } else { self.dimension() }
    }

    pub(crate) const fn syndrome_bytes(&self) -> usize {
        self.rows().div_ceil(8)
    }

    pub(crate) const fn error_bytes(&self) -> usize {
        self.n.div_ceil(8)
    }

    pub(crate) const fn error_words(&self) -> usize {
        self.n.div_ceil(lanes::LANES)
    }

    pub(crate) const fn goppa_bytes(&self) -> usize {
        Self::ELEMENT_BYTES * self.t
    }

    pub(crate) const fn public_key_bytes(&self) -> usize {
        (self.rows() * self.row_stride()).div_ceil(8)
    }
}

/// What it takes to decode.
#[derive(Clone, Copy)]
pub(crate) struct Trapdoor<'a> {
    /// The coefficients of the Goppa polynomial g below its leading 1, as [`elements`].
    pub goppa: &'a [u8],
    /// The Beneš network from field order to the order of the support.
    pub control: &'a [u8],
}

/// Field elements in whole bytes, little-endian. The bits above the low `M` are dropped.
#[inline(always)]
pub(crate) fn elements<const M: usize>(bytes: &[u8]) -> impl DoubleEndedIterator<Item = u32> {
    bytes.chunks_exact(Code::<M>::ELEMENT_BYTES).map(|element| {
        let mut padded = [0; 4];
        padded[..Code::<M>::ELEMENT_BYTES].copy_from_slice(element);
        u32::from_le_bytes(padded) & Field::<M>::MASK
    })
}
