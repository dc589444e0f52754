//! Sparse elements from a SHAKE256 stream.

use gf2m::keccak::Shake256Stream;
use gf2m::{Arena, Block, sparse};

use crate::set::Set;

/// A candidate for a position of the key is three bytes.
const CANDIDATES: u32 = 1 << 24;

impl Set {
    pub const fn sampler_room(&self) -> usize {
        assert!(self.key_weight <= self.error_weight);
        2 * sparse::list_room(self.error_weight)
    }

    /// x or y, exactly uniform. Its time varies, so it must never run on a decoder's output.
    pub fn sample_key(
        &self,
        read: &mut impl FnMut(&mut [u8]),
        element: &mut [Block],
        mut arena: Arena<'_>,
    ) {
        let n = self.ring.bits() as u32;
        let limit = n * (self.reciprocal >> 16);
        debug_assert_eq!(limit, CANDIDATES - CANDIDATES % n);
        let random = arena.take::<u8>(3 * self.key_weight);
        let list = arena.take_zeroed::<Block>(self.key_weight.div_ceil(8));

        let mut count = 0;
        while count < self.key_weight {
            // Only as many as are missing: the stream's next reader must get the rest.
            read(&mut random[3 * count..]);
            let positions = &mut bytemuck::cast_slice_mut(list)[..self.key_weight];
            for (i, position) in positions.iter_mut().enumerate().skip(count) {
                let bytes = &random[3 * i..][..3];
                let candidate = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
                let too_large = (limit - 1).wrapping_sub(candidate) & 1 << 31;
                *position = self.reduce(candidate) | too_large;
            }
            count = sparse::keep_new(self.backend(), list, count..self.key_weight, n);
        }
        self.set(element, &bytemuck::cast_slice(list)[..count]);
    }

    /// r₁, r₂ or e, from a fixed amount of the stream.
    pub fn sample_error(
        &self,
        stream: &mut Shake256Stream,
        element: &mut [Block],
        mut arena: Arena<'_>,
    ) {
        let random = arena.take::<[u8; 4]>(self.error_weight);
        stream.read(random.as_flattened_mut());
        self.set(
            element,
            sparse::sample(self.backend(), random.iter(), self.ring.bits(), &mut arena),
        );
    }

    /// `candidate % n`, without a division.
    fn reduce(&self, candidate: u32) -> u32 {
        let n = self.ring.bits() as u32;
        let quotient = (self.backend().multiply(candidate, self.reciprocal.into()) >> 40) as u32;
        candidate.wrapping_sub(self.backend().multiply(quotient, n.into()) as u32)
    }

    fn set(&self, element: &mut [Block], positions: &[u32]) {
        bytemuck::fill_zeroes(element);
        sparse::set_bits(self.backend(), element, positions);
    }
}

#[test]
fn reduction_is_the_remainder_of_every_candidate() {
    for set in crate::v5_1::SETS {
        let n = set.ring.bits() as u32;
        assert!((0..CANDIDATES).all(|candidate| set.reduce(candidate) == candidate % n));
    }
}
