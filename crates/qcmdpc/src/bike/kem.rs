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
        sampler::set_positions(
            ring,
            error,
            sampler::positions(ring, random, 2 * ring.bits(), &mut arena),
        );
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

    /// A prepared key is the tables of [`ParityCheck::prepared`], then the secret key.
    const fn table_bytes(&self) -> usize {
        self.code.prepared_words() * size_of::<Block>()
    }

    pub const fn prepared_key_bytes(&self) -> usize {
        self.table_bytes() + self.secret_key_bytes()
    }

    pub const fn prepare_room(&self) -> usize {
        Arena::room_for::<Block>(self.code.prepared_words()) + self.code.ring.room_for(2)
    }

    fn tables_of<'a>(&self, secret: &[u8], arena: &mut Arena<'a>) -> &'a [Block] {
        let tables = arena.take(self.code.prepared_words());
        self.code
            .prepare(self.code.ring.decode(self.fields(secret).sparse, &mut arena.scope()), tables);
        tables
    }

    pub fn prepare(&self, secret: &[u8], prepared: &mut [u8], mut arena: Arena<'_>) {
        let (tables, copy) = prepared.split_at_mut(self.table_bytes());
        tables.copy_from_slice(bytemuck::cast_slice(self.tables_of(secret, &mut arena)));
        copy.copy_from_slice(secret);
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

    pub fn decapsulate(
        &self,
        secret: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        self.decapsulate_with(self.tables_of(secret, &mut arena), secret, ciphertext, arena)
    }

    pub fn decapsulate_prepared(
        &self,
        prepared: &[u8],
        ciphertext: &[u8],
        arena: Arena<'_>,
    ) -> SharedSecret {
        let (tables, secret) = prepared.split_at(self.table_bytes());
        match bytemuck::try_cast_slice(tables) {
            Ok(tables) => self.decapsulate_with(tables, secret, ciphertext, arena),
            // The key has moved, and its tables have lost their alignment.
            Err(_) => self.decapsulate(secret, ciphertext, arena),
        }
    }

    fn decapsulate_with(
        &self,
        prepared: &[Block],
        secret: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let (ring, fields) = (&self.code.ring, self.fields(secret));
        let key = ParityCheck {
            code: &self.code,
            supports: self.read_supports(fields.supports, &mut arena),
            prepared,
        };
        let (c0, c1) = ciphertext.split_at(ring.bytes());

        let (syndrome, error) = (ring.zeros(1, &mut arena), ring.zeros(2, &mut arena));
        {
            let mut arena = arena.scope();
            let h0 = ring.decode(&fields.sparse[..ring.bytes()], &mut arena);
            ring.mul_add(syndrome, ring.decode(c0, &mut arena), h0, arena);
        }
        Decoder::new(key, syndrome, error, arena.scope()).run(&self.passes);

        // The estimate is used whether or not it is right: only the comparison with H(m) decides.
        let (e0, e1) = error.split_at(ring.words());
        let message = arena.take_one::<Message>();
        Sha3_384::hash(ring.backend(), &[ring.encoding(e0), ring.encoding(e1)], message);
        add_bytes(message, c1);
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
