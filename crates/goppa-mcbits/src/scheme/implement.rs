//! The traits of a type whose constant `SCHEME` is a [`Scheme`](super::Scheme).

/// Items after the status go into the type's `RawKem`.
macro_rules! implement_kem {
    ($set:ident, $name:expr, $version:literal, $status:expr; $($raw_item:item)*) => {
        const _: () = {
            use codekem_core::implement::{
                Combiner, Expansion, Keys, Pairing, Random, RawKem, RawReusable, StackDepths,
            };
            use codekem_core::{Error, Kem, Reusable, Reuse, SharedSecret, Status};
            use gf2m::{Arena, Backend};
            use $crate::scheme::{Key, SEED_BYTES};

            impl Kem for $set {
                const NAME: &str = $name;
                const STATUS: Status = $status;
                const REUSE: Reuse = Reuse::Safe;
                const SEED_BYTES: usize = SEED_BYTES;
                const PUBLIC_KEY_BYTES: usize = Self::SCHEME.code.public_key_bytes();
                const SECRET_KEY_BYTES: usize = Self::SCHEME.secret_key_bytes();
                const CIPHERTEXT_BYTES: usize = Self::SCHEME.ciphertext_bytes();
                const GENERATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SCHEME.validate_room();
                const ENCAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SCHEME.encode_room();
                const DECAPSULATE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SCHEME.decode_room();
            }

            impl Reusable for $set {
                const PREPARED_KEY_BYTES: usize = Arena::SLACK + Self::SCHEME.prepared_key_bytes();
                const PREPARE_SCRATCH_BYTES: usize = Arena::SLACK + Self::SCHEME.prepare_room();
                const BATCH_SCRATCH_BYTES: usize = Arena::SLACK + Self::SCHEME.batch_room();
            }

            impl RawKem for $set {
                const RAW_PAIRING: Pairing =
                    Pairing { version: $version, combiner: Combiner::Short, expansion: Expansion::Stored };
                const RAW_STACK: StackDepths = Self::SCHEME.stack_depths();

                $($raw_item)*

                fn raw_check_public_key(public: &[u8]) -> Result<(), Error> {
                    Self::SCHEME.check_public_key(public)
                }

                fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error> {
                    Self::SCHEME.check_secret_key(secret)
                }

                fn raw_validate(secret: &[u8], backend: Backend, arena: Arena<'_>) -> Result<(), Error> {
                    Self::SCHEME.validate(secret, None, backend, arena)
                }

                fn raw_check_ciphertext(ciphertext: &[u8]) -> Result<(), Error> {
                    Self::SCHEME.check_ciphertext(ciphertext)
                }

                fn raw_generate(
                    seed: &[u8], public: &mut [u8], secret: &mut [u8], backend: Backend, arena: Arena<'_>,
                ) -> Result<(), Error> {
                    Self::SCHEME.generate(seed, public, secret, backend, arena)
                }

                fn raw_recover(
                    secret: &[u8], public: &mut [u8], backend: Backend, arena: Arena<'_>,
                ) -> Result<(), Error> {
                    Self::SCHEME.recover(secret, public, backend, arena)
                }

                fn raw_encapsulate(
                    public: &[u8], random: Random<'_>, ciphertext: &mut [u8], backend: Backend, arena: Arena<'_>,
                ) -> Result<SharedSecret, Error> {
                    Self::SCHEME.encapsulate(public, random, ciphertext, backend, arena)
                }

                fn raw_decapsulate(
                    secret: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
                ) -> SharedSecret {
                    Self::SCHEME.decapsulate(Key::Stored(secret), ciphertext, backend, arena)
                }
            }

            impl RawReusable for $set {
                fn raw_prepare(secret: &[u8], prepared: &mut [u8], backend: Backend, arena: Arena<'_>) {
                    Self::SCHEME.prepare(secret, prepared, backend, arena);
                }

                fn raw_decapsulate_prepared(
                    prepared: &[u8], ciphertext: &[u8], backend: Backend, arena: Arena<'_>,
                ) -> SharedSecret {
                    Self::SCHEME.decapsulate(Key::Prepared(prepared), ciphertext, backend, arena)
                }

                fn raw_decapsulate_batch<'a>(
                    keys: Keys<'a>, ciphertext_of: &dyn Fn(usize) -> &'a [u8], secrets: &mut [SharedSecret],
                    backend: Backend, arena: Arena<'_>,
                ) {
                    Self::SCHEME.decapsulate_batch(keys, ciphertext_of, secrets, backend, arena);
                }
            }
        };
    };
}
pub(crate) use implement_kem;
