//! Public keys that are ready for many encapsulations.

use core::fmt;
use core::marker::PhantomData;

use rand_core::TryCryptoRng;

use crate::implement::random;
use crate::public_key::encapsulate;
use crate::storage::Owned;
use crate::{Ciphertext, Error, Item, Kem, PreparesPublicKey, Scratch, SharedSecret};

/// A public key together with the values that make encapsulation faster.
///
/// It has no encoding: store the [`PublicKey`](crate::PublicKey), and prepare it again.
pub struct PreparedPublicKey<K, B = Owned> {
    bytes: B,
    scheme: PhantomData<K>,
}

impl<K: PreparesPublicKey, B: AsRef<[u8]>> PreparedPublicKey<K, B> {
    pub(crate) fn new(public: &[u8], mut bytes: B, scratch: &mut Scratch<'_>) -> Result<Self, Error>
    where
        B: AsMut<[u8]>,
    {
        Item::PreparedKey.check_length(K::PREPARED_PUBLIC_KEY_BYTES, bytes.as_mut().len())?;
        scratch.lend(0, K::RAW_STACK.encapsulate, |backend, _| {
            K::raw_prepare_public(public, bytes.as_mut(), backend);
            Ok(Self { bytes, scheme: PhantomData })
        })
    }

    /// Makes a fresh secret and its ciphertext: the same as to the unprepared key.
    #[cfg(feature = "alloc")]
    pub fn encapsulate<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Ciphertext<K>, SharedSecret), Error> {
        Scratch::on_heap(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            self.encapsulate_in(rng, alloc::vec![0; K::CIPHERTEXT_BYTES], scratch)
        })
    }

    /// Encapsulates into a buffer of [`Kem::CIPHERTEXT_BYTES`].
    pub fn encapsulate_in<R, C>(
        &self,
        rng: &mut R,
        ciphertext: C,
        scratch: &mut Scratch<'_>,
    ) -> Result<(Ciphertext<K, C>, SharedSecret), Error>
    where
        R: TryCryptoRng + ?Sized,
        C: AsRef<[u8]> + AsMut<[u8]>,
    {
        let key = self.bytes.as_ref();
        encapsulate(K::raw_encapsulate_prepared, key, &mut random(rng), ciphertext, scratch)
    }
}

impl<K, B: Clone> Clone for PreparedPublicKey<K, B> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), scheme: self.scheme }
    }
}

impl<K: Kem, B> fmt::Debug for PreparedPublicKey<K, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedPublicKey({}, ..)", K::NAME)
    }
}
