//! Keys whose scheme is known only at run time.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use codekem_core::implement::random;
use gf2m::stack;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::rand_core::TryCryptoRng;
use crate::stream::{Opener, Sealer};
use crate::{
    Error, Item, Kem, PublicKey, Reusable, Scheme, SecretKey, SecretStorage, SharedSecret,
};

impl Scheme {
    /// Makes a key pair from one request of [`Scheme::seed_bytes`] to `rng`.
    pub fn generate<R: TryCryptoRng + ?Sized>(
        self,
        rng: &mut R,
    ) -> Result<(AnyPublicKey, AnySecretKey), Error> {
        let mut seed = Zeroizing::new(vec![0; self.seed_bytes()]);
        stack::wipe_after(|| random(rng)(&mut seed))?;
        self.generate_from_seed(&seed)
    }

    /// Derives a key pair from [`Scheme::seed_bytes`] secret, uniformly random bytes.
    pub fn generate_from_seed(self, seed: &[u8]) -> Result<(AnyPublicKey, AnySecretKey), Error> {
        (self.operations().generate)(seed)
    }

    /// Checks a bare ciphertext's length and form, which is all that can make a decapsulation fail.
    /// It needs no key, and cannot tell a forged ciphertext from an honest one.
    pub fn check_ciphertext(self, ciphertext: &[u8]) -> Result<(), Error> {
        (self.operations().check_ciphertext)(ciphertext)
    }
}

/// A well-formed public key of a scheme chosen at run time.
#[derive(Clone, PartialEq, Eq)]
pub struct AnyPublicKey {
    scheme: Scheme,
    bytes: Vec<u8>,
}

impl AnyPublicKey {
    /// Copies a bare key, after checking its length and padding.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        (scheme.operations().check_public_key)(bytes)?;
        Ok(Self { scheme, bytes: bytes.to_vec() })
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The bare encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Borrows the key as one of the scheme `K`, if it is one.
    pub fn typed<K: Kem>(&self) -> Result<PublicKey<K, &[u8]>, Error> {
        Item::PublicKey.check_scheme(K::NAME, self.scheme.name())?;
        PublicKey::from_bytes(self.as_bytes())
    }

    /// Makes a fresh secret, and the bare ciphertext that conveys it to this key's owner.
    pub fn encapsulate<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Vec<u8>, SharedSecret), Error> {
        stack::wipe_top_after(|| {
            (self.scheme.operations().encapsulate)(&self.bytes, &mut random(rng))
        })
    }

    /// Begins a [`stream`](crate::stream), and returns the header that must go first. A scheme
    /// whose keys are for one use gives [`Error::OneTimeKey`].
    pub fn sealer<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Vec<u8>, Sealer), Error> {
        stack::wipe_top_after(|| (self.scheme.operations().sealer)(&self.bytes, &mut random(rng)))
    }
}

impl<K: Kem, B: AsRef<[u8]> + Into<Vec<u8>>> From<PublicKey<K, B>> for AnyPublicKey {
    fn from(key: PublicKey<K, B>) -> Self {
        Self { scheme: Scheme::of::<K>(), bytes: key.into_bytes().into() }
    }
}

impl fmt::Debug for AnyPublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyPublicKey({}, {} bytes)", self.scheme, self.bytes.len())
    }
}

/// A well-formed secret key of a scheme chosen at run time. It is wiped when dropped.
///
/// If the scheme's keys are for one use, whatever would open a ciphertext and keep the key gives
/// [`Error::OneTimeKey`]. Storing the key's bytes or its key file defeats that rule.
pub struct AnySecretKey {
    scheme: Scheme,
    bytes: Zeroizing<Vec<u8>>,
}

impl AnySecretKey {
    /// Copies a bare key, after checking its length and padding.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        (scheme.operations().check_secret_key)(bytes)?;
        Ok(Self { scheme, bytes: Zeroizing::new(bytes.to_vec()) })
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The bare encoding.
    pub fn expose_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Computes the public key, which costs up to a key generation.
    pub fn recover_public_key(&self) -> Result<AnyPublicKey, Error> {
        (self.scheme.operations().recover)(&self.bytes)
    }

    /// As [`SecretKey::validate`]. Reading a key file does this wherever it has no checksum.
    pub fn validate(&self) -> Result<(), Error> {
        (self.scheme.operations().validate_secret_key)(&self.bytes)
    }

    /// Borrows the key as one of the scheme `K`, if it is one.
    pub fn typed<K: Reusable>(&self) -> Result<SecretKey<K, &[u8]>, Error> {
        Item::SecretKey.check_scheme(K::NAME, self.scheme.name())?;
        SecretKey::from_bytes(self.expose_bytes())
    }

    /// Turns the key into one of the scheme `K`, which may be for one use. A key of another scheme
    /// is dropped.
    pub fn into_typed<K: Kem>(mut self) -> Result<SecretKey<K>, Error> {
        Item::SecretKey.check_scheme(K::NAME, self.scheme.name())?;
        SecretKey::from_bytes(core::mem::take(&mut *self.bytes))
    }

    /// The secret that a bare ciphertext conveys, unless the key is for one use.
    ///
    /// A malformed ciphertext gives an error. A forged one gives a pseudorandom secret.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        self.scheme.reuse().check_allowed()?;
        self.open(ciphertext)
    }

    /// Decapsulates as the key's last use, in any scheme. The key is gone even after an error.
    pub fn decapsulate_once(self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        self.open(ciphertext)
    }

    fn open(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        stack::wipe_top_after(|| (self.scheme.operations().decapsulate)(&self.bytes, ciphertext))
    }

    /// The length of the header that [`AnySecretKey::opener`] reads.
    pub fn header_bytes(&self) -> usize {
        self.scheme.operations().header_bytes
    }

    /// Reads the header of a [`stream`](crate::stream).
    pub fn opener(&self, header: &[u8]) -> Result<Opener, Error> {
        stack::wipe_top_after(|| (self.scheme.operations().opener)(&self.bytes, header))
    }
}

impl<K: Kem, B: SecretStorage> From<SecretKey<K, B>> for AnySecretKey {
    fn from(key: SecretKey<K, B>) -> Self {
        Self { scheme: Scheme::of::<K>(), bytes: Zeroizing::new(key.expose_bytes().to_vec()) }
    }
}

impl ZeroizeOnDrop for AnySecretKey {}

impl fmt::Debug for AnySecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnySecretKey({}, ..)", self.scheme)
    }
}
