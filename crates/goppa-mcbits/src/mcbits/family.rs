//! The hashes of our McBits KEM: SHA-256 throughout, and Salsa20 to stretch a seed.

use codekem_core::SharedSecret;
use codekem_core::implement::secret_bytes;
use gf2m::keccak::State;
use gf2m::stack::Depth;
use gf2m::{Backend, wipe};
use salsa20::cipher::StreamCipher;

use crate::code::Code;
use crate::decode::{Decoded, GROUP};
use crate::domain;
use crate::scheme::{Entropy, Family, Received, Scheme};

/// The domain of H.
const KEM: &str = "codekem kem ";

pub(super) struct McBitsFamily {
    name: &'static str,
}

impl McBitsFamily {
    /// The parameter set of this name. Its ciphertext is a bare syndrome.
    pub const fn scheme<const M: usize>(name: &'static str, code: Code<M>) -> Scheme<Self, M> {
        Scheme { family: Self { name }, code, confirmation_bytes: 0 }
    }
}

impl Family for McBitsFamily {
    const PIVOT_BYTES: usize = 0;
    const ENCAPSULATE_DEPTH: Depth = Depth(1152);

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

    /// H(1, e, w).
    fn send(
        &self,
        error: &[u8],
        syndrome: &mut [u8],
        _: &mut State,
        backend: Backend,
    ) -> SharedSecret {
        let mut secret = SharedSecret::default();
        let message = ([&[1], error, syndrome], secret_bytes(&mut secret));
        domain::hash_each(KEM, self.name, [message].into_iter(), backend);
        secret
    }

    /// H(1, e, w) for a syndrome w that decodes to e, and H(0, s, w) for any other.
    fn receive<'a>(
        &self,
        decodings: &mut [Decoded<'_>],
        received: impl Fn(usize) -> Received<'a>,
        secrets: &mut [SharedSecret],
        backend: Backend,
    ) {
        let mut verdicts = [0; GROUP];
        for (i, Decoded { error, valid }) in decodings.iter_mut().enumerate() {
            let rejection_secret = received(i).rejection_secret;
            (!*valid).copy_bytes(error, rejection_secret);
            verdicts[i] = valid.select(1, 0) as u8;
        }
        let messages = decodings.iter().zip(secrets).enumerate().map(|(i, (decoded, secret))| {
            ([&verdicts[i..=i], decoded.error, received(i).ciphertext], secret_bytes(secret))
        });
        domain::hash_each(KEM, self.name, messages, backend);
        wipe(&mut verdicts);
    }
}
