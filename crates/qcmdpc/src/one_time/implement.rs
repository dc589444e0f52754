//! The traits of a parameter set.

/// Turns the rows of a family's table into types.
macro_rules! schemes {
    ($family:ty; $($scheme:ident: $name:literal, $status:ident, $set:ident($($value:expr),*);)*) => {
        $(
            #[doc = concat!("`", $name, "`. Each key opens one ciphertext.")]
            #[derive(Clone, Copy, Debug)]
            pub enum $scheme {}

            const _: () = {
                use codekem_core::implement::{Combiner, Expansion, Pairing, Random, RawKem, StackDepths};
                use codekem_core::{Error, Item, Kem, Reuse, SharedSecret, Status};
                use gf2m::{Arena, Backend};
                use $crate::one_time::{SEED_BYTES, Set};

                impl $scheme {
                    const SET: Set = $set($name, $($value),*);
                }

                impl Kem for $scheme {
                    const NAME: &str = $name;
                    const STATUS: Status = Status::$status;
                    const REUSE: Reuse = Reuse::Never;
                    const SEED_BYTES: usize = SEED_BYTES;
                    const PUBLIC_KEY_BYTES: usize = Self::SET.public_key_bytes();
                    const SECRET_KEY_BYTES: usize = SEED_BYTES;
                    const CIPHERTEXT_BYTES: usize = Self::SET.ciphertext_bytes();
                    const GENERATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.generate_room();
                    const ENCAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.encapsulate_room();
                    const DECAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.decapsulate_room();
                }

                impl RawKem for $scheme {
                    const RAW_PAIRING: Pairing =
                        Pairing { version: "v1", combiner: Combiner::Universal, expansion: Expansion::Repeated };
                    const RAW_STACK: StackDepths = $crate::one_time::STACK;

                    fn raw_check_public_key(public: &[u8]) -> Result<(), Error> {
                        Self::SET.check_padding(Item::PublicKey, &public[Self::SET.public_seed_bytes..])
                    }

                    fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error> {
                        codekem_core::wiped::check_seed(Item::SecretKey, secret)
                    }

                    fn raw_check_ciphertext(ciphertext: &[u8]) -> Result<(), Error> {
                        Self::SET.check_padding(Item::Ciphertext, ciphertext)
                    }

                    fn raw_generate(
                        seed: &[u8], public: &mut [u8], secret: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<(), Error> {
                        Self::SET.on(backend).generate::<$family>(seed, public, secret, arena);
                        Ok(())
                    }

                    fn raw_recover(
                        secret: &[u8], public: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<(), Error> {
                        Self::SET.on(backend).public_key::<$family>(secret, public, arena);
                        Ok(())
                    }

                    fn raw_encapsulate(
                        public: &[u8], random: Random<'_>, ciphertext: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<SharedSecret, Error> {
                        Self::SET.on(backend).encapsulate::<$family>(public, random, ciphertext, arena)
                    }

                    fn raw_decapsulate(
                        secret: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
                    ) -> SharedSecret {
                        Self::SET.on(backend).decapsulate::<$family>(secret, ciphertext, arena)
                    }
                }
            };
        )*

        #[cfg(feature = "hazmat")]
        pub(crate) const SETS: &[$crate::one_time::Set] = &[$($scheme::SET),*];
    };
}
pub(crate) use schemes;
