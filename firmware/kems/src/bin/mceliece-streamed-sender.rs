//! Classic McEliece, encapsulation alone, to a key that arrives in packets.
#![no_std]
#![no_main]

use codekem::Kem;
use codekem::mceliece::{McEliece, McEliece348864 as K};
use kems::operations::encapsulate_streamed;

kems::image! {
    encapsulate_streamed::<K>(
        &mut [0; K::CIPHERTEXT_BYTES],
        &mut [0; K::ENCAPSULATION_STATE_BYTES],
        &mut [0; K::ENCAPSULATE_SCRATCH_BYTES],
    );
}
