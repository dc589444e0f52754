//! The hashes of our McBits KEM: SHA-256 throughout, and Salsa20 to stretch a seed.

use codekem_core::SharedSecret;
use codekem_core::implement::secret_bytes;
use gf2m::{Backend, Mask};
use salsa20::cipher::StreamCipher;
use sha2::Digest;

use crate::code::Code;
use crate::decode::Decoded;
use crate::domain;
use crate::scheme::{Entropy, Family, Received, Scheme};

pub(super) struct McBitsFamily {
    name: &'static str,
}

impl McBitsFamily {
    /// The parameter set of this name. Its ciphertext is a bare syndrome.
    pub const fn scheme<const M: usize>(name: &'static str, code: Code<M>) -> Scheme<Self, M> {
        Scheme { family: Self { name }, code, confirmation_bytes: 0 }
    }

    /// H(1, e, w) for a syndrome w that decodes to e, and H(0, s, w) for any other.
    fn shared_secret(&self, valid: Mask, preimage: &[u8], syndrome: &[u8]) -> SharedSecret {
        let mut hasher = domain::hasher("codekem kem ", self.name);
        hasher.update([valid.select(1, 0) as u8]);
        hasher.update(preimage);
        hasher.update(syndrome);
        let mut secret = SharedSecret::default();
        hasher.finalize_into(secret_bytes(&mut secret).into());
        secret
    }
}

impl Family for McBitsFamily {
    const PIVOT_BYTES: usize = 0;

    fn expand<'a>(
        &self,
        seed: &[u8],
        lengths: Entropy<usize>,
        buffer: &'a mut [u8],
        _: Backend,
    ) -> Entropy<&'a [u8]> {
        domain::stream("codekem keygen ", self.name, &[seed]).write_keystream(buffer);
        let (next_seed, rest) = buffer.split_at(lengths.next_seed);
        let (rejection_secret, rest) = rest.split_at(lengths.rejection_secret);
        let (polynomial, ordering) = rest.split_at(lengths.polynomial);
        Entropy { next_seed, rejection_secret, polynomial, ordering }
    }

    fn send(&self, error: &[u8], syndrome: &mut [u8], _: Backend) -> SharedSecret {
        self.shared_secret(Mask::TRUE, error, syndrome)
    }

    fn receive<'a>(
        &self,
        decodings: &mut [Decoded<'_>],
        received: impl Fn(usize) -> Received<'a>,
        secrets: &mut [SharedSecret],
        _: Backend,
    ) {
        for (i, Decoded { error, valid }) in decodings.iter_mut().enumerate() {
            let Received { ciphertext, rejection_secret } = received(i);
            (!*valid).copy_bytes(error, rejection_secret);
            secrets[i] = self.shared_secret(*valid, error, ciphertext);
        }
    }
}
