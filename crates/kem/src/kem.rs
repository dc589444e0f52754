//! The trait that every scheme implements.

#[cfg(feature = "alloc")]
use alloc::vec;

use gf2m::declassify_bytes;
use rand_core::TryCryptoRng;

use crate::implement::{Random, RawKem, RawPreparesPublicKey, RawReusable, random};
use crate::storage::Wiping;
use crate::{Error, Item, PublicKey, Reuse, Scratch, SecretKey, SecretStorage, Status, wiped};

/// The longest seed of any scheme.
const MAX_SEED_BYTES: usize = 64;

/// A key pair, with the storage of each half.
type KeyPair<K, P, S> = (PublicKey<K, P>, SecretKey<K, S>);

/// A key encapsulation mechanism. Only codekem's own crates implement it.
///
/// The scheme makes keys; [`PublicKey`] encapsulates and [`SecretKey`] decapsulates.
pub trait Kem: RawKem + Sized + Send + Sync + 'static {
    /// The scheme's name, such as `mcbits-4096-41`. The bytes behind a name never change.
    const NAME: &'static str;
    /// How far the scheme can be trusted.
    const STATUS: Status;
    /// Whether a secret key may be used more than once.
    const REUSE: Reuse;

    /// The length of a seed for key generation.
    const SEED_BYTES: usize;
    /// The length of a public key.
    const PUBLIC_KEY_BYTES: usize;
    /// The length of a secret key.
    const SECRET_KEY_BYTES: usize;
    /// The length of a ciphertext.
    const CIPHERTEXT_BYTES: usize;

    /// The scratch that key generation needs.
    const GENERATE_SCRATCH_BYTES: usize;
    /// The scratch that encapsulation needs.
    const ENCAPSULATE_SCRATCH_BYTES: usize;
    /// The scratch that one decapsulation needs, with or without a prepared key.
    const DECAPSULATE_SCRATCH_BYTES: usize;

    /// Makes a key pair from one request of [`Kem::SEED_BYTES`] to `rng`.
    #[cfg(feature = "alloc")]
    fn generate<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
    ) -> Result<(PublicKey<Self>, SecretKey<Self>), Error> {
        let (public, secret) = (vec![0; Self::PUBLIC_KEY_BYTES], vec![0; Self::SECRET_KEY_BYTES]);
        Scratch::on_heap(Self::GENERATE_SCRATCH_BYTES, |scratch| {
            Self::generate_in(rng, public, secret, scratch)
        })
    }

    /// Derives a key pair from [`Kem::SEED_BYTES`] secret, uniformly random bytes.
    #[cfg(feature = "alloc")]
    fn generate_from_seed(seed: &[u8]) -> Result<(PublicKey<Self>, SecretKey<Self>), Error> {
        let (public, secret) = (vec![0; Self::PUBLIC_KEY_BYTES], vec![0; Self::SECRET_KEY_BYTES]);
        Scratch::on_heap(Self::GENERATE_SCRATCH_BYTES, |scratch| {
            Self::generate_from_seed_in(seed, public, secret, scratch)
        })
    }

    /// Makes a key pair in the caller's buffers, which must have the keys' exact lengths.
    fn generate_in<R, P, S>(
        rng: &mut R,
        public: P,
        secret: S,
        scratch: &mut Scratch<'_>,
    ) -> Result<KeyPair<Self, P, S>, Error>
    where
        R: TryCryptoRng + ?Sized,
        P: AsRef<[u8]> + AsMut<[u8]>,
        S: SecretStorage + AsMut<[u8]>,
    {
        generate(&mut random(rng), public, secret, scratch)
    }

    /// Derives a key pair from a seed, in the caller's buffers.
    fn generate_from_seed_in<P, S>(
        seed: &[u8],
        public: P,
        secret: S,
        scratch: &mut Scratch<'_>,
    ) -> Result<KeyPair<Self, P, S>, Error>
    where
        P: AsRef<[u8]> + AsMut<[u8]>,
        S: SecretStorage + AsMut<[u8]>,
    {
        Item::Seed.check_length(Self::SEED_BYTES, seed.len())?;
        let copy_seed = &mut |copy: &mut [u8]| {
            copy.copy_from_slice(seed);
            Ok(())
        };
        generate(copy_seed, public, secret, scratch)
    }
}

/// A [`Kem`] whose secret keys can open many ciphertexts, and so can be prepared and used in batches.
/// Only codekem's own crates implement it.
pub trait Reusable: Kem + RawReusable {
    /// The length of a [`PreparedKey`](crate::PreparedKey)'s storage.
    const PREPARED_KEY_BYTES: usize;
    /// The scratch that preparing a key needs.
    const PREPARE_SCRATCH_BYTES: usize;
    /// The scratch that a batch of any length needs.
    const BATCH_SCRATCH_BYTES: usize;
}

/// A [`Kem`] in which much of an encapsulation depends on the public key alone, and can be done once.
/// Only codekem's own crates implement it.
pub trait PreparesPublicKey: Kem + RawPreparesPublicKey {
    /// The length of a [`PreparedPublicKey`](crate::PreparedPublicKey)'s storage.
    const PREPARED_PUBLIC_KEY_BYTES: usize;
}

fn generate<K: Kem, P, S>(
    draw_seed: Random<'_>,
    mut public: P,
    mut secret: S,
    scratch: &mut Scratch<'_>,
) -> Result<KeyPair<K, P, S>, Error>
where
    P: AsRef<[u8]> + AsMut<[u8]>,
    S: SecretStorage + AsMut<[u8]>,
{
    const { assert!(K::SEED_BYTES <= MAX_SEED_BYTES) };
    Item::PublicKey.check_length(K::PUBLIC_KEY_BYTES, public.as_mut().len())?;
    Item::SecretKey.check_length(K::SECRET_KEY_BYTES, secret.as_mut().len())?;
    let mut secret = Wiping(secret);
    scratch.lend(K::GENERATE_SCRATCH_BYTES, K::RAW_STACK.generate, |backend, arena| {
        let mut room = Wiping([0; MAX_SEED_BYTES]);
        let seed = &mut room.0[..K::SEED_BYTES];
        draw_seed(seed)?;
        wiped::check_seed(Item::Seed, seed)?;
        K::raw_generate(seed, public.as_mut(), secret.0.as_mut(), backend, arena)?;
        declassify_bytes(public.as_mut(), "a finished public key is published");
        Ok((PublicKey::trusted(public), SecretKey::trusted(secret)))
    })
}
