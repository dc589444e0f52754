//! Keys whose scheme is known only at run time.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use codekem_core::implement::{random, trusted_public_key, trusted_secret_key};
use gf2m::stack;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::rand_core::TryCryptoRng;
use crate::stream::{Opener, Sealer};
use crate::{
    Error, Item, Kem, PublicKey, Reusable, Reuse, Scheme, SecretKey, SecretStorage, SharedSecret,
    Status,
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
        let (public, secret) = (self.operations().generate)(seed)?;
        let (scheme, chosen_by) = (self, ChosenBy::Caller);
        Ok((
            AnyPublicKey { scheme, chosen_by, bytes: public },
            AnySecretKey { scheme, chosen_by, bytes: secret },
        ))
    }

    /// Checks a bare ciphertext's length and form, which is all that can make a decapsulation fail.
    /// It needs no key, and cannot tell a forged ciphertext from an honest one.
    pub fn check_ciphertext(self, ciphertext: &[u8]) -> Result<(), Error> {
        (self.operations().check_ciphertext)(ciphertext)
    }
}

/// Who said what a key's scheme is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChosenBy {
    Caller,
    KeyFile,
}

/// A well-formed public key of a scheme chosen at run time.
///
/// A key file cannot choose a weak scheme for its sender. If the key was read without naming its
/// scheme, it gives [`Error::WeakScheme`] in place of sending anything under a [`Status::StudyOnly`]
/// scheme, or of encrypting to a key whose reuse is [`Reuse::Discouraged`].
#[derive(Clone)]
pub struct AnyPublicKey {
    scheme: Scheme,
    chosen_by: ChosenBy,
    bytes: Vec<u8>,
}

impl AnyPublicKey {
    /// Copies a bare key, after the checks of [`PublicKey`].
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(scheme, ChosenBy::Caller, bytes)
    }

    pub(crate) fn parse(scheme: Scheme, chosen_by: ChosenBy, bytes: &[u8]) -> Result<Self, Error> {
        (scheme.operations().check_public_key)(bytes)?;
        Ok(Self { scheme, chosen_by, bytes: bytes.to_vec() })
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
        Ok(trusted_public_key(self.as_bytes()))
    }

    /// Makes a fresh secret, and the bare ciphertext that conveys it to this key's owner.
    pub fn encapsulate<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Vec<u8>, SharedSecret), Error> {
        self.refuse_study_only()?;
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
        self.scheme.reuse().check_allowed()?;
        self.refuse_study_only()?;
        self.refuse_unless_named(
            self.scheme.reuse() == Reuse::Discouraged,
            "whose designers advise against keeping a key, as encryption does",
        )?;
        stack::wipe_top_after(|| (self.scheme.operations().sealer)(&self.bytes, &mut random(rng)))
    }

    fn refuse_study_only(&self) -> Result<(), Error> {
        self.refuse_unless_named(
            self.scheme.status() == Status::StudyOnly,
            "which is study-only, too weak to protect real data",
        )
    }

    fn refuse_unless_named(&self, is_weak: bool, reason: &'static str) -> Result<(), Error> {
        if is_weak && self.chosen_by == ChosenBy::KeyFile {
            return Err(Error::weak_scheme(self.scheme.name(), reason));
        }
        Ok(())
    }
}

impl PartialEq for AnyPublicKey {
    fn eq(&self, other: &Self) -> bool {
        (self.scheme, &self.bytes) == (other.scheme, &other.bytes)
    }
}

impl Eq for AnyPublicKey {}

impl<K: Kem, B: AsRef<[u8]> + Into<Vec<u8>>> From<PublicKey<K, B>> for AnyPublicKey {
    fn from(key: PublicKey<K, B>) -> Self {
        Self {
            scheme: Scheme::of::<K>(),
            chosen_by: ChosenBy::Caller,
            bytes: key.into_bytes().into(),
        }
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
///
/// A typed key converts by `From` or, for McBits and Classic McEliece, by `TryFrom`, which validates it.
pub struct AnySecretKey {
    scheme: Scheme,
    /// Its public key inherits this.
    chosen_by: ChosenBy,
    bytes: Zeroizing<Vec<u8>>,
}

impl AnySecretKey {
    /// Copies a bare key, after checking its form and [validating](SecretKey::validate) it. For a Goppa
    /// key, that costs up to a key generation.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        let key = Self::parse(scheme, ChosenBy::Caller, bytes)?;
        key.validate().map(|()| key)
    }

    /// The caller validates the key, unless it came with a checksum.
    pub(crate) fn parse(scheme: Scheme, chosen_by: ChosenBy, bytes: &[u8]) -> Result<Self, Error> {
        (scheme.operations().check_secret_key)(bytes)?;
        Ok(Self { scheme, chosen_by, bytes: Zeroizing::new(bytes.to_vec()) })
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
        let bytes = (self.scheme.operations().recover)(&self.bytes)?;
        Ok(AnyPublicKey { scheme: self.scheme, chosen_by: self.chosen_by, bytes })
    }

    /// As [`SecretKey::validate`]. Every key that comes without a checksum has passed this already.
    pub fn validate(&self) -> Result<(), Error> {
        (self.scheme.operations().validate_secret_key)(&self.bytes)
    }

    /// Borrows the key as one of the scheme `K`, if it is one.
    pub fn typed<K: Reusable>(&self) -> Result<SecretKey<K, &[u8]>, Error> {
        Item::SecretKey.check_scheme(K::NAME, self.scheme.name())?;
        Ok(trusted_secret_key(self.expose_bytes()))
    }

    /// Turns the key into one of the scheme `K`, which may be for one use. A key of another scheme
    /// is dropped.
    pub fn into_typed<K: Kem>(mut self) -> Result<SecretKey<K>, Error> {
        Item::SecretKey.check_scheme(K::NAME, self.scheme.name())?;
        Ok(trusted_secret_key(core::mem::take(&mut *self.bytes)))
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
        self.opener_as(self.scheme, header)
    }

    /// `scheme` must share its secret keys with the key's own.
    pub(crate) fn opener_as(&self, scheme: Scheme, header: &[u8]) -> Result<Opener, Error> {
        stack::wipe_top_after(|| (scheme.operations().opener)(&self.bytes, header))
    }
}

/// Only a Goppa key can be damaged after it has parsed. Its conversion validates it, so that no key
/// file ever puts a checksum over damage.
macro_rules! conversions {
    ($($family:ident $scheme:ident,)*) => {$(
        conversions!($family: crate::$family::$scheme);
        #[cfg(feature = "x25519")]
        conversions!($family: crate::Hybrid<crate::$family::$scheme>);
    )*};
    (mcbits: $scheme:ty) => { conversions!(goppa: $scheme); };
    (mceliece: $scheme:ty) => { conversions!(goppa: $scheme); };
    (goppa: $scheme:ty) => {
        impl<B: SecretStorage> TryFrom<SecretKey<$scheme, B>> for AnySecretKey {
            type Error = Error;

            fn try_from(key: SecretKey<$scheme, B>) -> Result<Self, Error> {
                Self::from_bytes(Scheme::of::<$scheme>(), key.expose_bytes())
            }
        }
    };
    ($family:ident: $scheme:ty) => {
        impl<B: SecretStorage> From<SecretKey<$scheme, B>> for AnySecretKey {
            fn from(key: SecretKey<$scheme, B>) -> Self {
                let bytes = Zeroizing::new(key.expose_bytes().to_vec());
                Self { scheme: Scheme::of::<$scheme>(), chosen_by: ChosenBy::Caller, bytes }
            }
        }
    };
}
crate::with_schemes!(conversions);

impl ZeroizeOnDrop for AnySecretKey {}

impl fmt::Debug for AnySecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnySecretKey({}, ..)", self.scheme)
    }
}
