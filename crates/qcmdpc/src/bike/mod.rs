//! BIKE v5.1, with the bytes of liboqs.
//!
//! Its designers advise one use for each key: the failure rate that would make reuse safe is
//! extrapolated, not proved. Unlike liboqs, this refuses set padding bits and inconsistent secret keys.

mod batch;
mod kem;
mod keygen;
mod keys;
mod level;
mod prepared;
mod stack;
#[cfg(test)]
mod traces;

use codekem_core::implement::{
    Combiner, Expansion, Keys, Pairing, Random, RawKem, RawReusable, StackDepths,
};
use codekem_core::{Error, Item, Kem, Reusable, Reuse, SharedSecret, Status};
use gf2m::stack::{Depth, OPERATION_BYTES, wipe_bytes_after};
use gf2m::{Arena, Backend};

pub use batch::Bike;
use batch::RawBike;
pub(crate) use level::Level;

macro_rules! levels {
    ($($set:ident: $name:literal, $category:literal, $level:expr;)*) => {$(
        #[doc = concat!("`", $name, "`, for NIST's security category ", $category, ".")]
        #[derive(Clone, Copy, Debug)]
        pub enum $set {}

        impl $set {
            const LEVEL: Level = $level;
        }

        impl Kem for $set {
            const NAME: &str = $name;
            const STATUS: Status = Status::Unstandardised;
            const REUSE: Reuse = Reuse::Discouraged;
            const SEED_BYTES: usize = keygen::SEED_BYTES;
            const PUBLIC_KEY_BYTES: usize = Self::LEVEL.code.ring.bytes();
            const SECRET_KEY_BYTES: usize = Self::LEVEL.secret_key_bytes();
            const CIPHERTEXT_BYTES: usize = Self::LEVEL.ciphertext_bytes();
            const GENERATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::LEVEL.generate_room(1);
            const ENCAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::LEVEL.encapsulate_room();
            const DECAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::LEVEL.decapsulate_room();
        }

        impl Reusable for $set {
            const PREPARED_KEY_BYTES: usize = Arena::SLACK + Self::LEVEL.prepared_key_bytes();
            const PREPARE_SCRATCH_BYTES: usize = Arena::SLACK + Self::LEVEL.prepare_room();
            const BATCH_SCRATCH_BYTES: usize = Self::DECAPSULATE_SCRATCH_BYTES;
        }

        impl Bike for $set {
            const GENERATE_BATCH_SCRATCH_BYTES: usize = Arena::SLACK + Self::LEVEL.generate_batch_room();
        }

        impl RawKem for $set {
            const RAW_PAIRING: Pairing =
                Pairing { version: "v5.1", combiner: Combiner::Universal, expansion: Expansion::Repeated };
            const RAW_STACK: StackDepths = Self::LEVEL.stack_depths();

            fn raw_check_public_key(public: &[u8]) -> Result<(), Error> {
                Self::LEVEL.check_padding(Item::PublicKey, public)
            }

            fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error> {
                // Parsing takes no scratch, so this one product works on the stack.
                const ROOM: usize = Arena::SLACK + $set::LEVEL.check_room();
                #[inline(never)]
                fn check(secret: &[u8]) -> Result<(), Error> {
                    let level = $set::LEVEL.on(Backend::detect());
                    Arena::with(&mut [0; ROOM], |arena| level.check_secret_key(secret, arena))
                }
                let depth = Depth(ROOM + 1536);
                wipe_bytes_after::<{ ROOM + OPERATION_BYTES }, _>(depth, || check(secret))
            }

            fn raw_check_ciphertext(ciphertext: &[u8]) -> Result<(), Error> {
                Self::LEVEL.check_padding(Item::Ciphertext, ciphertext)
            }

            fn raw_generate(
                seed: &[u8], public: &mut [u8], secret: &mut [u8], backend: Backend, arena: Arena<'_>,
            ) -> Result<(), Error> {
                Self::LEVEL.on(backend).generate(seed, public, secret, arena);
                Ok(())
            }

            fn raw_recover(
                secret: &[u8], public: &mut [u8], _: Backend, _: Arena<'_>,
            ) -> Result<(), Error> {
                public.copy_from_slice(Self::LEVEL.fields(secret).public);
                Ok(())
            }

            fn raw_encapsulate(
                public: &[u8], random: Random<'_>, ciphertext: &mut [u8], backend: Backend, arena: Arena<'_>,
            ) -> Result<SharedSecret, Error> {
                Self::LEVEL.on(backend).encapsulate(public, random, ciphertext, arena)
            }

            fn raw_decapsulate(
                secret: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
            ) -> SharedSecret {
                Self::LEVEL.on(backend).decapsulate(secret, ciphertext, arena)
            }
        }

        impl RawReusable for $set {
            fn raw_prepare(secret: &[u8], prepared: &mut [u8], backend: Backend, arena: Arena<'_>) {
                Self::LEVEL.on(backend).prepare(secret, prepared, arena);
            }

            fn raw_decapsulate_prepared(
                prepared: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
            ) -> SharedSecret {
                Self::LEVEL.on(backend).decapsulate_prepared(prepared, ciphertext, arena)
            }

            // One decoding already fills every lane.
            fn raw_decapsulate_batch<'a>(
                keys: Keys<'a>, ciphertext_of: &dyn Fn(usize) -> &'a [u8], secrets: &mut [SharedSecret],
                backend: Backend, mut arena: Arena<'_>,
            ) {
                for (i, secret) in secrets.iter_mut().enumerate() {
                    *secret = Self::raw_decapsulate_prepared(keys.of(i), ciphertext_of(i), backend, arena.scope());
                }
            }
        }

        impl RawBike for $set {
            fn raw_generate_batch(
                random: Random<'_>, publics: &mut [u8], secrets: &mut [u8], backend: Backend, arena: Arena<'_>,
            ) -> Result<(), Error> {
                Self::LEVEL.on(backend).generate_batch(random, publics, secrets, arena)
            }
        }
    )*};
}

levels! {
    BikeL1: "bike-l1", 1, Level::new(12323,  71, 134, 1_353_000_000, 697_220);
    BikeL3: "bike-l3", 3, Level::new(24659, 103, 199, 1_525_880_000, 526_500);
    BikeL5: "bike-l5", 5, Level::new(40973, 137, 264, 1_787_850_000, 402_312);
}

#[cfg(feature = "hazmat")]
pub(crate) const LEVELS: [(&str, Level); 3] =
    [(BikeL1::NAME, BikeL1::LEVEL), (BikeL3::NAME, BikeL3::LEVEL), (BikeL5::NAME, BikeL5::LEVEL)];
