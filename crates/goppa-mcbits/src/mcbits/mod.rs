//! McBits at the 15 parameter sets of its paper's Table 1.1.
//!
//! Each set is a [`Kem`] with implicit rejection, and through [`McBits`] also the paper's own
//! public-key encryption. `docs/mcbits.md` gives every byte.

mod dem;
mod encryption;
mod family;
#[cfg(feature = "hazmat")]
pub mod list_decoding;

use codekem_core::implement::{Keys, Random};
use codekem_core::{Error, Kem};
use gf2m::{Arena, Backend};

pub use encryption::McBits;
use encryption::RawMcBits;
use family::McBitsFamily;

use crate::code::Code;
use crate::scheme::{Key, Scheme, implement_kem};

/// Makes a type from each row: its name, m, n, t, the paper's security estimate in bits, and the
/// lower terms of the polynomial F that defines GF(2^mt).
macro_rules! parameter_sets {
    ($($set:ident: $m:literal, $n:literal, $t:literal, $bits:literal, $extension:expr;)*) => {$(
        #[doc = concat!("`mcbits-", $n, "-", $t, "`, which the paper rated at ", $bits, " bits in 2013.")]
        #[derive(Clone, Copy, Debug)]
        pub enum $set {}

        impl $set {
            const SCHEME: Scheme<McBitsFamily, $m> =
                McBitsFamily::scheme(Self::NAME, Code::new($n, $t, &$extension));
        }

        implement_kem! {
            $set, concat!("mcbits-", $n, "-", $t), "v1",
            if $bits >= 128 { Status::Disputed } else { Status::StudyOnly };
        }

        #[cfg(feature = "hazmat")]
        list_decoding::raw::implement_list_decoding!($set);

        impl McBits for $set {}

        impl RawMcBits for $set {
            fn raw_encrypt(
                public: &[u8], random: Random<'_>, buffer: &mut [u8], backend: Backend, arena: Arena<'_>,
            ) -> Result<(), Error> {
                Self::SCHEME.encrypt(public, random, buffer, backend, arena)
            }

            fn raw_decrypt(
                key: Key<'_>, buffer: &mut [u8], backend: Backend, arena: Arena<'_>,
            ) -> Result<(), Error> {
                Self::SCHEME.decrypt(key, buffer, backend, arena)
            }

            fn raw_decrypt_batch(
                keys: Keys<'_>, buffers: &mut dyn dem::Buffers, verdicts: &mut [Result<(), Error>],
                backend: Backend, arena: Arena<'_>,
            ) {
                Self::SCHEME.decrypt_batch(keys, buffers, verdicts, backend, arena);
            }
        }
    )*};
}

parameter_sets! {
    McBits2048_27:  11,  2048,  27,  81, [(5, 1), (2, 1), (1, 1), (0, 1)];
    McBits1744_35:  11,  1744,  35,  83, [(2, 1), (0, 1)];
    McBits2048_32:  11,  2048,  32,  87, [(7, 1), (3, 1), (2, 1), (0, 1)];
    McBits2048_40:  11,  2048,  40,  95, [(5, 1), (4, 1), (3, 1), (0, 1)];
    McBits4096_21:  12,  4096,  21,  87, [(2, 1), (0, 2)];
    McBits2480_45:  12,  2480,  45, 105, [(3, 1), (0, 2)];
    McBits2690_56:  12,  2690,  56, 119, [(9, 1), (8, 1), (6, 1), (0, 3)];
    McBits4096_41:  12,  4096,  41, 129, [(3, 1), (0, 1)];
    McBits8192_18:  13,  8192,  18,  91, [(3, 1), (0, 1)];
    McBits3408_67:  12,  3408,  67, 146, [(5, 1), (2, 1), (1, 1), (0, 1)];
    McBits8192_29:  13,  8192,  29, 128, [(2, 1), (0, 1)];
    McBits16384_15: 14, 16384,  15,  90, [(1, 1), (0, 1)];
    McBits4624_95:  13,  4624,  95, 187, [(11, 1), (0, 1)];
    McBits6624_115: 13,  6624, 115, 252, [(8, 1), (7, 1), (5, 1), (0, 1)];
    McBits6960_119: 13,  6960, 119, 263, [(8, 1), (0, 1)];
}
