//! HQC and Classic McEliece under the traits of RustCrypto's [`kem`] crate.
//!
//! Those traits need an array type for each length, and no other scheme's public key has one.
//!
//! ```
//! # #[cfg(feature = "getrandom")] {
//! use codekem::hqc::Hqc1V5_1;
//! use codekem::rustcrypto::Adapter;
//! use codekem::rustcrypto::kem::{Decapsulate, Encapsulate, Kem};
//!
//! let rng = &mut codekem::rand_core::UnwrapErr(codekem::SysRng);
//! let (secret, public) = Adapter::<Hqc1V5_1>::generate_keypair_from_rng(rng);
//! let (ciphertext, sent) = public.encapsulate_with_rng(rng);
//! assert_eq!(secret.decapsulate(&ciphertext), sent);
//! # }
//! ```
//!
//! The traits are less careful than codekem's own:
//!
//! - They return a shared secret as a plain array, which prints, and which nothing wipes.
//! - They cannot report a generator that is stuck on one byte. The adapter then panics, rather than
//!   give a secret that anyone can compute.
//! - They return an exported public key on the stack, which for Classic McEliece takes up to 1.4 MB.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use codekem_core::implement::check_not_stuck;
use hybrid_array::typenum::Unsigned;
use hybrid_array::{Array, ArraySize, sizes};
pub use kem;
use kem::{Decapsulate, TryDecapsulate, TryKeyInit};
use kem::{Decapsulator, Encapsulate, Generate, InvalidKey, Key, KeyExport, KeySizeUser};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::rand_core::{CryptoRng, TryCryptoRng};
use crate::{Ciphertext, Error, Kem, PreparedKey, PublicKey, Reusable};

type SharedKey = Array<u8, sizes::U32>;

const STUCK: &str = "a cryptographic generator does not repeat one byte";

/// The scheme `K` as a [`kem::Kem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Adapter<K>(PhantomData<K>);

/// A public key. Its encoding is the bare key.
pub struct EncapsulationKey<K>(pub PublicKey<K>);

/// A prepared secret key, with its public key. Its encoding is the 32-byte seed of both.
pub struct DecapsulationKey<K> {
    /// On the heap, so that moving the key leaves no copy.
    seed: Zeroizing<Vec<u8>>,
    prepared: PreparedKey<K>,
    public: EncapsulationKey<K>,
}

/// Each row has the lengths of a public key and of a ciphertext, and the way to decapsulate.
macro_rules! adapt {
    ($($family:ident $($scheme:ident)+: $public:ident $ciphertext:ident $decapsulation:ident;)*) => {$($(
        const _: () = {
            type K = crate::$family::$scheme;
            assert!(sizes::$public::USIZE == K::PUBLIC_KEY_BYTES);
            assert!(sizes::$ciphertext::USIZE == K::CIPHERTEXT_BYTES);

            impl kem::Kem for Adapter<K> {
                type DecapsulationKey = DecapsulationKey<K>;
                type EncapsulationKey = EncapsulationKey<K>;
                type SharedKeySize = sizes::U32;
                type CiphertextSize = sizes::$ciphertext;
            }

            impl KeySizeUser for EncapsulationKey<K> {
                type KeySize = sizes::$public;
            }

            impl Encapsulate for EncapsulationKey<K> {
                type Kem = Adapter<K>;

                fn encapsulate_with_rng<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> (kem::Ciphertext<Self::Kem>, SharedKey) {
                    let (ciphertext, secret) = self.0.encapsulate(rng).expect(STUCK);
                    (array(ciphertext.as_bytes()), array(secret.expose_bytes()))
                }
            }

            impl Decapsulator for DecapsulationKey<K> {
                type Kem = Adapter<K>;

                fn encapsulation_key(&self) -> &EncapsulationKey<K> {
                    &self.public
                }
            }

            adapt!(@$decapsulation K);
        };
    )+)*};
    (@infallible $scheme:ident) => {
        impl Decapsulate for DecapsulationKey<$scheme> {
            fn decapsulate(&self, ciphertext: &kem::Ciphertext<Self::Kem>) -> SharedKey {
                self.open(ciphertext).expect("a ciphertext without padding is never malformed")
            }
        }
    };
    (@fallible $scheme:ident) => {
        /// A ciphertext with a padding bit set must give no secret, so there is no infallible form.
        impl TryDecapsulate for DecapsulationKey<$scheme> {
            type Error = Error;

            fn try_decapsulate(&self, ciphertext: &kem::Ciphertext<Self::Kem>) -> Result<SharedKey, Error> {
                self.open(ciphertext)
            }
        }
    };
}

adapt! {
    hqc Hqc1V5_1: U2241 U4433 infallible;
    hqc Hqc3V5_1: U4514 U8978 infallible;
    hqc Hqc5V5_1: U7237 U14421 infallible;
    mceliece McEliece348864 McEliece348864f: U261120 U96 infallible;
    mceliece McEliece348864pc McEliece348864pcf: U261120 U128 infallible;
    mceliece McEliece460896 McEliece460896f: U524160 U156 infallible;
    mceliece McEliece460896pc McEliece460896pcf: U524160 U188 infallible;
    mceliece McEliece6688128 McEliece6688128f: U1044992 U208 infallible;
    mceliece McEliece6688128pc McEliece6688128pcf: U1044992 U240 infallible;
    mceliece McEliece6960119 McEliece6960119f: U1047319 U194 fallible;
    mceliece McEliece6960119pc McEliece6960119pcf: U1047319 U226 fallible;
    mceliece McEliece8192128 McEliece8192128f: U1357824 U208 infallible;
    mceliece McEliece8192128pc McEliece8192128pcf: U1357824 U240 infallible;
}

impl<K: Kem> TryKeyInit for EncapsulationKey<K>
where
    Self: KeySizeUser,
{
    fn new(key: &Key<Self>) -> Result<Self, InvalidKey> {
        PublicKey::from_bytes(key.to_vec()).map(Self).map_err(|_| InvalidKey)
    }
}

impl<K: Kem> KeyExport for EncapsulationKey<K>
where
    Self: KeySizeUser,
{
    fn to_bytes(&self) -> Key<Self> {
        array(self.0.as_bytes())
    }
}

impl<K: Reusable> DecapsulationKey<K> {
    fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        let (public, secret) = K::generate_from_seed(seed)?;
        let (seed, public) = (Zeroizing::new(seed.to_vec()), EncapsulationKey(public));
        Ok(Self { seed, prepared: secret.prepare(), public })
    }

    fn open(&self, ciphertext: &[u8]) -> Result<SharedKey, Error> {
        Ok(array(self.prepared.decapsulate(&Ciphertext::from_bytes(ciphertext)?).expose_bytes()))
    }
}

impl<K: Reusable> Generate for DecapsulationKey<K> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = Zeroizing::new([0; 32]);
        rng.try_fill_bytes(&mut *seed)?;
        Ok(check_not_stuck(&*seed).and_then(|()| Self::from_seed(&*seed)).expect(STUCK))
    }
}

impl<K> KeySizeUser for DecapsulationKey<K> {
    type KeySize = sizes::U32;
}

impl<K: Reusable> TryKeyInit for DecapsulationKey<K> {
    fn new(seed: &Key<Self>) -> Result<Self, InvalidKey> {
        Self::from_seed(seed).map_err(|_| InvalidKey)
    }
}

impl<K> KeyExport for DecapsulationKey<K> {
    fn to_bytes(&self) -> Key<Self> {
        array(&self.seed)
    }
}

fn array<N: ArraySize>(bytes: &[u8]) -> Array<u8, N> {
    Array::from_fn(|i| bytes[i])
}

// Deriving these would ask the same of `K`.

impl<K> ZeroizeOnDrop for DecapsulationKey<K> {}

impl<K: Kem> fmt::Debug for DecapsulationKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DecapsulationKey({}, ..)", K::NAME)
    }
}

impl<K: Kem> fmt::Debug for EncapsulationKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<K> Clone for EncapsulationKey<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K> PartialEq for EncapsulationKey<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K> Eq for EncapsulationKey<K> {}

impl<K> Default for Adapter<K> {
    fn default() -> Self {
        Self(PhantomData)
    }
}
