//! Public keys, and encapsulation.

use gf2m::{Arena, Backend, declassify_bytes};
use rand_core::TryCryptoRng;

use crate::implement::{Random, random};
use crate::public_bytes::public_bytes;
use crate::{
    Ciphertext, Error, Item, Kem, PreparedPublicKey, PreparesPublicKey, Scratch, SharedSecret,
};

public_bytes! {
    /// A well-formed public key of the scheme `K`, in the storage `B`, which may be read-only.
    ///
    /// It has its scheme's length, no padding bit set, and no run of 20 bytes that are all zero or all
    /// 0xFF. That catches wiped memory and erased flash, but a key must still be authenticated.
    PublicKey, PUBLIC_KEY_BYTES, crate::wiped::check_public_key, K::raw_check_public_key
}

impl<K: Kem, B: AsRef<[u8]>> PublicKey<K, B> {
    /// Makes a fresh secret, and the ciphertext that conveys it to this key's owner.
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
        encapsulate(K::raw_encapsulate, self.as_bytes(), &mut random(rng), ciphertext, scratch)
    }
}

impl<K: PreparesPublicKey, B: AsRef<[u8]>> PublicKey<K, B> {
    /// Does once the work that depends on the key alone.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepare(&self) -> PreparedPublicKey<K> {
        self.prepare_in(alloc::vec![0; K::PREPARED_PUBLIC_KEY_BYTES], &mut Scratch::new(&mut []))
            .expect(crate::secret_key::SIZED_BY_SCHEME)
    }

    /// Prepares the key in a buffer of [`PreparesPublicKey::PREPARED_PUBLIC_KEY_BYTES`]. The scratch
    /// only chooses the backend, and may be empty.
    pub fn prepare_in<P: AsRef<[u8]> + AsMut<[u8]>>(
        &self,
        prepared: P,
        scratch: &mut Scratch<'_>,
    ) -> Result<PreparedPublicKey<K, P>, Error> {
        PreparedPublicKey::new(self.as_bytes(), prepared, scratch)
    }
}

/// With the scheme's `operation` on a key, as stored or as prepared.
pub(crate) fn encapsulate<K: Kem, C: AsRef<[u8]> + AsMut<[u8]>>(
    operation: impl FnOnce(
        &[u8],
        Random<'_>,
        &mut [u8],
        Backend,
        Arena<'_>,
    ) -> Result<SharedSecret, Error>,
    key: &[u8],
    random: Random<'_>,
    mut ciphertext: C,
    scratch: &mut Scratch<'_>,
) -> Result<(Ciphertext<K, C>, SharedSecret), Error> {
    Item::Ciphertext.check_length(K::CIPHERTEXT_BYTES, ciphertext.as_mut().len())?;
    scratch.lend(K::ENCAPSULATE_SCRATCH_BYTES, K::RAW_STACK.encapsulate, move |backend, arena| {
        let secret = operation(key, random, ciphertext.as_mut(), backend, arena)?;
        declassify_bytes(ciphertext.as_mut(), "a finished ciphertext is sent in the clear");
        Ok((Ciphertext::trusted(ciphertext), secret))
    })
}
