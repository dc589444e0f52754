//! The FFT's constants, computed by the compiler.

use lanes::{Block, LANE_BITS, LANES, Sliced, Word};

use crate::field::Field;

/// Only these levels can have a multiplication, since higher ones find no coefficients.
const LEVELS: usize = super::MAX_COEFFICIENTS.ilog2() as usize;

/// The bit of a position that a level decides. The first levels pair whole words, and the last
/// eight pair lanes.
pub(super) const fn position_bit<const M: usize>(level: usize) -> usize {
    (level + LANE_BITS) % M
}

pub(super) struct Basis<const M: usize> {
    /// `subspace[j][i]` is sⱼ at the basis element of level `i`.
    subspace: [[u32; M]; LEVELS],
    /// Lane `k` of `twists[j]` is the factor by which level `j` twists coefficient `k`.
    twists: [Sliced<Block, M>; LEVELS],
    /// The part of sⱼ that depends on a point's lane, with the bit of level `j` taken as clear.
    lane_twiddles: [Sliced<Block, M>; LEVELS],
}

impl<const M: usize> Basis<M> {
    pub const GET: &'static Self = &Self::new();

    const fn new() -> Self {
        let empty = [[Block::ZERO; M]; LEVELS];
        let mut basis = Self { subspace: [[0; M]; LEVELS], twists: empty, lane_twiddles: empty };

        // The paper's β₁, …, βₘ for the current depth of its recursion.
        let (mut elements, mut i) = ([0; M], 0);
        while i < M {
            elements[i] = 1 << (M - 1 - position_bit::<M>(i));
            i += 1;
        }

        let mut level = 0;
        while level < LEVELS {
            let twist = elements[level];
            let untwist = Field::<M>::inverse_vartime(twist);
            let mut i = level;
            while i < M {
                let value = Field::<M>::mul_vartime(elements[i], untwist);
                basis.subspace[level][i] = value;
                elements[i] = Field::<M>::mul_vartime(value, value) ^ value;
                i += 1;
            }

            let (mut powers, mut twiddles, mut lane) = ([1; LANES], [0; LANES], 1);
            while lane < LANES {
                if lane >= 1 << level {
                    powers[lane] = Field::<M>::mul_vartime(powers[lane - (1 << level)], twist);
                }
                let lowest = M - LANE_BITS + lane.trailing_zeros() as usize;
                let term = if lowest == level { 0 } else { basis.subspace[level][lowest] };
                twiddles[lane] = twiddles[lane & (lane - 1)] ^ term;
                lane += 1;
            }
            basis.twists[level] = slice(&powers);
            basis.lane_twiddles[level] = slice(&twiddles);
            level += 1;
        }
        basis
    }

    /// sⱼ at the point whose bit `i` selects the basis element of level `i`.
    #[inline(always)]
    pub fn subspace_at(&self, level: usize, mut point: usize) -> u32 {
        let mut value = 0;
        while point != 0 {
            value ^= self.subspace[level][point.trailing_zeros() as usize];
            point &= point - 1;
        }
        value
    }

    #[inline(always)]
    pub fn twist<W: Word>(&self, level: usize) -> &Sliced<W, M> {
        bytemuck::cast_ref(&self.twists[level])
    }

    #[inline(always)]
    pub fn lane_twiddle<W: Word>(&self, level: usize) -> &Sliced<W, M> {
        bytemuck::cast_ref(&self.lane_twiddles[level])
    }

    /// sⱼ at the 256 points of one word.
    #[inline(always)]
    pub fn word_twiddle<W: Word>(&self, level: usize, word: usize) -> Sliced<W, M> {
        let offset = self.subspace_at(level, word) as usize;
        let constants: &[W; 2] = bytemuck::cast_ref(const { &[Block::ZERO, Block::new([!0; 4])] });
        let mut twiddle = *self.lane_twiddle(level);
        for i in 0..M {
            twiddle[i] ^= constants[offset >> i & 1];
        }
        twiddle
    }
}

const fn slice<const M: usize>(elements: &[u32; LANES]) -> Sliced<Block, M> {
    let (mut planes, mut i) = ([Block::ZERO; M], 0);
    while i < M {
        let (mut limbs, mut lane) = ([0; 4], 0);
        while lane < LANES {
            limbs[lane / 64] |= ((elements[lane] >> i & 1) as u64) << (lane % 64);
            lane += 1;
        }
        planes[i] = Block::new(limbs);
        i += 1;
    }
    planes
}
