//! Keys: what follows from a seed or from a public key, and how a prepared key holds it.

use codekem_core::implement::concatenate;
use gf2m::Arena;
use gf2m::keccak::{Sha3_256, Shake256};

use crate::pke::KeyPair;
use crate::set::{SEED_BYTES, Seed, Set};

const HASH_BYTES: usize = 32;

/// What a sender derives from a public key. A prepared one holds these fields in order.
#[derive(Clone, Copy)]
pub(crate) struct Recipient<'a> {
    /// H(pk).
    pub hash: &'a [u8],
    pub h: &'a [u8],
    pub s: &'a [u8],
}

/// What the key's owner derives from the seed. A prepared key holds these fields in order.
pub(crate) struct Owner<'a> {
    pub public: Recipient<'a>,
    pub y: &'a [u8],
    /// The rejection secret σ.
    pub sigma: &'a [u8],
}

impl Set {
    pub const fn prepared_public_key_bytes(&self) -> usize {
        HASH_BYTES + 2 * self.ring.bytes()
    }

    pub const fn prepared_key_bytes(&self) -> usize {
        self.prepared_public_key_bytes() + self.ring.bytes() + self.code.message_bytes()
    }

    pub fn recipient<'a>(&self, prepared: &'a [u8]) -> Recipient<'a> {
        let (hash, elements) = prepared.split_at(HASH_BYTES);
        let (h, s) = elements.split_at(self.ring.bytes());
        Recipient { hash, h, s }
    }

    pub fn owner<'a>(&self, prepared: &'a [u8]) -> Owner<'a> {
        let (public, secret) = prepared.split_at(self.prepared_public_key_bytes());
        let (y, sigma) = secret.split_at(self.ring.bytes());
        Owner { public: self.recipient(public), y, sigma }
    }

    pub const fn expand_room(&self) -> usize {
        Arena::room_for::<Seed>(2) + self.key_pair_room()
    }

    /// The key pair and σ.
    fn expand<'a>(&self, seed: &[u8], arena: &mut Arena<'a>) -> (KeyPair<'a>, &'a [u8]) {
        let k = self.code.message_bytes();
        let expanded = arena.take_one::<[Seed; 2]>();
        Shake256::of(self.backend(), &[seed, &[self.key_separator]])
            .finish(expanded.as_flattened_mut());
        (self.key_pair(&expanded[0], arena), &expanded[1][..k])
    }

    pub fn generate(&self, seed: &[u8], public: &mut [u8], mut arena: Arena<'_>) {
        let (pair, _) = self.expand(seed, &mut arena);
        concatenate(public, &[pair.rho, pair.s]);
    }

    pub fn prepare(&self, seed: &[u8], prepared: &mut [u8], mut arena: Arena<'_>) {
        let (KeyPair { rho, h, s, y }, sigma) = self.expand(seed, &mut arena);
        let (hash, rest) = prepared.split_at_mut(HASH_BYTES);
        Sha3_256::of(self.backend(), &[rho, s, &[self.separators.h]]).finish(hash);
        concatenate(rest, &[h, s, y, sigma]);
    }

    pub fn prepare_public(&self, public: &[u8], prepared: &mut [u8]) {
        let (derived, s) = prepared.split_at_mut(self.derived_bytes());
        s.copy_from_slice(self.derive(public, derived).s);
    }

    pub const fn derived_bytes(&self) -> usize {
        HASH_BYTES + self.ring.bytes()
    }

    /// Computes H(pk) and h side by side, into `derived`.
    pub fn derive<'a>(&self, public: &'a [u8], derived: &'a mut [u8]) -> Recipient<'a> {
        let ((rho, s), (hash, h)) = (public.split_at(SEED_BYTES), derived.split_at_mut(HASH_BYTES));
        let mut hasher = Sha3_256::new(self.backend());
        self.stream(rho).read_beside(h, &mut hasher, public);
        hasher.absorb(&[self.separators.h]);
        hasher.finish(hash);
        Recipient { hash, h, s }
    }
}
