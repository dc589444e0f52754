//! What is refused, and with which error.

use codekem::cfs::signature::Signer;
use codekem::cfs::{Cfs, Message, Signature, SigningKey, VerifyingKey};
use codekem::{Error, Item, Scratch};
use reference::cfs::CFS_12_6;
use test_support::bytes::{all_zero, flipped};

use crate::{KEYS, SEED, Small};

const MESSAGE: &[u8] = b"a message";
const WEIGHT: usize = 8;

fn verify(message: &[u8], signature: &[u8]) -> Result<(), Error> {
    KEYS.0.verify_message(Message::new(message), &Signature::from_bytes(signature)?)
}

fn is_length<T>(outcome: Result<T, Error>, wanted: Item) -> bool {
    matches!(outcome, Err(Error::Length { item, .. }) if item == wanted)
}

#[test]
fn any_changed_bit_is_refused() {
    let signature = KEYS.1.sign(MESSAGE);
    let signature = signature.as_bytes();
    assert_eq!(verify(MESSAGE, signature), Ok(()));
    for bit in 0..8 * signature.len() {
        assert!(verify(MESSAGE, &flipped(signature, bit / 8, 1 << (bit % 8))).is_err());
    }
    for bit in 0..8 * MESSAGE.len() {
        let message = flipped(MESSAGE, bit / 8, 1 << (bit % 8));
        assert_eq!(verify(&message, signature), Err(Error::Verification));
    }
    for message in [&MESSAGE[1..], &[MESSAGE, &[0]].concat()] {
        assert_eq!(verify(message, signature), Err(Error::Verification));
    }
}

#[test]
fn a_signature_has_one_encoding() {
    let signature = KEYS.1.sign(MESSAGE);
    let positions = CFS_12_6.decode(signature.as_bytes());
    let edited = |edit: &dyn Fn(&mut [usize])| {
        let mut positions = positions.clone();
        edit(&mut positions);
        verify(MESSAGE, &CFS_12_6.encode(&positions))
    };
    assert_eq!(edited(&|_| {}), Ok(()));
    for i in (1..positions.len()).filter(|i| i % WEIGHT != 0) {
        // A swap leaves the syndrome as it was, and a repeat would cancel.
        assert_eq!(edited(&|all| all.swap(i - 1, i)), Err(Error::UnorderedSignature));
        assert_eq!(edited(&|all| all[i] = all[i - 1]), Err(Error::UnorderedSignature));
    }
    assert_eq!(edited(&|all| all.rotate_left(WEIGHT)), Err(Error::Verification));
    // The first column and the last, and those on either side of the identity's edge.
    let extremes = [0, 1, 70, 71, 72, 73, 4094, 4095].repeat(3);
    assert_eq!(edited(&|all| all.copy_from_slice(&extremes)), Err(Error::Verification));

    let longer = [signature.as_bytes(), &[0; 40]].concat();
    for length in (0..longer.len()).filter(|&length| length != Small::SIGNATURE_BYTES) {
        assert!(is_length(verify(MESSAGE, &longer[..length]), Item::Signature));
    }
}

#[test]
fn a_damaged_secret_key_is_refused_and_wiped() {
    let key = KEYS.1.expose_bytes();
    // The seed, the Goppa polynomial, the permutation and the checksum.
    let damaged = [0, 32, 1000, key.len() - 1].map(|index| flipped(key, index, 1));
    for mut bytes in damaged {
        let outcome = SigningKey::<Small, _>::from_bytes(&mut bytes[..]).map(drop);
        assert_eq!(outcome, Err(Error::InconsistentKey));
        assert!(all_zero(&bytes));
    }
}

#[test]
fn a_made_up_secret_key_gives_an_error_and_no_hang() {
    let key = KEYS.1.expose_bytes();
    for (range, byte) in [(32..44, 0), (32..44, 0xff), (44..key.len() - 32, 0), (44..500, 0xff)] {
        let mut contents = key[..key.len() - 32].to_vec();
        contents[range].fill(byte);
        contents.extend(CFS_12_6.hash("secret", &contents));
        let secret = SigningKey::<Small>::from_bytes(contents).unwrap();
        match secret.sign_message(Message::new(MESSAGE)) {
            Ok(signature) => {
                assert_eq!(verify(MESSAGE, signature.as_bytes()), Err(Error::Verification))
            }
            Err(error) => assert_eq!(error, Error::InconsistentKey),
        }
    }
}

#[test]
fn wrong_lengths_are_refused() {
    let (public, secret) = (KEYS.0.as_bytes(), KEYS.1.expose_bytes());
    assert!(is_length(VerifyingKey::<Small, _>::from_bytes(&public[1..]), Item::PublicKey));
    assert!(is_length(SigningKey::<Small, _>::from_bytes(&secret[1..]), Item::SecretKey));

    let mut memory = vec![0; Small::SIGN_SCRATCH_BYTES - 1];
    let outcome = KEYS.1.sign_message_in(Message::default(), &mut Scratch::new(&mut memory));
    assert!(matches!(outcome, Err(Error::TooShort { item: Item::Scratch, .. })));

    let generate = |seed: &[u8], public: &[u8], secret: &[u8]| {
        let scratch = &mut Scratch::new(&mut []);
        Small::generate_from_seed_in(seed, public.to_vec(), secret.to_vec(), scratch, &mut |_| {})
    };
    assert!(is_length(generate(&SEED[1..], public, secret), Item::Seed));
    assert!(is_length(generate(&SEED, &public[1..], secret), Item::PublicKey));
    assert!(is_length(generate(&SEED, public, &secret[1..]), Item::SecretKey));
    assert!(matches!(generate(&SEED, public, secret), Err(Error::TooShort { .. })));
}

#[test]
fn wiped_keys_and_seeds_are_refused() {
    for byte in [0, 0xff] {
        assert_eq!(Small::generate_from_seed(&[byte; 32]).err(), Some(Error::Wiped(Item::Seed)));
        let secret = SigningKey::<Small>::from_bytes(vec![byte; Small::SECRET_KEY_BYTES]);
        assert_eq!(secret.err(), Some(Error::Wiped(Item::SecretKey)));
        let mut public = KEYS.0.as_bytes().to_vec();
        public[1001..1021].fill(byte);
        assert_eq!(VerifyingKey::<Small>::from_bytes(public), Err(Error::Wiped(Item::PublicKey)));
    }
}
