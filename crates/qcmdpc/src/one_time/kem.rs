//! The three operations, for any [`Family`].

use codekem_core::implement::{Random, secret_bytes};
use codekem_core::{Error, SharedSecret};
use gf2m::{Arena, Block, Mask, bits, largest};

use super::{Coins, Domain, Family, Seed, Set, SparseKey};
use crate::code::ParityCheck;
use crate::decoder::Decoder;
use crate::sampler;

impl Set {
    /// Two elements, and then a product, an inversion, a sparse word, a hash, or a word from a hash.
    pub const fn family_room(&self) -> usize {
        let (ring, weights) = (&self.code.ring, [self.code.column_weight, self.t, self.noise]);
        let hashing = self.transcript_room() + sampler::word_room(largest(&weights));
        ring.room_for(2) + largest(&[ring.mul_room(), ring.dot_room(), ring.invert_room(), hashing])
    }

    pub const fn generate_room(&self) -> usize {
        SparseKey::room(&self.code) + self.family_room()
    }

    pub fn generate<F: Family>(
        &self,
        seed: &[u8],
        public: &mut [u8],
        secret: &mut [u8],
        arena: Arena<'_>,
    ) {
        self.derive_stream_key(Domain::Key, seed, secret);
        self.public_key::<F>(secret, public, arena);
    }

    pub fn public_key<F: Family>(&self, secret: &[u8], public: &mut [u8], mut arena: Arena<'_>) {
        let mut coins = Coins::with_key(self, secret);
        let key = coins.key(&self.code, &mut arena);
        F::public_key(self, key.h, &mut coins, public, arena);
    }

    pub const fn encapsulate_room(&self) -> usize {
        Arena::room_for::<Seed>(1)
            + self.code.ring.room_for(self.error_elements() + self.code.blocks)
            + self.family_room()
    }

    pub fn encapsulate<F: Family>(
        &self,
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let seed = arena.take_one::<Seed>();
        random(seed)?;
        let mut coins = Coins::new(self, Domain::Encapsulation, seed);
        let [error, word] = [self.error_elements(), self.code.blocks]
            .map(|count| self.code.ring.zeros(count, &mut arena));
        F::hide_error(self, public, &mut coins, error, word, arena.scope());
        self.encode(ciphertext, word);
        let arena = &mut arena.scope();
        Ok(shared_secret(self.transcript(Domain::SharedSecret, error, ciphertext, arena).hash()))
    }

    pub const fn decapsulate_room(&self) -> usize {
        let (code, ring) = (&self.code, &self.code.ring);
        SparseKey::room(code)
            + ring.room_for(self.stored_error_elements() + 1)
            + Arena::room_for::<Block>(code.prepared_words())
            + largest(&[
                ring.room_for(code.stored_blocks()) + self.family_room(),
                Decoder::room(code),
            ])
    }

    /// The hash of the error and the ciphertext, with σ in place of an error that is not accepted.
    pub fn decapsulate<F: Family>(
        &self,
        secret: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let key = Coins::with_key(self, secret).key(&self.code, &mut arena);
        let (error, accepted) = self.recover_error::<F>(&key, ciphertext, &mut arena);
        let arena = &mut arena.scope();
        let mut transcript = self.transcript(Domain::SharedSecret, error, ciphertext, arena);
        transcript.reject_unless(accepted, key.sigma);
        shared_secret(transcript.hash())
    }

    const fn stored_error_elements(&self) -> usize {
        largest(&[self.error_elements(), self.code.stored_blocks()])
    }

    /// The decoder's estimate of the error, and whether to accept it.
    pub fn recover_error<'a, F: Family>(
        &self,
        key: &SparseKey<'_>,
        ciphertext: &[u8],
        arena: &mut Arena<'a>,
    ) -> (&'a [Block], Mask) {
        let (code, ring) = (&self.code, &self.code.ring);
        let error = ring.zeros(self.stored_error_elements(), arena);
        let mut arena = arena.scope();
        let (syndrome, prepared) = (ring.zeros(1, &mut arena), arena.take(code.prepared_words()));
        code.prepare(key.h, prepared);
        let check = ParityCheck { code, supports: key.supports, prepared };
        {
            let mut arena = arena.scope();
            let word = ring.zeros(code.stored_blocks(), &mut arena);
            for (block, bytes) in word.chunks_mut(ring.words()).zip(ciphertext.chunks(ring.bytes()))
            {
                bits::fill(block, bytes);
            }
            F::add_syndrome(check, key.h, word, syndrome, arena);
        }

        let blocks = &mut error[..code.stored_blocks() * ring.words()];
        let mut decoder = Decoder::new(check, syndrome, blocks, arena.scope());
        self.schedule.passes(code).for_each(|pass| decoder.run(&[pass]));
        // This brings the syndrome up to date with the last pass.
        decoder.residual_weight();

        let error = &mut error[..self.error_elements() * ring.words()];
        let accepted = F::accept(self, error, syndrome, arena);
        (error, accepted)
    }
}

fn shared_secret(digest: &[u8]) -> SharedSecret {
    let mut secret = SharedSecret::default();
    secret_bytes(&mut secret).copy_from_slice(digest);
    secret
}
