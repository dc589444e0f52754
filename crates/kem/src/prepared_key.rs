//! Prepared keys, and decapsulation in batches.

use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

use gf2m::Arena;
use zeroize::ZeroizeOnDrop;

use crate::implement::{Keys, check_batch_length};
#[cfg(feature = "alloc")]
use crate::secret_key::SIZED_BY_SCHEME;
use crate::storage::{Owned, Wiping};
use crate::{Ciphertext, Error, Item, Kem, Reusable, Scratch, SecretStorage, SharedSecret};

/// A secret key together with the tables that make decapsulation faster.
///
/// It has no encoding: store the [`SecretKey`](crate::SecretKey), and prepare it again. It wipes
/// its storage when dropped.
pub struct PreparedKey<K, B: SecretStorage = Owned> {
    bytes: Wiping<B>,
    /// The part of the storage that began on a cache line when the key was made.
    window: Range<usize>,
    scheme: PhantomData<K>,
}

impl<K: Reusable, B: SecretStorage> PreparedKey<K, B> {
    pub(crate) fn new(secret: &[u8], mut bytes: B, scratch: &mut Scratch<'_>) -> Result<Self, Error>
    where
        B: AsMut<[u8]>,
    {
        Item::PreparedKey.check_length(K::PREPARED_KEY_BYTES, bytes.as_mut().len())?;
        let mut bytes = Wiping(bytes);
        let start = Arena::misalignment(bytes.0.as_mut());
        let window = start..start + K::PREPARED_KEY_BYTES - Arena::SLACK;
        scratch.lend(K::PREPARE_SCRATCH_BYTES, K::RAW_STACK.prepared, |backend, arena| {
            K::raw_prepare(secret, &mut bytes.0.as_mut()[window.clone()], backend, arena);
            Ok(Self { bytes, window, scheme: PhantomData })
        })
    }

    /// The scheme's tables.
    #[doc(hidden)]
    pub fn raw_tables(&self) -> &[u8] {
        &self.bytes.0.as_ref()[self.window.clone()]
    }

    /// The secret that `ciphertext` conveys: the same as from the unprepared key.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn decapsulate(&self, ciphertext: &Ciphertext<K, impl AsRef<[u8]>>) -> SharedSecret {
        Scratch::on_heap(K::DECAPSULATE_SCRATCH_BYTES, |scratch| {
            self.decapsulate_in(ciphertext, scratch).expect(SIZED_BY_SCHEME)
        })
    }

    /// Decapsulates in the caller's scratch. It fails only if that is too short.
    pub fn decapsulate_in(
        &self,
        ciphertext: &Ciphertext<K, impl AsRef<[u8]>>,
        scratch: &mut Scratch<'_>,
    ) -> Result<SharedSecret, Error> {
        scratch.lend(K::DECAPSULATE_SCRATCH_BYTES, K::RAW_STACK.prepared, |backend, arena| {
            Ok(K::raw_decapsulate_prepared(
                self.raw_tables(),
                ciphertext.as_bytes(),
                backend,
                arena,
            ))
        })
    }

    /// Decapsulates any number of ciphertexts into as many `secrets`.
    ///
    /// A forged ciphertext affects its own secret only.
    #[cfg(feature = "alloc")]
    pub fn decapsulate_batch(
        &self,
        ciphertexts: &[Ciphertext<K, impl AsRef<[u8]>>],
        secrets: &mut [SharedSecret],
    ) -> Result<(), Error> {
        Scratch::on_heap(K::BATCH_SCRATCH_BYTES, |scratch| {
            self.decapsulate_batch_in(ciphertexts, secrets, scratch)
        })
    }

    /// Decapsulates a batch in the caller's scratch.
    pub fn decapsulate_batch_in(
        &self,
        ciphertexts: &[Ciphertext<K, impl AsRef<[u8]>>],
        secrets: &mut [SharedSecret],
        scratch: &mut Scratch<'_>,
    ) -> Result<(), Error> {
        decapsulate_batch(Keys::Shared(self.raw_tables()), ciphertexts, secrets, scratch)
    }

    /// Decapsulates each ciphertext under the key at the same index.
    ///
    /// `keys` may hold keys, references to them, or `Arc`s.
    #[cfg(feature = "alloc")]
    pub fn decapsulate_batch_keys(
        keys: &[impl Borrow<Self>],
        ciphertexts: &[Ciphertext<K, impl AsRef<[u8]>>],
        secrets: &mut [SharedSecret],
    ) -> Result<(), Error> {
        Scratch::on_heap(K::BATCH_SCRATCH_BYTES, |scratch| {
            Self::decapsulate_batch_keys_in(keys, ciphertexts, secrets, scratch)
        })
    }

    /// Decapsulates each ciphertext under its own key, in the caller's scratch.
    pub fn decapsulate_batch_keys_in(
        keys: &[impl Borrow<Self>],
        ciphertexts: &[Ciphertext<K, impl AsRef<[u8]>>],
        secrets: &mut [SharedSecret],
        scratch: &mut Scratch<'_>,
    ) -> Result<(), Error> {
        check_batch_length(ciphertexts.len(), keys.len())?;
        let key_of = |lane: usize| keys[lane].borrow().raw_tables();
        decapsulate_batch(Keys::PerLane(&key_of), ciphertexts, secrets, scratch)
    }
}

fn decapsulate_batch<'a, K: Reusable>(
    keys: Keys<'a>,
    ciphertexts: &'a [Ciphertext<K, impl AsRef<[u8]>>],
    secrets: &mut [SharedSecret],
    scratch: &mut Scratch<'_>,
) -> Result<(), Error> {
    check_batch_length(ciphertexts.len(), secrets.len())?;
    scratch.lend(K::BATCH_SCRATCH_BYTES, K::RAW_STACK.prepared, |backend, arena| {
        let ciphertext_of = |lane: usize| ciphertexts[lane].as_bytes();
        K::raw_decapsulate_batch(keys, &ciphertext_of, secrets, backend, arena);
        Ok(())
    })
}

impl<K, B: SecretStorage> ZeroizeOnDrop for PreparedKey<K, B> {}

impl<K: Kem, B: SecretStorage> fmt::Debug for PreparedKey<K, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedKey({}, ..)", K::NAME)
    }
}
