//! Encapsulation and decapsulation, with the specification's functions H, L and K. The last two are
//! SHA3-384, cut to 32 bytes.

use codekem_core::implement::{Random, secret_bytes};
use codekem_core::{Error, SharedSecret};
use gf2m::keccak::Sha3_384;
use gf2m::ring;
use gf2m::{Arena, Block, largest};

use super::level::{Level, SECRET_BYTES};
use crate::code::ParityCheck;
use crate::decoder::Decoder;
use crate::sampler::{self, BYTES_PER_POSITION};

type Message = [u8; SECRET_BYTES];

impl Level {
    /// H: the error (e₀, e₁) for a message.
    fn error_of<'a>(&self, message: &Message, arena: &mut Arena<'a>) -> &'a [Block] {
        let ring = &self.code.ring;
        let error = ring.zeros(2, arena);
        let mut arena = arena.scope();
        let random = self.expand(message, self.t * BYTES_PER_POSITION, &mut arena);
        let positions = sampler::positions(ring, random, 2 * ring.bits(), &mut arena);
        sampler::set_positions(ring, error, positions);
        error
    }

    pub const fn encapsulate_room(&self) -> usize {
        let ring = &self.code.ring;
        Arena::room_for::<Message>(2)
            + ring.room_for(4)
            + largest(&[sampler::word_room(self.t), ring.mul_room()])
    }

    pub fn encapsulate(
        &self,
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let ring = &self.code.ring;
        // liboqs draws twice what it uses, and a replayed generator must stay in step with it.
        let drawn = arena.take::<Message>(2);
        random(drawn.as_flattened_mut())?;
        let message = &drawn[0];

        // (e₀, e₁) = H(m), and c₀ = e₀ + e₁·h.
        let (e0, e1) = self.error_of(message, &mut arena).split_at(ring.words());
        let sum = arena.take(ring.words());
        sum.copy_from_slice(e0);
        ring.mul_add(sum, e1, ring.decode(public, &mut arena), arena);
        let (c0, c1) = ciphertext.split_at_mut(ring.bytes());
        c0.copy_from_slice(ring.encoding(sum));

        // K needs c₁ = m + L(e₀, e₁) only at the end of its input, so the two start together.
        let mut hashes = [Sha3_384::new(ring.backend()), Sha3_384::of(ring.backend(), &[message])];
        Sha3_384::absorb_each(&mut hashes, |i| [ring.encoding(e0), c0][i]);
        let [mut l, mut k] = hashes;
        l.absorb(ring.encoding(e1));
        l.finish(c1);
        add_bytes(c1, message);
        k.absorb(c1);
        let mut shared = SharedSecret::default();
        k.finish(secret_bytes(&mut shared));
        Ok(shared)
    }

    pub const fn decapsulate_room(&self) -> usize {
        let ring = &self.code.ring;
        Arena::room_for::<Block>(self.code.prepared_words())
            + Arena::room_for::<u32>(2 * self.code.column_weight)
            + Arena::room_for::<Message>(1)
            + ring.room_for(3)
            + largest(&[
                ring.room_for(2) + largest(&[ring.mul_room(), sampler::word_room(self.t)]),
                Decoder::room(&self.code),
            ])
    }

    /// Decapsulates with a secret key and its [`ParityCheck::prepared`] tables.
    pub(super) fn decapsulate_with(
        &self,
        prepared: &[Block],
        secret: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let (ring, fields) = (&self.code.ring, self.fields(secret));
        let supports = self.read_supports(fields.supports, &mut arena);
        let key = ParityCheck { code: &self.code, supports, prepared };
        let (c0, c1) = ciphertext.split_at(ring.bytes());

        // e′ = decoder(c₀·h₀, h₀, h₁).
        let (syndrome, error) = (ring.zeros(1, &mut arena), ring.zeros(2, &mut arena));
        {
            let mut arena = arena.scope();
            let h0 = ring.decode(&fields.sparse[..ring.bytes()], &mut arena);
            ring.mul_add(syndrome, ring.decode(c0, &mut arena), h0, arena);
        }
        Decoder::new(key, syndrome, error, arena.scope()).run(&self.passes);

        // m′ = c₁ + L(e′), whether or not the decoder succeeded.
        let (e0, e1) = error.split_at(ring.words());
        let message = arena.take_one::<Message>();
        Sha3_384::hash(ring.backend(), &[ring.encoding(e0), ring.encoding(e1)], message);
        add_bytes(message, c1);

        // K(m′, c) if e′ = H(m′), and otherwise K(σ, c).
        let honest = ring::equal(self.error_of(message, &mut arena), error);
        (!honest).copy_bytes(message, fields.sigma);
        let mut shared = SharedSecret::default();
        Sha3_384::hash(ring.backend(), &[message, ciphertext], secret_bytes(&mut shared));
        shared
    }
}

fn add_bytes(sum: &mut [u8], term: &[u8]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum ^= term);
}
