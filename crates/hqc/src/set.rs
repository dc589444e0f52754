//! A parameter set, and the version of HQC that it follows.

use codekem_core::implement::check_padding;
use codekem_core::{Error, Item};
use gf2m::Backend;
use gf2m::ring::Ring;

use crate::code::Code;

/// The length of every seed, and of a secret key.
pub(crate) const SEED_BYTES: usize = 32;
pub(crate) const SALT_BYTES: usize = 16;

pub(crate) type Seed = [u8; SEED_BYTES];

/// What a version chooses for all its parameter sets.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    pub name: &'static str,
    pub separators: Separators,
    /// The modulus of GF(256), which must be that of [`gf2m::field::Field`].
    pub modulus: u32,
    /// The primitive element of GF(256).
    pub alpha: u32,
    /// Bit p of a Reed–Muller word is the value at the point p XOR this.
    pub position_flip: usize,
    /// Recognises the lengths of other versions.
    pub length_hint: fn(&Set, Item, usize) -> Option<&'static str>,
}

/// The last byte of the input of each of the hashes G, H, I and J.
#[derive(Clone, Copy)]
pub(crate) struct Separators {
    pub g: u8,
    pub h: u8,
    pub i: u8,
    pub j: u8,
    /// What follows the seed of a stream.
    pub stream: &'static [u8],
}

#[derive(Clone, Copy)]
pub(crate) struct Set {
    pub separators: Separators,
    /// The byte that follows the seed of a key pair.
    pub key_separator: u8,
    pub ring: Ring,
    /// ⌈2⁴⁰/n⌉, which gives the exact quotient of any 24-bit integer.
    pub reciprocal: u32,
    pub code: Code,
    /// The weight of x and of y.
    pub key_weight: usize,
    /// The weight of r₁, of r₂ and of e.
    pub error_weight: usize,
}

impl Set {
    pub const fn on(self, backend: Backend) -> Self {
        Self { ring: self.ring.on(backend), ..self }
    }

    pub const fn backend(&self) -> Backend {
        self.ring.backend()
    }

    /// The seed ρ of h, then s.
    pub const fn public_key_bytes(&self) -> usize {
        SEED_BYTES + self.ring.bytes()
    }

    /// u, then v.
    pub const fn encryption_bytes(&self) -> usize {
        self.ring.bytes() + self.code.bytes()
    }

    pub const fn ciphertext_bytes(&self) -> usize {
        self.encryption_bytes() + SALT_BYTES
    }

    /// The key's owner hashes s with its padding clear, and would reject all that is sent to another.
    pub fn check_public_key(&self, public: &[u8]) -> Result<(), Error> {
        check_padding(Item::PublicKey, &public[SEED_BYTES..], self.ring.bits())
    }
}
