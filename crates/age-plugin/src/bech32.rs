//! Bech32 as age has it, with no limit on the length. The `bech32` crate looks each character up in a
//! table, which would show an identity to whoever watches the cache.

use codekem::layout;
use lanes::Mask;
use zeroize::Zeroizing;

const LOWER_CASE: &[u8; 32] = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const UPPER_CASE: &[u8; 32] = b"QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
const GENERATOR: [u32; 5] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3];
const CHECKSUM_DIGITS: usize = 6;

/// A `prefix` is the human-readable part and the `1` that ends it.
pub const fn encoded_length(prefix: &str, bytes: usize) -> usize {
    prefix.len() + (8 * bytes).div_ceil(5) + CHECKSUM_DIGITS
}

/// The text is in the case of `prefix`.
pub fn encode(prefix: &str, bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    let (mut digits, spare, spare_bits) = regroup(bytes, 8, 5);
    if spare_bits > 0 {
        digits.push((spare << (5 - spare_bits)) as u8);
    }
    let checksum = remainder(prefix, &[&digits, &[0; CHECKSUM_DIGITS]]) ^ 1;
    let checksum = (0..CHECKSUM_DIGITS).rev().map(|place| (checksum >> (5 * place) & 31) as u8);

    let mut text = Zeroizing::new(Vec::with_capacity(encoded_length(prefix, bytes.len())));
    text.extend(prefix.bytes());
    let alphabet = alphabet(prefix);
    text.extend(digits.iter().copied().chain(checksum).map(|digit| character(alphabet, digit)));
    text
}

/// The bytes of `text`, if it is intact and has this prefix, in either case.
pub fn decode(prefix: &str, text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let (alphabet, characters) = [prefix.to_ascii_lowercase(), prefix.to_ascii_uppercase()]
        .iter()
        .find_map(|cased| Some((alphabet(cased), layout::strip_prefix(text, cased.as_bytes())?)))?;
    let data_digits = characters.len().checked_sub(CHECKSUM_DIGITS)?;
    let mut digits = Zeroizing::new(Vec::with_capacity(characters.len()));
    let mut intact = Mask::TRUE;
    for &character in characters {
        let (digit, known) = digit(alphabet, character);
        digits.push(digit);
        intact &= known;
    }
    let (bytes, spare, spare_bits) = regroup(&digits[..data_digits], 5, 8);
    intact &= Mask::equal(remainder(prefix, &[&digits]), 1) & Mask::equal(spare, 0);
    (intact.declassify("every undamaged identity is well formed") && spare_bits < 5)
        .then_some(bytes)
}

fn alphabet(prefix: &str) -> &'static [u8; 32] {
    if prefix.contains(char::is_uppercase) { UPPER_CASE } else { LOWER_CASE }
}

fn character(alphabet: &[u8; 32], digit: u8) -> u8 {
    (0..).zip(alphabet).fold(0, |found, (value, &character)| {
        Mask::equal(value, digit.into()).select(character.into(), found)
    }) as u8
}

/// The value of a character, and whether it has one.
fn digit(alphabet: &[u8; 32], character: u8) -> (u8, Mask) {
    (0..).zip(alphabet).fold((0, Mask::FALSE), |(found, known), (value, &candidate)| {
        let here = Mask::equal(candidate.into(), character.into());
        (here.select(value, found.into()) as u8, known | here)
    })
}

/// Cuts groups of `from` bits into groups of `to`, with room for one more. Also returns the bits that
/// are left over, and their number.
fn regroup(groups: &[u8], from: usize, to: usize) -> (Zeroizing<Vec<u8>>, u32, usize) {
    let mut regrouped = Zeroizing::new(Vec::with_capacity(groups.len() * from / to + 1));
    let (mut spare, mut spare_bits) = (0, 0);
    for &group in groups {
        spare = spare << from | u32::from(group);
        spare_bits += from;
        while spare_bits >= to {
            spare_bits -= to;
            regrouped.push((spare >> spare_bits) as u8);
            spare &= (1 << spare_bits) - 1;
        }
    }
    (regrouped, spare, spare_bits)
}

/// BIP 173's checksum polynomial, which is 1 for an intact string.
fn remainder(prefix: &str, digits: &[&[u8]]) -> u32 {
    let name = prefix[..prefix.len() - 1].bytes().map(|byte| byte.to_ascii_lowercase());
    let name = name.clone().map(|byte| byte >> 5).chain([0]).chain(name.map(|byte| byte & 31));
    name.chain(digits.iter().copied().flatten().copied()).fold(1, |sum: u32, digit| {
        let shifted = (sum & 0x1ff_ffff) << 5 ^ u32::from(digit);
        (25..).zip(GENERATOR).fold(shifted, |next, (bit, row)| {
            next ^ Mask::from_low_bit(u64::from(sum) >> bit).select(row, 0)
        })
    })
}

#[cfg(test)]
mod tests {
    use ::bech32::{Bech32, Bech32m, ByteIterExt, Fe32, Fe32IterExt, Hrp};

    use super::*;

    const NAME: Hrp = Hrp::parse_unchecked("age1x");

    #[test]
    fn it_agrees_with_the_bech32_crate_at_every_length() {
        for length in 0..300 {
            let bytes = Vec::from_iter((0..length).map(|i| (i * i + 7 * length) as u8));
            let lower = ::bech32::encode::<Bech32>(NAME, &bytes).unwrap();
            for (prefix, text) in [("AGE1X1", lower.to_uppercase()), ("age1x1", lower)] {
                assert_eq!(*encode(prefix, &bytes), text.as_bytes());
                assert_eq!(*decode("age1x1", text.as_bytes()).unwrap(), bytes);
                assert_eq!(encoded_length(prefix, length), text.len());
            }
        }
    }

    #[test]
    fn every_other_byte_in_every_place_and_every_truncation_is_refused() {
        let text = encode("AGE1X1", b"\0\0some bytes");
        for place in 0..text.len() {
            assert!(decode("AGE1X1", &text[..place]).is_none());
            for byte in 0..=255 {
                let mut edited = text.clone();
                edited[place] = byte;
                assert_eq!(decode("AGE1X1", &edited).is_some(), byte == text[place]);
            }
        }
    }

    #[test]
    fn other_padding_and_bech32m_are_refused() {
        let decodes = |digits: &[Fe32]| {
            let text = digits.iter().copied().with_checksum::<Bech32>(&NAME).chars();
            decode("age1x1", String::from_iter(text).as_bytes()).is_some()
        };
        assert!(decodes(&Vec::from_iter([0].into_iter().bytes_to_fes())));
        assert!(!decodes(&[Fe32::Q, Fe32::P]) && !decodes(&[Fe32::Q; 3]));
        let other = ::bech32::encode::<Bech32m>(NAME, &[0]).unwrap();
        assert!(decode("age1x1", other.as_bytes()).is_none());
    }
}
