//! Prepared keys whose scheme is known only at run time.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use codekem_core::implement::trusted_secret_key;
use gf2m::stack;
use zeroize::ZeroizeOnDrop;

use crate::{AnySecretKey, Ciphertext, Error, Kem, PreparedKey, Reusable, Scheme, SharedSecret};

/// A [`PreparedKey`] of a scheme chosen at run time. It is wiped when dropped.
///
/// It is only read, so threads can share one.
///
/// ```
/// # #[cfg(feature = "getrandom")] {
/// use codekem::{Scheme, SysRng};
///
/// let scheme: Scheme = "hqc-1-v5.1".parse()?;
/// let (public, secret) = scheme.generate(&mut SysRng)?;
/// let prepared = secret.prepare()?;
///
/// let ciphertexts = [public.encapsulate(&mut SysRng)?.0, b"junk".to_vec()];
/// let results = prepared.decapsulate_batch(&ciphertexts);
/// assert!(results[0].is_ok() && results[1].is_err());
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AnyPreparedKey {
    scheme: Scheme,
    key: Box<dyn Prepared>,
}

impl AnyPreparedKey {
    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The secret that a bare ciphertext conveys: the same as from the unprepared key.
    ///
    /// A malformed ciphertext gives an error. A forged one gives a pseudorandom secret.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        stack::wipe_top_after(|| self.key.open(ciphertext))
    }

    /// Decapsulates any number of bare ciphertexts, and returns for each what
    /// [`AnyPreparedKey::decapsulate`] would. A malformed or forged one affects no other.
    #[must_use]
    pub fn decapsulate_batch(
        &self,
        ciphertexts: &[impl AsRef<[u8]>],
    ) -> Vec<Result<SharedSecret, Error>> {
        stack::wipe_top_after(|| {
            self.key.open_batch(&Vec::from_iter(ciphertexts.iter().map(AsRef::as_ref)))
        })
    }
}

impl AnySecretKey {
    /// Does once the work that depends on the key alone, unless the key is for one use.
    pub fn prepare(&self) -> Result<AnyPreparedKey, Error> {
        let found = PREPARERS.iter().find(|(name, _)| *name == self.scheme().name());
        let (_, prepare) = found.ok_or(Error::Parameter("a toy scheme is prepared by its type"))?;
        prepare(self.expose_bytes())
    }
}

impl<K: Reusable> From<PreparedKey<K>> for AnyPreparedKey {
    fn from(key: PreparedKey<K>) -> Self {
        Self { scheme: Scheme::of::<K>(), key: Box::new(key) }
    }
}

impl ZeroizeOnDrop for AnyPreparedKey {}

impl fmt::Debug for AnyPreparedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyPreparedKey({}, ..)", self.scheme)
    }
}

trait Prepared: Send + Sync {
    fn open(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error>;
    fn open_batch(&self, all: &[&[u8]]) -> Vec<Result<SharedSecret, Error>>;
}

impl<K: Reusable> Prepared for PreparedKey<K> {
    fn open(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        Ok(self.decapsulate(&Ciphertext::from_bytes(ciphertext)?))
    }

    fn open_batch(&self, all: &[&[u8]]) -> Vec<Result<SharedSecret, Error>> {
        let (mut ciphertexts, mut results) = (Vec::new(), Vec::with_capacity(all.len()));
        for &bytes in all {
            let parsed = Ciphertext::from_bytes(bytes).map(|parsed| ciphertexts.push(parsed));
            results.push(parsed.map(|()| SharedSecret::default()));
        }
        let mut secrets = vec![SharedSecret::default(); ciphertexts.len()];
        self.decapsulate_batch(&ciphertexts, &mut secrets).expect("each has its slot");
        // Moving them out would leave copies that nothing wipes.
        results
            .iter_mut()
            .flatten()
            .zip(&secrets)
            .for_each(|(slot, secret)| slot.clone_from(secret));
        results
    }
}

type Prepare = fn(&[u8]) -> Result<AnyPreparedKey, Error>;

const fn preparer<K: Reusable>() -> (&'static str, Prepare) {
    (K::NAME, |secret| Ok(trusted_secret_key::<K, _>(secret).prepare().into()))
}

const fn refusal<K: Kem>() -> (&'static str, Prepare) {
    (K::NAME, |_| Err(Error::OneTimeKey))
}

/// Each family's entry, under the name of its module. [`Scheme::of`] cannot hold it, since that does
/// not know whether its type is [`Reusable`].
mod families {
    pub(super) use super::{
        preparer as bike, preparer as hqc, preparer as mcbits, preparer as mceliece,
        refusal as cake, refusal as ouroboros, refusal as qcmdpc_mceliece,
    };
}

macro_rules! table {
    ($($module:ident $scheme:ident,)*) => {
        &[$(
            families::$module::<crate::$module::$scheme>(),
            #[cfg(feature = "x25519")]
            families::$module::<crate::Hybrid<crate::$module::$scheme>>(),
        )*]
    };
}
const PREPARERS: &[(&str, Prepare)] = crate::with_schemes!(table);
