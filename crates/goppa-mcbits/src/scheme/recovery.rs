//! What a secret key alone can tell: its public key, and whether it is whole.

use codekem_core::Error;
use gf2m::{Arena, Backend, Mask};

use super::{Family, SEED_BYTES, Scheme};
use crate::keygen::Recover;

impl<F: Family, const M: usize> Scheme<F, M> {
    pub fn recover(
        &self,
        secret: &[u8],
        public: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let trapdoor = self.trapdoor(secret);
        let recovered =
            backend.run(Recover { code: &self.code, trapdoor, public, arena: arena.scope() });
        if recovered { Ok(()) } else { Err(Error::InconsistentKey) }
    }

    /// This covers key generation and recovery too.
    pub const fn validate_room(&self) -> usize {
        Arena::room_for::<u8>(self.secret_key_bytes()) + self.generate_room()
    }

    pub fn validate(
        &self,
        secret: &[u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let expected = arena.take(secret.len());
        expected[..SEED_BYTES].copy_from_slice(&secret[..SEED_BYTES]);
        let whole = self.attempt(None, expected, backend, arena)
            && Mask::equal_bytes(expected, secret)
                .declassify("every real key follows from its seed");
        if whole { Ok(()) } else { Err(Error::InconsistentKey) }
    }
}
