//! Encapsulation and decapsulation. A syndrome that does not decode is rejected implicitly.

use core::slice::from_mut;

use codekem_core::implement::{Keys, Random};
use codekem_core::{Error, SharedSecret};
use gf2m::{Arena, Backend};

use super::{Family, Key, Received, Scheme};
use crate::decode::{Batch, DecodeBatch, Decoded};

impl<F: Family, const M: usize> Scheme<F, M> {
    pub fn encapsulate(
        &self,
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let syndrome = &mut ciphertext[..self.code.syndrome_bytes()];
        let error = self.encode(public, random, syndrome, backend, &mut arena)?;
        Ok(self.family.send(error, ciphertext, arena.take_one(), backend))
    }

    pub fn decapsulate(
        &self,
        key: Key<'_>,
        ciphertext: &[u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> SharedSecret {
        let mut decoded = self.decode(key, self.syndrome(ciphertext), backend, arena);
        let received = |_| Received { ciphertext, rejection_secret: self.rejection_secret(key) };
        let mut secret = SharedSecret::default();
        self.family.receive(from_mut(&mut decoded), received, from_mut(&mut secret), backend);
        secret
    }

    pub fn decapsulate_batch<'a>(
        &self,
        keys: Keys<'a>,
        ciphertext_of: &dyn Fn(usize) -> &'a [u8],
        secrets: &mut [SharedSecret],
        backend: Backend,
        mut arena: Arena<'_>,
    ) {
        let batch = &mut Decapsulations { scheme: self, keys, ciphertext_of, secrets, backend };
        backend.run(DecodeBatch { code: &self.code, keys, batch, arena: arena.scope() });
    }
}

struct Decapsulations<'s, 'a, F, const M: usize> {
    scheme: &'s Scheme<F, M>,
    keys: Keys<'a>,
    ciphertext_of: &'s dyn Fn(usize) -> &'a [u8],
    secrets: &'s mut [SharedSecret],
    backend: Backend,
}

impl<F: Family, const M: usize> Batch for Decapsulations<'_, '_, F, M> {
    fn len(&self) -> usize {
        self.secrets.len()
    }

    fn syndrome(&self, index: usize) -> &[u8] {
        self.scheme.syndrome((self.ciphertext_of)(index))
    }

    fn deliver(&mut self, first: usize, decodings: &mut [Decoded<'_>]) {
        let Self { scheme, keys, ciphertext_of, backend, .. } = *self;
        let received = |i: usize| Received {
            ciphertext: ciphertext_of(first + i),
            rejection_secret: scheme.rejection_secret(Key::Prepared(keys.of(first + i))),
        };
        let secrets = &mut self.secrets[first..][..decodings.len()];
        scheme.family.receive(decodings, received, secrets, backend);
    }
}
