//! A scheme's typed operations, turned into functions on bytes.

use alloc::vec::Vec;

use codekem_core::implement::{Random, trusted_public_key, trusted_secret_key};

use crate::rand_core::{TryCryptoRng, TryRng, utils};
use crate::stream::{self, Opener, Sealer};
use crate::{Ciphertext, Error, Kem, PublicKey, SecretKey, SharedSecret, Zeroizing};

type Check = fn(&[u8]) -> Result<(), Error>;
type Generate = fn(&[u8]) -> Result<(Vec<u8>, Zeroizing<Vec<u8>>), Error>;
/// From a public key to the bytes that are sent and the value that the sender keeps.
type Sender<T> = fn(&[u8], Random<'_>) -> Result<(Vec<u8>, T), Error>;
/// From a secret key and the bytes that were sent to the matching value.
type Receiver<T> = fn(&[u8], &[u8]) -> Result<T, Error>;

/// The first three check their input. The others take only keys that have passed those.
pub(crate) struct Operations {
    pub check_public_key: Check,
    pub check_secret_key: Check,
    pub check_ciphertext: Check,
    pub validate_secret_key: Check,
    pub generate: Generate,
    pub recover: fn(&[u8]) -> Result<Vec<u8>, Error>,
    pub encapsulate: Sender<SharedSecret>,
    /// The caller applies the rule on reuse.
    pub decapsulate: Receiver<SharedSecret>,
    pub header_bytes: usize,
    pub sealer: Sender<Sealer>,
    pub opener: Receiver<Opener>,
}

impl Operations {
    pub const fn of<K: Kem>() -> Self {
        Self {
            check_public_key: |public| PublicKey::<K, _>::from_bytes(public).map(drop),
            check_secret_key: |secret| SecretKey::<K, _>::from_bytes(secret).map(drop),
            check_ciphertext: |ciphertext| Ciphertext::<K, _>::from_bytes(ciphertext).map(drop),
            validate_secret_key: |secret| trusted_secret_key::<K, _>(secret).validate(),
            generate: |seed| {
                let (public, secret) = K::generate_from_seed(seed)?;
                Ok((public.into_bytes(), Zeroizing::new(secret.expose_bytes().to_vec())))
            },
            recover: |secret| {
                Ok(trusted_secret_key::<K, _>(secret).recover_public_key()?.into_bytes())
            },
            encapsulate: |public, random| {
                let public = trusted_public_key::<K, _>(public);
                let (ciphertext, secret) = public.encapsulate(&mut Generator(random))?;
                Ok((ciphertext.into_bytes(), secret))
            },
            decapsulate: |secret, ciphertext| {
                let secret = trusted_secret_key::<K, _>(secret);
                Ok(secret.decapsulate_once(&Ciphertext::from_bytes(ciphertext)?))
            },
            header_bytes: stream::header_bytes::<K>(),
            sealer: |public, random| {
                Sealer::new_if_reusable(&trusted_public_key::<K, _>(public), &mut Generator(random))
            },
            opener: |secret, header| {
                Opener::new_if_reusable(&trusted_secret_key::<K, _>(secret), header)
            },
        }
    }
}

/// The caller's generator, with its type erased.
struct Generator<'a>(Random<'a>);

impl TryRng for Generator<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        (self.0)(bytes)
    }
}

impl TryCryptoRng for Generator<'_> {}
