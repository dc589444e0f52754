//! Classic McEliece, as of round 4 and the ISO standard.
//!
//! Each of five sizes has four variants. `f` makes keys faster, by letting the last 32 pivots of the
//! public matrix stray; `pc` ends each ciphertext with a hash of its error vector.

mod family;
mod rows;
mod streaming;

use codekem_core::implement::Random;
use codekem_core::{Item, SharedSecret};
use gf2m::{Arena, Backend};

use family::{CONFIRMATION_BYTES, McElieceFamily};
use rows::Progress;
use streaming::RawMcEliece;
pub use streaming::{Encapsulation, McEliece};

use crate::code::Code;
use crate::scheme::{Scheme, implement_kem};

/// What the secret keys of round 3 lack: the seed and the pivots.
const NEW_IN_ROUND_4: usize = 40;

/// The usual reason for a length that is off by a telling amount.
fn length_hint(item: Item, expected: usize, actual: usize, confirms: bool) -> Option<&'static str> {
    match item {
        Item::SecretKey if actual == expected - NEW_IN_ROUND_4 => {
            Some("it is likely a key from round 3 of Classic McEliece")
        }
        Item::Ciphertext if !confirms && actual == expected + CONFIRMATION_BYTES => {
            Some("it is likely from round 3 of Classic McEliece, or from a pc variant")
        }
        Item::Ciphertext if confirms && actual == expected - CONFIRMATION_BYTES => {
            Some("it is likely from a variant without pc")
        }
        _ => None,
    }
}

/// Makes four types from each row: their names, m, n, t, and the lower terms of the polynomial F that
/// defines GF(2^mt).
macro_rules! parameter_sets {
    ($($plain:ident $f:ident $pc:ident $pcf:ident: $m:literal, $n:literal, $t:literal, $extension:expr;)*) => {$(
        parameter_sets!(@variant $plain, "", false, false, $m, $n, $t, $extension);
        parameter_sets!(@variant $f, "f", true, false, $m, $n, $t, $extension);
        parameter_sets!(@variant $pc, "pc", false, true, $m, $n, $t, $extension);
        parameter_sets!(@variant $pcf, "pcf", true, true, $m, $n, $t, $extension);
    )*};
    (@variant $set:ident, $suffix:literal, $semi_systematic:literal, $confirms:literal,
        $m:literal, $n:literal, $t:literal, $extension:expr) => {
        #[doc = concat!("`mceliece", $n, $t, $suffix, "`.")]
        #[derive(Clone, Copy, Debug)]
        pub enum $set {}

        impl $set {
            const SCHEME: Scheme<McElieceFamily, $m> = Scheme {
                family: McElieceFamily { confirms: $confirms },
                code: Code { padded_rows: true, semi_systematic: $semi_systematic, ..Code::new($n, $t, &$extension) },
                confirmation_bytes: if $confirms { CONFIRMATION_BYTES } else { 0 },
            };
        }

        implement_kem! {
            $set, concat!("mceliece", $n, $t, $suffix), "round4", Status::Disputed;
            fn raw_length_hint(item: Item, expected: usize, actual: usize) -> Option<&'static str> {
                length_hint(item, expected, actual, $confirms)
            }
        }

        impl McEliece for $set {
            const ENCAPSULATION_STATE_BYTES: usize = Self::SCHEME.state_bytes();
        }

        impl RawMcEliece for $set {
            fn raw_begin(
                state: &mut [u8], random: Random<'_>, backend: Backend, arena: Arena<'_>,
            ) -> Result<(), codekem_core::Error> {
                Self::SCHEME.begin(state, random, backend, arena)
            }

            fn raw_update(state: &mut [u8], progress: &mut Progress, chunk: &[u8], backend: Backend) {
                Self::SCHEME.update(state, progress, chunk, backend);
            }

            fn raw_finish(state: &mut [u8], ciphertext: &mut [u8], backend: Backend) -> SharedSecret {
                Self::SCHEME.finish(state, ciphertext, backend)
            }
        }
    };
}

parameter_sets! {
    McEliece348864 McEliece348864f McEliece348864pc McEliece348864pcf:
        12, 3488, 64, [(3, 1), (1, 1), (0, 2)];
    McEliece460896 McEliece460896f McEliece460896pc McEliece460896pcf:
        13, 4608, 96, [(10, 1), (9, 1), (6, 1), (0, 1)];
    McEliece6688128 McEliece6688128f McEliece6688128pc McEliece6688128pcf:
        13, 6688, 128, [(7, 1), (2, 1), (1, 1), (0, 1)];
    McEliece6960119 McEliece6960119f McEliece6960119pc McEliece6960119pcf:
        13, 6960, 119, [(8, 1), (0, 1)];
    McEliece8192128 McEliece8192128f McEliece8192128pc McEliece8192128pcf:
        13, 8192, 128, [(7, 1), (2, 1), (1, 1), (0, 1)];
}
