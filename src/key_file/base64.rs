//! Decoding base64 that holds a secret.
//!
//! `base64ct`, which does the encoding, branches on whether its input is well formed and has no way to
//! declassify that. So under it the constant-time check could not follow a key from its file.

use alloc::vec::Vec;

use lanes::Mask;
use zeroize::Zeroizing;

/// The bytes of padded base64, unless it is malformed or not canonical.
pub(super) fn decode(characters: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let is_padding = |&&byte: &&u8| {
        Mask::equal(byte.into(), b'='.into()).declassify("no base64 digit is padding")
    };
    let padding = characters.iter().rev().take(2).take_while(is_padding).count();
    let mut bytes = Zeroizing::new(Vec::with_capacity(characters.len() / 4 * 3 + 3));
    let mut stray = 0;
    for group in characters[..characters.len() - padding].chunks(4) {
        let mut bits = 0;
        for (place, &character) in group.iter().enumerate() {
            let (digit, known) = digit(character);
            bits |= digit << (18 - 6 * place);
            stray |= known.select(0, 1);
        }
        let whole_bytes = group.len() - 1;
        bytes.extend_from_slice(&bits.to_be_bytes()[1..][..whole_bytes]);
        stray |= bits & 0xff_ffff >> (8 * whole_bytes);
    }
    let canonical = Mask::equal(stray, 0).declassify("every undamaged file is well formed");
    (canonical && characters.len().is_multiple_of(4)).then_some(bytes)
}

/// The value of a character, and whether it has one.
pub(super) fn digit(character: u8) -> (u32, Mask) {
    const RUNS: [(u8, u32, u32); 5] =
        [(b'A', 26, 0), (b'a', 26, 26), (b'0', 10, 52), (b'+', 1, 62), (b'/', 1, 63)];
    RUNS.into_iter().fold((0, Mask::FALSE), |(digit, known), (first, length, value)| {
        let offset = character.wrapping_sub(first).into();
        let within = Mask::less(offset, length);
        (within.select(value.wrapping_add(offset), digit) & 63, known | within)
    })
}

#[test]
fn it_agrees_with_base64ct_on_every_byte_in_every_place() {
    use base64ct::{Base64, Encoding};

    for text in ["", "QQ==", "QUI=", "QUJD", "QUJDRA==", "+/+/QUI=", "Q===", "QUJDR", "QUJDRA"] {
        for (place, byte) in (0..=text.len()).flat_map(|i| (0..=255).map(move |byte| (i, byte))) {
            let mut characters = Vec::from(text);
            characters.get_mut(place).into_iter().for_each(|old| *old = byte);
            let expected = Base64::decode(&characters, &mut [0; 8]).ok().map(Vec::from);
            assert_eq!(decode(&characters).map(|bytes| bytes.to_vec()), expected, "{characters:?}");
        }
    }
}
