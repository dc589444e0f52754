//! What a secret key alone can tell: its public key, and whether it is whole.

use codekem_core::Error;
use gf2m::{Arena, Backend, Mask, wipe};

use super::{Family, SEED_BYTES, Scheme};
use crate::code::Code;

impl<F: Family, const M: usize> Scheme<F, M> {
    pub fn recover(
        &self,
        secret: &[u8],
        public: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error> {
        // The public key of a damaged seed is nobody's, and was never published.
        self.validate(secret, Some(public), backend, arena).inspect_err(|_| wipe(public))
    }

    /// This covers key generation and recovery too.
    pub const fn validate_room(&self) -> usize {
        Arena::room_for::<u8>(self.secret_key_bytes()) + self.generate_room()
    }

    /// Makes the key again from its seed, and compares.
    pub fn validate(
        &self,
        secret: &[u8],
        public: Option<&mut [u8]>,
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        // A key records its pivots, so the variants with and without `f` can use each other's.
        let code = Code { semi_systematic: F::PIVOT_BYTES > 0, ..self.code };
        let expected = arena.take(secret.len());
        expected[..SEED_BYTES].copy_from_slice(&secret[..SEED_BYTES]);
        let whole = self.attempt(&code, public, expected, backend, arena)
            && Mask::equal_bytes(expected, secret)
                .declassify("every real key follows from its seed");
        if whole { Ok(()) } else { Err(Error::InconsistentKey) }
    }
}
