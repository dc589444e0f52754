//! The traits of a parameter set.

/// Turns the rows of a version's table into types.
macro_rules! sets {
    ($version:ident; $(
        $scheme:ident: $name:literal, category $category:literal, n $n:literal, n1 $n1:literal,
        k $k:literal, copies $copies:literal, w $w:literal, wr $wr:literal, separator $separator:literal;
    )*) => {
        const _: () = assert!($version.modulus == gf2m::field::Field::<8>::MODULUS);

        $(
            #[doc = concat!("`", $name, "`, for NIST's security category ", $category, ".")]
            #[derive(Clone, Copy, Debug)]
            pub enum $scheme {}

            impl $scheme {
                const SET: Set = Set {
                    separators: $version.separators,
                    key_separator: $separator,
                    ring: gf2m::ring::Ring::new($n),
                    reciprocal: (1u64 << 40).div_ceil($n) as u32,
                    code: $crate::code::Code {
                        outer: $crate::code::reed_solomon!($n1, $k, $version.alpha),
                        inner: $crate::code::ReedMuller { copies: $copies, flip: $version.position_flip },
                    },
                    key_weight: $w,
                    error_weight: $wr,
                };
            }

            const _: () = {
                use codekem_core::implement::{
                    Combiner, Expansion, Keys, Pairing, Random, RawKem, RawPreparesPublicKey,
                    RawReusable, StackDepths,
                };
                use codekem_core::{Error, Item, Kem, PreparesPublicKey, Reusable, Reuse, SharedSecret, Status};
                use gf2m::{Arena, Backend};
                use $crate::set::SEED_BYTES;

                impl Kem for $scheme {
                    const NAME: &str = $name;
                    const STATUS: Status = Status::StandardsTrack;
                    const REUSE: Reuse = Reuse::Safe;
                    const SEED_BYTES: usize = SEED_BYTES;
                    const PUBLIC_KEY_BYTES: usize = Self::SET.public_key_bytes();
                    const SECRET_KEY_BYTES: usize = SEED_BYTES;
                    const CIPHERTEXT_BYTES: usize = Self::SET.ciphertext_bytes();
                    const GENERATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.expand_room();
                    const ENCAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.encapsulate_room();
                    const DECAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.decapsulate_room();
                }

                impl Reusable for $scheme {
                    const PREPARED_KEY_BYTES: usize = Arena::SLACK + Self::SET.prepared_key_bytes();
                    const PREPARE_SCRATCH_BYTES: usize = Self::GENERATE_SCRATCH_BYTES;
                    const BATCH_SCRATCH_BYTES: usize = Arena::SLACK + Self::SET.open_room();
                }

                impl PreparesPublicKey for $scheme {
                    const PREPARED_PUBLIC_KEY_BYTES: usize = Self::SET.prepared_public_key_bytes();
                }

                impl RawKem for $scheme {
                    const RAW_PAIRING: Pairing =
                        Pairing { version: $version.name, combiner: Combiner::Short, expansion: Expansion::Identity };
                    const RAW_STACK: StackDepths = Self::SET.stack_depths();

                    fn raw_length_hint(item: Item, _expected: usize, actual: usize) -> Option<&'static str> {
                        ($version.length_hint)(&Self::SET, item, actual)
                    }

                    fn raw_check_public_key(public: &[u8]) -> Result<(), Error> {
                        Self::SET.check_public_key(public)
                    }

                    fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error> {
                        codekem_core::wiped::check_seed(Item::SecretKey, secret)
                    }

                    // HQC rejects a set padding bit implicitly, like any other damage.
                    fn raw_check_ciphertext(_ciphertext: &[u8]) -> Result<(), Error> {
                        Ok(())
                    }

                    fn raw_generate(
                        seed: &[u8], public: &mut [u8], secret: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<(), Error> {
                        secret.copy_from_slice(seed);
                        Self::SET.on(backend).generate(seed, public, arena);
                        Ok(())
                    }

                    fn raw_recover(
                        secret: &[u8], public: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<(), Error> {
                        Self::SET.on(backend).generate(secret, public, arena);
                        Ok(())
                    }

                    fn raw_encapsulate(
                        public: &[u8], random: Random<'_>, ciphertext: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<SharedSecret, Error> {
                        Self::SET.on(backend).encapsulate(public, random, ciphertext, arena)
                    }

                    fn raw_decapsulate(
                        secret: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
                    ) -> SharedSecret {
                        Self::SET.on(backend).decapsulate(secret, ciphertext, arena)
                    }
                }

                impl RawReusable for $scheme {
                    fn raw_prepare(secret: &[u8], prepared: &mut [u8], backend: Backend, arena: Arena<'_>) {
                        Self::SET.on(backend).prepare(secret, prepared, arena);
                    }

                    fn raw_decapsulate_prepared(
                        prepared: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
                    ) -> SharedSecret {
                        Self::SET.on(backend).decapsulate_prepared(prepared, ciphertext, arena)
                    }

                    fn raw_decapsulate_batch<'a>(
                        keys: Keys<'a>, ciphertext_of: &dyn Fn(usize) -> &'a [u8], secrets: &mut [SharedSecret],
                        backend: Backend, arena: Arena<'_>,
                    ) {
                        Self::SET.on(backend).decapsulate_batch(keys, ciphertext_of, secrets, arena);
                    }
                }

                impl RawPreparesPublicKey for $scheme {
                    fn raw_prepare_public(public: &[u8], prepared: &mut [u8], backend: Backend) {
                        Self::SET.on(backend).prepare_public(public, prepared);
                    }

                    fn raw_encapsulate_prepared(
                        prepared: &[u8], random: Random<'_>, ciphertext: &mut [u8], backend: Backend, arena: Arena<'_>,
                    ) -> Result<SharedSecret, Error> {
                        Self::SET.on(backend).encapsulate_prepared(prepared, random, ciphertext, arena)
                    }
                }
            };
        )*

        #[cfg(test)]
        pub(crate) const SETS: &[Set] = &[$($scheme::SET),*];
    };
}
pub(crate) use sets;
