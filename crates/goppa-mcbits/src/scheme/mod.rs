//! The Niederreiter KEM that McBits and Classic McEliece both are. A [`Family`] supplies the hashes.

mod generate;
mod implement;
mod kem;
mod keys;
mod recovery;
mod stack;

use codekem_core::implement::{Random, check_padding};
use codekem_core::{Error, Item, SharedSecret};
use gf2m::keccak::State;
use gf2m::stack::Depth;
use gf2m::{Arena, Backend, largest};

pub(crate) use generate::{Entropy, MAX_ATTEMPTS};
pub(crate) use implement::implement_kem;
pub(crate) use keys::SEED_BYTES;
pub(crate) use stack::generate_depth;

use crate::code::Code;
use crate::decode::{self, Decode, DecodeBatch, Decoded, Prepared};
use crate::encode::Encode;

/// One parameter set.
pub(crate) struct Scheme<F, const M: usize> {
    pub family: F,
    pub code: Code<M>,
    /// The bytes that follow the syndrome in a ciphertext.
    pub confirmation_bytes: usize,
}

/// How a family derives keys and shared secrets.
pub(crate) trait Family {
    /// The bytes after the seed in a secret key, for the word that records the pivots: 0 or 8.
    const PIVOT_BYTES: usize;
    /// The stack of an encapsulation on a microcontroller.
    const ENCAPSULATE_DEPTH: Depth;

    /// Stretches a seed into `buffer`, and cuts that into parts of the given lengths.
    fn expand<'a>(
        &self,
        seed: &[u8],
        lengths: Entropy<usize>,
        buffer: &'a mut [u8],
        backend: Backend,
    ) -> Entropy<&'a [u8]>;

    /// Writes the confirmation, if the ciphertext ends with one, and returns the shared secret. A sponge
    /// may work in `state`.
    fn send(
        &self,
        error: &[u8],
        ciphertext: &mut [u8],
        state: &mut State,
        backend: Backend,
    ) -> SharedSecret;

    /// The secrets of up to [`decode::GROUP`] decodings. Those that failed are rejected implicitly.
    fn receive<'a>(
        &self,
        decodings: &mut [Decoded<'_>],
        received: impl Fn(usize) -> Received<'a>,
        secrets: &mut [SharedSecret],
        backend: Backend,
    );
}

/// What a shared secret depends on, beside the decoding.
pub(crate) struct Received<'a> {
    pub ciphertext: &'a [u8],
    /// The string s of the key, which stands in for the error vector of a bad ciphertext.
    pub rejection_secret: &'a [u8],
}

/// The bytes of a secret key in either form. Both end with the rejection secret.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Stored(&'a [u8]),
    Prepared(&'a [u8]),
}

impl core::fmt::Debug for Key<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Key(..)")
    }
}

impl<F: Family, const M: usize> Scheme<F, M> {
    pub const fn ciphertext_bytes(&self) -> usize {
        self.code.syndrome_bytes() + self.confirmation_bytes
    }

    pub const fn encode_room(&self) -> usize {
        Arena::room_for::<u8>(self.code.error_bytes())
            + largest(&[Encode::room(&self.code, self.code.t), Arena::room_for::<State>(1)])
    }

    pub const fn decode_room(&self) -> usize {
        Arena::room_for::<u8>(self.code.error_bytes()) + Decode::<M>::ROOM
    }

    pub const fn batch_room(&self) -> usize {
        DecodeBatch::room(&self.code)
    }

    /// The syndrome that starts a ciphertext.
    pub fn syndrome<'a>(&self, ciphertext: &'a [u8]) -> &'a [u8] {
        &ciphertext[..self.code.syndrome_bytes()]
    }

    pub fn check_ciphertext(&self, ciphertext: &[u8]) -> Result<(), Error> {
        check_padding(Item::Ciphertext, self.syndrome(ciphertext), self.code.rows())
    }

    /// Writes the syndrome of a fresh error vector, and returns the vector.
    pub fn encode<'a>(
        &self,
        public: &[u8],
        random: Random<'_>,
        syndrome: &mut [u8],
        backend: Backend,
        arena: &mut Arena<'a>,
    ) -> Result<&'a [u8], Error> {
        let (code, error) = (&self.code, arena.take(self.code.error_words()));
        let (weight, arena) = (code.t, arena.scope());
        backend.run(Encode { code, weight, public, random, error, syndrome, arena })?;
        Ok(&bytemuck::cast_slice(error)[..code.error_bytes()])
    }

    pub fn decode<'a>(
        &self,
        key: Key<'_>,
        syndrome: &[u8],
        backend: Backend,
        mut arena: Arena<'a>,
    ) -> Decoded<'a> {
        let (code, error) = (&self.code, arena.take(self.code.error_bytes()));
        let key = match key {
            Key::Stored(secret) => decode::Key::Stored(self.trapdoor(secret)),
            Key::Prepared(tables) => decode::Key::Prepared(Prepared::new(code, tables)),
        };
        let valid = backend.run(Decode { code, key, syndrome, error, arena: arena.scope() });
        Decoded { error, valid }
    }
}
