//! Every number that belongs to version 5.1.

use codekem_core::Item;

use crate::implement::sets;
use crate::set::{Separators, Set, Version};

const VERSION: Version = Version {
    name: "v5.1",
    separators: Separators { g: 0, h: 1, i: 2, j: 3, stream: &[] },
    modulus: 0x11b,
    alpha: 3,
    position_flip: 7,
    length_hint,
};

sets! {
    VERSION;
    Hqc1V5_1: "hqc-1-v5.1", category 1, n 17669, n1 46, k 16, copies 3, w  67, wr  76, separator 0x10;
    Hqc3V5_1: "hqc-3-v5.1", category 3, n 35851, n1 56, k 24, copies 5, w 101, wr 114, separator 0x18;
    Hqc5V5_1: "hqc-5-v5.1", category 5, n 57637, n1 90, k 32, copies 5, w 132, wr 150, separator 0x20;
}

fn length_hint(set: &Set, item: Item, actual: usize) -> Option<&'static str> {
    // Up to round 4 a seed had 40 bytes, and before v5.1 a secret key held the public one.
    let (public, k) = (set.public_key_bytes(), set.code.message_bytes());
    match (item, actual.checked_sub(public)?) {
        (Item::SecretKey, more) if more == 64 + k => {
            Some("it is likely a key from HQC v5.0, which does not interoperate with v5.1")
        }
        (Item::SecretKey, more) if more == 48 + k => Some(ROUND_4),
        (Item::PublicKey, 8) => Some(ROUND_4),
        (Item::SecretKey, 48) => {
            Some("it is likely a key from HQC before 2023, which does not interoperate with v5.1")
        }
        _ => None,
    }
}

const ROUND_4: &str =
    "it is likely a key from round 4 of HQC (2023), which does not interoperate with v5.1";
