//! What a scheme supplies. This module is for codekem's own crates, and may change in any release.
//!
//! Every slice that these traits receive has the scheme's length, every input has passed the
//! scheme's check, and every arena has the room that the scheme asked for.
//!
//! Each parameter set implements them with methods that are not generic, so that its code is compiled
//! once, optimised, in its own crate.

use gf2m::{Arena, Backend, Mask, bits};
use rand_core::TryCryptoRng;

pub use crate::stack_depths::StackDepths;
pub use crate::storage::{Owned, Wiping};
use crate::{Ciphertext, Error, Item, Kem, PublicKey, SecretKey, SecretStorage, SharedSecret};

/// Fills a buffer with random bytes.
pub type Random<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<(), Error>;

/// A working generator repeats one byte this often with a probability of 2^−248.
const STUCK_RUN: usize = 32;

/// A generator in the shape of [`Random`]. One that only repeats a byte is refused, since it would
/// give a secret that anyone can compute.
pub fn random<R: TryCryptoRng + ?Sized>(rng: &mut R) -> impl FnMut(&mut [u8]) -> Result<(), Error> {
    |bytes| {
        rng.try_fill_bytes(bytes).map_err(|_| Error::GeneratorFailed)?;
        check_not_stuck(bytes)
    }
}

/// The test of [`random`], for a scheme whose requests are too short for it one by one.
pub fn check_not_stuck(drawn: &[u8]) -> Result<(), Error> {
    let stuck = drawn.first_chunk::<STUCK_RUN>().is_some_and(|run| {
        Mask::equal_bytes(run, &[run[0]; STUCK_RUN])
            .declassify("a working generator never does this")
    });
    if stuck { Err(Error::GeneratorStuck) } else { Ok(()) }
}

/// Refuses a public string of `length` bits unless the rest of its last byte is clear.
#[inline]
pub fn check_padding(item: Item, string: &[u8], length: usize) -> Result<(), Error> {
    if bits::padding(string, length) == 0 { Ok(()) } else { Err(Error::Padding(item)) }
}

/// The bytes of a shared secret, for a scheme to fill.
pub fn secret_bytes(secret: &mut SharedSecret) -> &mut [u8; SharedSecret::BYTES] {
    &mut secret.0
}

/// Writes `parts` one after another.
pub fn concatenate(mut target: &mut [u8], parts: &[&[u8]]) {
    for part in parts {
        let head;
        (head, target) = target.split_at_mut(part.len());
        head.copy_from_slice(part);
    }
}

/// Wraps a key that the scheme has just made, or that was checked before.
pub fn trusted_public_key<K: Kem, B: AsRef<[u8]>>(bytes: B) -> PublicKey<K, B> {
    PublicKey::trusted(bytes)
}

/// Wraps a key that the scheme has just made, or that was checked before.
pub fn trusted_secret_key<K: Kem, B: SecretStorage>(bytes: B) -> SecretKey<K, B> {
    SecretKey::trusted(Wiping(bytes))
}

/// Wraps a ciphertext that the scheme has just made, without checking it.
pub fn generated_ciphertext<K: Kem, B: AsRef<[u8]>>(bytes: B) -> Ciphertext<K, B> {
    Ciphertext::trusted(bytes)
}

/// Fails unless a batch has one of something for each ciphertext.
pub fn check_batch_length(ciphertexts: usize, actual: usize) -> Result<(), Error> {
    if actual == ciphertexts { Ok(()) } else { Err(Error::BatchLength { ciphertexts, actual }) }
}

/// The prepared keys of a batch.
#[derive(Clone, Copy)]
pub enum Keys<'a> {
    /// One key for all lanes.
    Shared(&'a [u8]),
    /// The key of each lane.
    PerLane(&'a dyn Fn(usize) -> &'a [u8]),
}

impl<'a> Keys<'a> {
    /// The key of one lane.
    pub fn of(self, lane: usize) -> &'a [u8] {
        match self {
            Self::Shared(key) => key,
            Self::PerLane(key_of) => key_of(lane),
        }
    }
}

impl core::fmt::Debug for Keys<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Keys(..)")
    }
}

/// How a scheme is paired with X25519.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// The version of the scheme's bytes, for the label.
    pub version: &'static str,
    /// What the shared secret hashes.
    pub combiner: Combiner,
    /// What the secret key holds.
    pub expansion: Expansion,
}

/// The two combiners of draft-irtf-cfrg-hybrid-kems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combiner {
    /// CG, for a scheme in which nobody can find a second ciphertext with the same secret.
    Short,
    /// UG, which also hashes the scheme's ciphertext and public key.
    Universal,
}

/// How a hybrid gets from its secret key to the scheme's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The scheme's seed is its secret key.
    Identity,
    /// The scheme's keys are generated again whenever they are needed.
    Repeated,
    /// That would cost too much, so the hybrid stores the scheme's secret key.
    Stored,
}

/// The operations behind [`Kem`](crate::Kem).
pub trait RawKem {
    /// The scheme's part in a hybrid.
    const RAW_PAIRING: Pairing;
    /// How deep each operation wipes the stack of a microcontroller.
    const RAW_STACK: StackDepths;

    /// Why an encoding may have this wrong length.
    fn raw_length_hint(_item: Item, _expected: usize, _actual: usize) -> Option<&'static str> {
        None
    }

    /// Refuses a malformed public key. The caller has looked for wiped runs.
    fn raw_check_public_key(public: &[u8]) -> Result<(), Error>;

    /// Refuses a malformed secret key.
    fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error>;

    /// Refuses a well-formed secret key that is damaged, where that costs too much for parsing. It
    /// has the room of key generation.
    fn raw_validate(_secret: &[u8], _backend: Backend, _arena: Arena<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses a malformed ciphertext.
    fn raw_check_ciphertext(ciphertext: &[u8]) -> Result<(), Error>;

    /// Derives a key pair from a seed.
    fn raw_generate(
        seed: &[u8],
        public: &mut [u8],
        secret: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error>;

    /// Computes the public key of a secret key, unless `raw_validate` would refuse that. It has the room
    /// of key generation.
    fn raw_recover(
        secret: &[u8],
        public: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error>;

    /// Makes a ciphertext and its shared secret.
    fn raw_encapsulate(
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<SharedSecret, Error>;

    /// Opens a ciphertext.
    fn raw_decapsulate(
        secret: &[u8],
        ciphertext: &[u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> SharedSecret;
}

/// The operations behind [`Reusable`](crate::Reusable).
///
/// A prepared key is [`Arena::SLACK`] bytes shorter than `PREPARED_KEY_BYTES`. It starts on a cache
/// line unless its storage has moved, so its alignment may affect speed but nothing else.
pub trait RawReusable {
    /// Does the work that depends on the secret key alone.
    fn raw_prepare(secret: &[u8], prepared: &mut [u8], backend: Backend, arena: Arena<'_>);

    /// Opens a ciphertext with a prepared key.
    fn raw_decapsulate_prepared(
        prepared: &[u8],
        ciphertext: &[u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> SharedSecret;

    /// Opens one ciphertext for each of `secrets`.
    fn raw_decapsulate_batch<'a>(
        keys: Keys<'a>,
        ciphertext_of: &dyn Fn(usize) -> &'a [u8],
        secrets: &mut [SharedSecret],
        backend: Backend,
        arena: Arena<'_>,
    );
}

/// The operations behind [`PreparesPublicKey`](crate::PreparesPublicKey). A prepared key may have any
/// alignment.
pub trait RawPreparesPublicKey {
    /// Does the work that depends on the public key alone.
    fn raw_prepare_public(public: &[u8], prepared: &mut [u8], backend: Backend);

    /// Encapsulates to a prepared key.
    fn raw_encapsulate_prepared(
        prepared: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<SharedSecret, Error>;
}
