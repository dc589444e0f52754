//! List decoding on bare bytes, and the traits of a set that has it.

use codekem_core::Error;
use codekem_core::implement::Random;
use gf2m::{Arena, Backend, Mask, largest};

use super::MAX_EXTRA_ERRORS;
use super::search::Search;
use crate::code::Code;
use crate::encode::Encode;

/// The operations behind [`ListDecoding`](super::ListDecoding).
pub trait RawListDecoding {
    fn raw_list_encode(
        public: &[u8],
        extra: usize,
        random: Random<'_>,
        error: &mut [u8],
        syndrome: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error>;

    fn raw_list_decode(
        secret: &[u8],
        extra: usize,
        syndrome: &[u8],
        error: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Mask;
}

pub(crate) const fn room<const M: usize>(code: &Code<M>) -> usize {
    let error = Arena::room_for::<u8>(code.error_bytes());
    largest(&[error + Encode::room(code, code.t + MAX_EXTRA_ERRORS), Search::room(code)])
}

macro_rules! implement_list_decoding {
    ($set:ident) => {
        const _: () = {
            use $crate::encode::Encode;
            use $crate::mcbits::list_decoding::ListDecoding;
            use $crate::mcbits::list_decoding::raw::{RawListDecoding, room};
            use $crate::mcbits::list_decoding::search::Search;

            impl ListDecoding for $set {
                const ERROR_BYTES: usize = Self::SCHEME.code.error_bytes();
                const LIST_SCRATCH_BYTES: usize = Arena::SLACK + room(&Self::SCHEME.code);
            }

            impl RawListDecoding for $set {
                fn raw_list_encode(
                    public: &[u8],
                    extra: usize,
                    random: Random<'_>,
                    error: &mut [u8],
                    syndrome: &mut [u8],
                    backend: Backend,
                    mut arena: Arena<'_>,
                ) -> Result<(), Error> {
                    let (code, weight) = (&Self::SCHEME.code, Self::SCHEME.code.t + extra);
                    let (words, arena) = (arena.take(code.error_words()), arena.scope());
                    let encode =
                        Encode { code, weight, public, random, error: words, syndrome, arena };
                    backend.run(encode)?;
                    error.copy_from_slice(&bytemuck::cast_slice(words)[..error.len()]);
                    Ok(())
                }

                fn raw_list_decode(
                    secret: &[u8],
                    extra: usize,
                    syndrome: &[u8],
                    error: &mut [u8],
                    backend: Backend,
                    mut arena: Arena<'_>,
                ) -> gf2m::Mask {
                    let (code, trapdoor) = (&Self::SCHEME.code, Self::SCHEME.trapdoor(secret));
                    backend.run(Search {
                        code,
                        trapdoor,
                        extra,
                        syndrome,
                        error,
                        arena: arena.scope(),
                    })
                }
            }
        };
    };
}
pub(crate) use implement_list_decoding;
