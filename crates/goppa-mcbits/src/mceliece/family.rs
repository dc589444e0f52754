//! The hashes of Classic McEliece: SHAKE256, with one byte in front to tell its uses apart.

use codekem_core::SharedSecret;
use codekem_core::implement::secret_bytes;
use gf2m::keccak::{Shake256, State};
use gf2m::stack::{self, Depth};
use gf2m::{Backend, Mask};

use crate::decode::{Decoded, GROUP};
use crate::scheme::{Entropy, Family, Received};

pub(super) const CONFIRMATION_BYTES: usize = 32;

const REJECTED: u32 = 0;
const ACCEPTED: u32 = 1;
const CONFIRMATION: u32 = 2;
const KEY_EXPANSION: u32 = 64;

pub(super) struct McElieceFamily {
    /// Whether a ciphertext ends with a hash of its error vector.
    pub confirms: bool,
}

fn hasher(prefix: u32, backend: Backend) -> Shake256 {
    let mut hasher = Shake256::new(backend);
    hasher.absorb(&[prefix as u8]);
    hasher
}

impl Family for McElieceFamily {
    const PIVOT_BYTES: usize = 8;
    // Where there is a budget, each stage wipes the frames below its own.
    const ENCAPSULATE_DEPTH: Depth = Depth(if stack::IS_BUDGETED { 496 } else { 1024 });

    fn expand<'a>(
        &self,
        seed: &[u8],
        lengths: Entropy<usize>,
        buffer: &'a mut [u8],
        backend: Backend,
    ) -> Entropy<&'a [u8]> {
        Shake256::hash(backend, &[&[KEY_EXPANSION as u8], seed], buffer);
        let (rejection_secret, rest) = buffer.split_at(lengths.rejection_secret);
        let (ordering, rest) = rest.split_at(lengths.ordering);
        let (polynomial, next_seed) = rest.split_at(lengths.polynomial);
        Entropy { next_seed, rejection_secret, polynomial, ordering }
    }

    // Its frame should not lie on the stack under the encoder.
    #[inline(never)]
    fn send(
        &self,
        error: &[u8],
        ciphertext: &mut [u8],
        state: &mut State,
        backend: Backend,
    ) -> SharedSecret {
        if self.confirms {
            let start = ciphertext.len() - CONFIRMATION_BYTES;
            Shake256::hash_in(
                state,
                backend,
                &[&[CONFIRMATION as u8], error],
                &mut ciphertext[start..],
            );
        }
        let mut secret = SharedSecret::default();
        let parts = [&[ACCEPTED as u8], error, ciphertext];
        Shake256::hash_in(state, backend, &parts, secret_bytes(&mut secret));
        stack::wipe_callees(Depth(208));
        secret
    }

    // Its sponges should not lie on the stack under the decoder.
    #[inline(never)]
    fn receive<'a>(
        &self,
        decodings: &mut [Decoded<'_>],
        received: impl Fn(usize) -> Received<'a>,
        secrets: &mut [SharedSecret],
        backend: Backend,
    ) {
        let count = decodings.len();

        // With pc, the ciphertext must also end with H(2, e).
        if self.confirms {
            let hashers = &mut [(); GROUP].map(|()| hasher(CONFIRMATION, backend))[..count];
            Shake256::absorb_each(hashers, |i| decodings[i].error);
            for (i, expected) in Shake256::finish_each(hashers).enumerate() {
                let ciphertext = received(i).ciphertext;
                let confirmation = &ciphertext[ciphertext.len() - CONFIRMATION_BYTES..];
                decodings[i].valid &= Mask::equal_bytes(expected, confirmation);
            }
        }

        // K = H(1, e, C) if all is well, and otherwise H(0, s, C).
        let hashers = &mut [(); GROUP].map(|()| Shake256::new(backend))[..count];
        for (i, Decoded { error, valid }) in decodings.iter_mut().enumerate() {
            (!*valid).copy_bytes(error, received(i).rejection_secret);
            hashers[i].absorb(&[valid.select(ACCEPTED, REJECTED) as u8]);
        }
        Shake256::absorb_each(hashers, |i| decodings[i].error);
        Shake256::absorb_each(hashers, |i| received(i).ciphertext);
        for (secret, digest) in secrets.iter_mut().zip(Shake256::finish_each(hashers)) {
            secret_bytes(secret).copy_from_slice(digest);
        }
    }
}
