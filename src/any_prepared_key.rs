//! Prepared keys whose scheme is known only at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use gf2m::stack;
use zeroize::ZeroizeOnDrop;

use crate::{
    AnySecretKey, Ciphertext, Error, Kem, PreparedKey, Reusable, Scheme, SecretKey, SharedSecret,
};

/// A [`PreparedKey`] of a scheme chosen at run time. It is wiped when dropped.
///
/// It is only read, so threads can share one.
///
/// ```
/// # #[cfg(feature = "getrandom")] {
/// use codekem::{Scheme, SharedSecret, SysRng};
///
/// let scheme: Scheme = "hqc-1-v5.1".parse()?;
/// let (public, secret) = scheme.generate(&mut SysRng)?;
/// let prepared = secret.prepare()?;
///
/// // One malformed request would fail its whole batch, so it is turned away first.
/// let mut ciphertexts = vec![public.encapsulate(&mut SysRng)?.0, b"junk".to_vec()];
/// ciphertexts.retain(|ciphertext| scheme.check_ciphertext(ciphertext).is_ok());
///
/// let mut secrets = vec![SharedSecret::default(); ciphertexts.len()];
/// prepared.decapsulate_batch(&ciphertexts, &mut secrets)?;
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

    /// Decapsulates any number of bare ciphertexts into as many `secrets`.
    ///
    /// A forged ciphertext affects its own secret only. A malformed one fails the batch and leaves
    /// `secrets` as they were: [`Scheme::check_ciphertext`] finds those beforehand.
    pub fn decapsulate_batch(
        &self,
        ciphertexts: &[impl AsRef<[u8]>],
        secrets: &mut [SharedSecret],
    ) -> Result<(), Error> {
        self.key.open_batch(&mut ciphertexts.iter().map(AsRef::as_ref), secrets)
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

type Ciphertexts<'a, 'b> = &'a mut dyn Iterator<Item = &'b [u8]>;

trait Prepared: Send + Sync {
    fn open(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error>;
    fn open_batch(&self, all: Ciphertexts, secrets: &mut [SharedSecret]) -> Result<(), Error>;
}

impl<K: Reusable> Prepared for PreparedKey<K> {
    fn open(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        Ok(self.decapsulate(&Ciphertext::from_bytes(ciphertext)?))
    }

    fn open_batch(&self, all: Ciphertexts, secrets: &mut [SharedSecret]) -> Result<(), Error> {
        let mut ciphertexts = Vec::with_capacity(secrets.len());
        for bytes in all {
            ciphertexts.push(Ciphertext::from_bytes(bytes)?);
        }
        self.decapsulate_batch(&ciphertexts, secrets)
    }
}

type Prepare = fn(&[u8]) -> Result<AnyPreparedKey, Error>;

const fn preparer<K: Reusable>() -> (&'static str, Prepare) {
    (K::NAME, |secret| Ok(SecretKey::<K, _>::from_bytes(secret)?.prepare().into()))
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
