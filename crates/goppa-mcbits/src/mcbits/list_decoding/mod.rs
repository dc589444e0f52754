//! Combinatorial list decoding, as in sections 1 and 6 of McBits: the sender adds δ errors beyond t,
//! and the receiver tries every guess at δ of them.
//!
//! This is a trapdoor function, and protects nothing by itself. `docs/mcbits.md` gives its cost.

pub(super) mod raw;
pub(super) mod search;

use codekem_core::implement::{Random, generated_ciphertext, random};
use codekem_core::rand_core::TryCryptoRng;
use codekem_core::subtle::Choice;
use codekem_core::{
    Ciphertext, Error, Item, Kem, PublicKey, Reusable, Scratch, SecretKey, SecretStorage,
};
use gf2m::stack::Depth;
use gf2m::{Arena, Backend, declassify_bytes};

use super::McBitsFamily;
use crate::code::Code;
use crate::scheme::{Scheme, implement_kem};
use raw::{RawListDecoding, implement_list_decoding};

/// The largest δ. One more would multiply the work by n/3.
pub const MAX_EXTRA_ERRORS: usize = 2;

/// A McBits set, whose ordinary keys serve with δ = 1 or 2 `extra` errors.
pub trait ListDecoding: Reusable + RawListDecoding {
    /// The length of an error vector.
    const ERROR_BYTES: usize;
    /// The scratch that either method needs.
    const LIST_SCRATCH_BYTES: usize;

    /// Draws a secret `error` of weight t + `extra`, and writes its syndrome to a buffer of
    /// [`Kem::CIPHERTEXT_BYTES`]. The caller must wipe `error`.
    fn list_encode_in<R, C>(
        public: &PublicKey<Self, impl AsRef<[u8]>>,
        extra: usize,
        rng: &mut R,
        error: &mut [u8],
        mut syndrome: C,
        scratch: &mut Scratch<'_>,
    ) -> Result<Ciphertext<Self, C>, Error>
    where
        R: TryCryptoRng + ?Sized,
        C: AsRef<[u8]> + AsMut<[u8]>,
    {
        check_arguments::<Self>(extra, error)?;
        let bytes = syndrome.as_mut();
        Item::Ciphertext.check_length(Self::CIPHERTEXT_BYTES, bytes.len())?;
        scratch.lend(Self::LIST_SCRATCH_BYTES, Self::RAW_STACK.encapsulate, |backend, arena| {
            let (public, random) = (public.as_bytes(), &mut random(rng));
            Self::raw_list_encode(public, extra, random, error, bytes, backend, arena)
        })?;
        declassify_bytes(bytes, "a finished ciphertext is sent in the clear");
        Ok(generated_ciphertext(syndrome))
    }

    /// Returns whether exactly one vector of weight t + `extra` has this syndrome. If so it is
    /// written to `error`, which the caller must wipe, and if not, zeros are.
    ///
    /// The time depends only on the set and on `extra`. The verdict is as secret as the vector.
    fn list_decode_in(
        secret: &SecretKey<Self, impl SecretStorage>,
        extra: usize,
        syndrome: &Ciphertext<Self, impl AsRef<[u8]>>,
        error: &mut [u8],
        scratch: &mut Scratch<'_>,
    ) -> Result<Choice, Error> {
        check_arguments::<Self>(extra, error)?;
        // The search takes a little more stack than key generation.
        let depth = Depth(Self::RAW_STACK.generate.0 + 768);
        scratch.lend(Self::LIST_SCRATCH_BYTES, depth, |backend, arena| {
            let (secret, syndrome) = (secret.expose_bytes(), syndrome.as_bytes());
            Ok(Self::raw_list_decode(secret, extra, syndrome, error, backend, arena).into())
        })
    }
}

fn check_arguments<K: ListDecoding>(extra: usize, error: &[u8]) -> Result<(), Error> {
    if !(1..=MAX_EXTRA_ERRORS).contains(&extra) {
        return Err(Error::Parameter("list decoding takes 1 or 2 extra errors"));
    }
    Item::BitString.check_length(K::ERROR_BYTES, error.len())
}

/// `mcbits-256-4`: a toy on which δ = 2 is quick. Anyone can decode it, and with δ = 2 about one
/// syndrome in 50 fits a second vector.
#[derive(Clone, Copy, Debug)]
pub enum McBits256_4 {}

impl McBits256_4 {
    const SCHEME: Scheme<McBitsFamily, 11> =
        McBitsFamily::scheme(Self::NAME, Code::new(256, 4, &[(1, 1), (0, 1)]));
}

implement_kem!(McBits256_4, "mcbits-256-4", "v1", Status::StudyOnly;);
implement_list_decoding!(McBits256_4);
