//! Everything random, drawn from the toolbox's PRF. How much is drawn depends on no secret.

use codekem_core::Error;
use gf2m::ring::Ring;
use gf2m::sparse;
use lanes::{Arena, Block, Secret};
use symmetric::keccak::Shake256;

use super::{Domain, SEED_BYTES, Seed, Set};
use crate::code::Code;
use crate::sampler::{self, BYTES_PER_POSITION};
use crate::toolbox::Prf;

/// A stream of pseudorandom bytes, and the ring whose elements it yields.
pub(crate) struct Coins {
    prf: Prf,
    ring: Ring,
}

/// What a secret key stands for.
pub(crate) struct SparseKey<'a> {
    /// The rejection secret σ.
    pub sigma: &'a Secret<Seed>,
    pub supports: &'a [u32],
    /// The stored blocks of the parity check.
    pub h: &'a [Block],
}

impl SparseKey<'_> {
    pub const fn room(code: &Code) -> usize {
        Arena::room_for::<Seed>(1)
            + Arena::room_for::<u32>(code.blocks * code.column_weight)
            + code.ring.room_for(code.stored_blocks())
    }
}

impl Set {
    /// The key of a seed's stream. It is unrelated to that in any other set or domain.
    pub(crate) fn derive_stream_key(&self, domain: Domain, seed: &Secret, key: &mut Secret) {
        Shake256::hash(
            self.code.ring.backend(),
            &[&self.label(domain), seed.expose()],
            key.expose_mut(),
        );
    }
}

impl Coins {
    pub fn new(set: &Set, domain: Domain, seed: &Secret) -> Self {
        let mut key = [0; SEED_BYTES];
        set.derive_stream_key(domain, seed, Secret::new_mut(&mut key));
        Self::with_key(set, Secret::new(&key))
    }

    pub fn with_key(set: &Set, key: &Secret) -> Self {
        let key = key.expose().try_into().expect("a stream's key has the length of a seed");
        Self { prf: Prf::new(key), ring: set.code.ring }
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.prf.fill(bytes).expect(FEW_BLOCKS);
    }

    /// A uniform element.
    pub fn element<'a>(&mut self, arena: &mut Arena<'a>) -> &'a [Block] {
        self.element_from(Prf::bits, arena)
    }

    /// A uniform element of odd weight.
    pub fn odd_element<'a>(&mut self, arena: &mut Arena<'a>) -> &'a [Block] {
        self.element_from(Prf::odd_weight_bits, arena)
    }

    fn element_from<'a>(&mut self, draw: DrawBits, arena: &mut Arena<'a>) -> &'a [Block] {
        let element = self.ring.zeros(1, arena);
        let encoding = &mut bytemuck::cast_slice_mut(element)[..self.ring.bytes()];
        draw(&mut self.prf, encoding, self.ring.bits()).expect(FEW_BLOCKS);
        element
    }

    /// Sets `weight` bits among the elements of a zero `word`.
    pub fn sparse(&mut self, word: &mut [Block], weight: usize, mut arena: Arena<'_>) {
        let bound = word.len() / self.ring.words() * self.ring.bits();
        let positions = self.positions(weight, bound, &mut arena);
        sampler::set_positions(&self.ring, word, positions);
    }

    /// σ, and then the blocks of a parity check.
    pub fn key<'a>(&mut self, code: &Code, arena: &mut Arena<'a>) -> SparseKey<'a> {
        let (ring, d) = (self.ring, code.column_weight);
        let (sigma, supports) = (arena.secret_one::<Seed>(), arena.take(code.blocks * d));
        let h = ring.zeros(code.stored_blocks(), arena);
        self.fill(sigma.expose_mut());
        for (support, block) in supports.chunks_mut(d).zip(h.chunks_mut(ring.words())) {
            support.copy_from_slice(self.positions(d, ring.bits(), &mut arena.scope()));
            sparse::set_bits(ring.backend(), block, support);
        }
        SparseKey { sigma, supports, h }
    }

    /// Never the toolbox's rejection sampler: Ouroboros seeds this with a decoder's output.
    fn positions<'a>(
        &mut self,
        count: usize,
        bound: usize,
        arena: &mut Arena<'a>,
    ) -> &'a mut [u32] {
        let random = arena.take(count * BYTES_PER_POSITION);
        self.fill(random);
        sampler::positions(&self.ring, random, bound, arena)
    }
}

type DrawBits = fn(&mut Prf, &mut [u8], usize) -> Result<(), Error>;

const FEW_BLOCKS: &str = "no operation draws more than a few ring elements";
