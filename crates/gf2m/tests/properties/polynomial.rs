//! Binary polynomials by the schoolbook: the reference for the ring.

use lanes::{Block, LANES};

use crate::convert::{bytes, from_bytes};
use crate::seeded::Noise;

/// The coefficient of x^i is bit i mod 64 of limb ⌊i/64⌋. The last limb is not zero.
#[derive(Clone, PartialEq, Default)]
pub struct Polynomial(Vec<u64>);

impl Polynomial {
    fn trimmed(mut limbs: Vec<u64>) -> Self {
        while limbs.last() == Some(&0) {
            limbs.pop();
        }
        Self(limbs)
    }

    /// The sum of these powers of x.
    pub fn of(exponents: impl IntoIterator<Item = usize>) -> Self {
        let mut limbs = Vec::new();
        for i in exponents {
            limbs.resize(limbs.len().max(i / 64 + 1), 0);
            limbs[i / 64] ^= 1 << (i % 64);
        }
        Self::trimmed(limbs)
    }

    pub fn random(r: usize, noise: &mut Noise) -> Self {
        Self::of((0..r).filter(|_| noise.below(2) == 1))
    }

    /// Every bit counts, so stray bits past r make a comparison fail.
    pub fn from_blocks(blocks: &[Block]) -> Self {
        Self::trimmed(bytes(blocks).as_chunks().0.iter().map(|&l| u64::from_le_bytes(l)).collect())
    }

    pub fn blocks(&self, r: usize) -> Vec<Block> {
        let mut string: Vec<u8> = self.0.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        string.resize(r.next_multiple_of(LANES) / 8, 0);
        from_bytes(&string)
    }

    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        (0..64 * self.0.len()).filter(|i| self.0[i / 64] >> (i % 64) & 1 == 1)
    }

    fn degree(&self) -> Option<usize> {
        self.0.last().map(|top| 64 * (self.0.len() - 1) + top.ilog2() as usize)
    }

    /// `self + other · x^shift`.
    fn plus_shifted(self, other: &Self, shift: usize) -> Self {
        let mut limbs = self.0;
        limbs.resize(limbs.len().max(shift / 64 + other.0.len() + 1), 0);
        for (sum, term) in limbs[shift / 64..].iter_mut().zip(&other.0) {
            *sum ^= term << (shift % 64);
        }
        for (sum, term) in limbs[shift / 64 + 1..].iter_mut().zip(&other.0) {
            *sum ^= term >> 1 >> (63 - shift % 64);
        }
        Self::trimmed(limbs)
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.clone().plus_shifted(other, 0)
    }

    /// The product modulo x^r − 1.
    pub fn times(&self, other: &Self, r: usize) -> Self {
        let product = self.exponents().fold(Self::default(), |sum, i| sum.plus_shifted(other, i));
        Self::of(product.exponents().map(|i| i % r))
    }

    /// Whether Euclid's algorithm finds it coprime to x^r − 1.
    pub fn is_unit(&self, r: usize) -> bool {
        let (mut a, mut b) = (Self::of([0, r]), self.clone());
        while let Some(divisor) = b.degree() {
            match a.degree() {
                Some(degree) if degree >= divisor => a = a.plus_shifted(&b, degree - divisor),
                _ => (a, b) = (b, a),
            }
        }
        a.degree() == Some(0)
    }
}
