//! The encryption scheme under the KEM.
//!
//! The public key is h and s = x + h·y. A message is hidden as u = r₁ + h·r₂ and v = code(m) + s·r₂ + e.
//! Then v + u·y is the codeword plus x·r₂ + y·r₁ + e, which is light enough to decode.

use gf2m::keccak::{Sha3_512, Shake256, Shake256Stream};
use gf2m::{Arena, Block, bits, largest};

use crate::set::{Seed, Set};

/// A key pair. Its ring elements are encoded.
pub(crate) struct KeyPair<'a> {
    /// The seed of h.
    pub rho: &'a Seed,
    pub h: &'a [u8],
    pub s: &'a [u8],
    pub y: &'a [u8],
}

impl Set {
    pub fn stream(&self, seed: &[u8]) -> Shake256Stream {
        Shake256::of(self.backend(), &[seed, self.separators.stream]).into_stream()
    }

    /// Reads an element, and ignores its padding.
    fn element<'a>(&self, encoding: &[u8], arena: &mut Arena<'a>) -> &'a [Block] {
        let element = self.ring.decode(encoding, arena);
        bits::truncate(element, self.ring.bits());
        element
    }

    pub const fn key_pair_room(&self) -> usize {
        Arena::room_for::<Seed>(2)
            + self.ring.room_for(3)
            + largest(&[self.sampler_room(), self.ring.mul_room()])
    }

    pub fn key_pair<'a>(&self, seed: &Seed, arena: &mut Arena<'a>) -> KeyPair<'a> {
        let ring = &self.ring;
        let seeds = arena.take_one::<[Seed; 2]>();
        Sha3_512::of(self.backend(), &[seed, &[self.separators.i]])
            .finish(seeds.as_flattened_mut());
        let [secret_seed, rho] = seeds;

        let [y, s, h] = [(); 3].map(|()| arena.take(ring.words()));
        {
            let (mut secret, mut public) = (self.stream(secret_seed), self.stream(rho));
            let mut unread = &mut bytemuck::cast_slice_mut(h)[..ring.bytes()];
            let read = &mut |bytes: &mut [u8]| secret.read_with(bytes, &mut public, &mut unread);
            self.sample_key(read, y, arena.scope());
            self.sample_key(read, s, arena.scope());
            public.read(unread);
        }
        bits::truncate(h, ring.bits());
        ring.mul_add(s, h, y, arena.scope());
        KeyPair { rho, h: ring.encoding(h), s: ring.encoding(s), y: ring.encoding(y) }
    }

    pub const fn encrypt_room(&self) -> usize {
        let product = self.ring.room_for(1) + self.ring.mul_room();
        self.ring.room_for(2) + largest(&[self.sampler_room(), product, self.code.encode_room()])
    }

    /// Writes u and v, with all their randomness from θ.
    pub fn encrypt(
        &self,
        [h, s]: [&[u8]; 2],
        message: &[u8],
        theta: &Seed,
        encryption: &mut [u8],
        mut arena: Arena<'_>,
    ) {
        let (ring, mut stream) = (&self.ring, self.stream(theta));
        let (u, v) = encryption.split_at_mut(ring.bytes());
        let [r2, sum] = [(); 2].map(|()| arena.take(ring.words()));
        self.sample_error(&mut stream, r2, arena.scope());
        // The stream goes on with e, and then r₁.
        for (part, factor) in [(&mut *v, s), (u, h)] {
            let mut arena = arena.scope();
            self.sample_error(&mut stream, sum, arena.scope());
            ring.mul_add(sum, self.element(factor, &mut arena), r2, arena);
            part.copy_from_slice(&ring.encoding(sum)[..part.len()]);
        }
        self.code.add_codeword(self.backend(), v, message, arena);
    }

    pub const fn decrypt_room(&self) -> usize {
        let product = self.ring.room_for(2) + self.ring.mul_room();
        self.ring.room_for(1) + largest(&[product, self.code.decode_room()])
    }

    /// Decodes v + u·y.
    pub fn decrypt(&self, y: &[u8], encryption: &[u8], message: &mut [u8], mut arena: Arena<'_>) {
        let (u, v) = encryption.split_at(self.ring.bytes());
        let word = arena.take(self.ring.words());
        bits::fill(word, v);
        {
            let mut arena = arena.scope();
            let (u, y) = (self.element(u, &mut arena), self.element(y, &mut arena));
            self.ring.mul_add(word, u, y, arena);
        }
        self.code.decode(self.backend(), &self.ring.encoding(word)[..v.len()], message, arena);
    }
}
