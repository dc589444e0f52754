//! Key generation: two sparse elements h₀ and h₁ from a seed, and the public key h = h₁/h₀.

use gf2m::keccak::Shake256;
use gf2m::{Arena, Block, bits, largest, pieces, pieces_mut, sparse};

use super::level::{Level, SECRET_BYTES};
use crate::sampler::{self, BYTES_PER_POSITION};

/// The sampler's seed, then σ.
pub(super) const SEED_BYTES: usize = 2 * SECRET_BYTES;

/// The keys that share one inversion.
pub(super) const KEYS_PER_INVERSION: usize = 32;

impl Level {
    pub const fn generate_room(&self, keys: usize) -> usize {
        let (ring, d) = (&self.code.ring, self.code.column_weight);
        let sampling =
            Arena::room_for::<u8>(2 * d * BYTES_PER_POSITION) + sampler::room(d) + ring.room_for(1);
        ring.room_for(2 * keys)
            + largest(&[sampling, ring.invert_all_room(), ring.room_for(2) + ring.mul_room()])
    }

    /// Makes consecutive key pairs from consecutive seeds, with one inversion for all.
    pub fn generate(
        &self,
        seeds: &[u8],
        publics: &mut [u8],
        secrets: &mut [u8],
        mut arena: Arena<'_>,
    ) {
        let ring = &self.code.ring;
        let seeds = seeds.as_chunks::<SEED_BYTES>().0;
        let [denominators, inverses] = [(); 2].map(|()| ring.zeros(seeds.len(), &mut arena));
        let keys = pieces_mut(secrets, self.secret_key_bytes());
        for ((seed, secret), h0) in
            seeds.iter().zip(keys).zip(pieces_mut(denominators, ring.words()))
        {
            self.sample_key(seed, secret, arena.scope());
            bits::fill(h0, &self.fields(secret).sparse[..ring.bytes()]);
        }

        // h₀ has odd weight and 2 is primitive modulo r, so there is no need to retry.
        ring.invert_all(inverses, denominators, arena.scope());

        let keys =
            pieces_mut(publics, ring.bytes()).zip(pieces_mut(secrets, self.secret_key_bytes()));
        for ((public, secret), inverse) in keys.zip(pieces(inverses, ring.words())) {
            let (fields, mut arena) = (self.fields_mut(secret), arena.scope());
            let h = ring.zeros(1, &mut arena);
            ring.mul_add(
                h,
                ring.decode(&fields.sparse[ring.bytes()..], &mut arena),
                inverse,
                arena,
            );
            public.copy_from_slice(ring.encoding(h));
            fields.public.copy_from_slice(public);
        }
    }

    /// Fills in all of a secret key but h.
    fn sample_key(&self, seed: &[u8; SEED_BYTES], secret: &mut [u8], mut arena: Arena<'_>) {
        let (ring, fields) = (&self.code.ring, self.fields_mut(secret));
        let (sampler_seed, sigma) = seed.split_at(SECRET_BYTES);
        fields.sigma.copy_from_slice(sigma);

        let block_bytes = self.code.column_weight * BYTES_PER_POSITION;
        let random = self.expand(sampler_seed, 2 * block_bytes, &mut arena);
        let outputs =
            fields.supports.chunks_mut(block_bytes).zip(fields.sparse.chunks_mut(ring.bytes()));
        for (random, (list, encoding)) in random.chunks(block_bytes).zip(outputs) {
            let mut arena = arena.scope();
            let support = sampler::positions(ring, random, ring.bits(), &mut arena);
            for (bytes, position) in list.as_chunks_mut().0.iter_mut().zip(&*support) {
                *bytes = position.to_le_bytes();
            }
            let element: &mut [Block] = ring.zeros(1, &mut arena);
            sparse::set_bits(ring.backend(), element, support);
            encoding.copy_from_slice(ring.encoding(element));
        }
    }

    /// The first bytes of SHAKE256 of a seed.
    pub fn expand<'a>(&self, seed: &[u8], length: usize, arena: &mut Arena<'a>) -> &'a [u8] {
        let output = arena.take(length);
        Shake256::hash(self.code.ring.backend(), &[seed], output);
        output
    }
}
