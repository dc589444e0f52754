//! Key generation: attempts from a chain of seeds, until one has a public key.

use codekem_core::Error;
use gf2m::{Arena, Backend};

use super::{Family, SEED_BYTES, Scheme};
use crate::code::Code;
use crate::keygen::Attempt;

/// This many attempts all fail with a probability below 2^−230.
pub(crate) const MAX_ATTEMPTS: usize = 512;

/// What one attempt at a key draws from its seed.
pub(crate) struct Entropy<T> {
    pub next_seed: T,
    pub rejection_secret: T,
    pub polynomial: T,
    pub ordering: T,
}

impl<F: Family, const M: usize> Scheme<F, M> {
    const fn entropy_lengths(&self) -> Entropy<usize> {
        Entropy {
            next_seed: SEED_BYTES,
            rejection_secret: self.code.error_bytes(),
            polynomial: self.code.goppa_bytes(),
            ordering: Attempt::<M>::ORDERING_BYTES,
        }
    }

    const fn entropy_bytes(&self) -> usize {
        let Entropy { next_seed, rejection_secret, polynomial, ordering } = self.entropy_lengths();
        next_seed + rejection_secret + polynomial + ordering
    }

    pub const fn generate_room(&self) -> usize {
        Arena::room_for::<u8>(self.entropy_bytes()) + Attempt::room(&self.code)
    }

    pub fn generate(
        &self,
        seed: &[u8],
        public: &mut [u8],
        secret: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        secret[..SEED_BYTES].copy_from_slice(seed);
        let found = (0..MAX_ATTEMPTS)
            .any(|_| self.attempt(&self.code, Some(public), secret, backend, arena.scope()));
        if found { Ok(()) } else { Err(Error::GeneratorStuck) }
    }

    /// Completes a secret key from the seed that it starts with, or fails and puts the next seed there.
    pub(super) fn attempt(
        &self,
        code: &Code<M>,
        public: Option<&mut [u8]>,
        secret: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> bool {
        let (seed, rest) = secret.split_at_mut(SEED_BYTES);
        let (pivots, rest) = rest.split_at_mut(F::PIVOT_BYTES);
        let (goppa, rest) = rest.split_at_mut(code.goppa_bytes());
        let (control, rejection_secret) = rest.split_at_mut(Code::<M>::CONTROL_BYTES);
        let drawn = self.family.expand(
            seed,
            self.entropy_lengths(),
            arena.take(self.entropy_bytes()),
            backend,
        );
        rejection_secret.copy_from_slice(drawn.rejection_secret);

        let succeeded = backend.run(Attempt {
            code,
            polynomial_entropy: drawn.polynomial,
            ordering_entropy: drawn.ordering,
            public,
            pivots,
            goppa,
            control,
            arena: arena.scope(),
        });
        if !succeeded {
            seed.copy_from_slice(drawn.next_seed);
        }
        succeeded
    }
}
