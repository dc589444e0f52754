//! The 8-bit design, against `Textbook` and against decoder F as the paper describes it.

use codekem_core::rand_core::{TryCryptoRng, TryRng, utils};
use codekem_core::{Error, Scratch};
use qcmdpc::embedded::{
    BLOCK_BYTES, CIPHERTEXT_BYTES, EmbeddedError, R, SECRET_KEY_BYTES, T, W, decrypt_vartime,
    encrypt_vartime,
};
use qcmdpc::qcmdpc_mceliece::hazmat::{Textbook, TextbookError};

use crate::Seeds;
use crate::reference::{self, Element, Stream, decode, encode};

const NAME: &str = "qcmdpc-textbook";

/// A generator that gives these bytes, and then fails.
struct Tape<'a>(&'a [u8]);

impl TryRng for Tape<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).ok_or(Error::GeneratorFailed)?);
        Ok(())
    }
}

impl TryCryptoRng for Tape<'_> {}

struct Keys {
    public: [u8; BLOCK_BYTES],
    seed: [u8; 32],
    indices: [u8; SECRET_KEY_BYTES],
}

impl Keys {
    fn new(index: u64) -> Self {
        let mut keys = Self { public: [0; _], seed: [0; _], indices: [0; _] };
        with_textbook(T, |scheme, scratch| {
            scheme.generate_in(
                &mut Seeds(index << 8),
                &mut keys.public,
                &mut keys.seed,
                scratch,
            )?;
            scheme.indices_in(&keys.seed, &mut keys.indices, scratch)
        })
        .unwrap();
        keys
    }

    /// A message, and `Textbook`'s encryption of it with `t` errors drawn from `Seeds(index)`.
    fn sample(&self, t: usize, index: u64) -> ([u8; BLOCK_BYTES], [u8; CIPHERTEXT_BYTES]) {
        let (mut message, mut ciphertext) = ([0; _], [0; _]);
        Seeds(!index << 1).try_fill_bytes(&mut message);
        with_textbook(t, |scheme, scratch| {
            scheme.encrypt_in(&mut Seeds(index), &self.public, &message, &mut ciphertext, scratch)
        })
        .unwrap();
        (message, ciphertext)
    }
}

fn with_textbook<O>(t: usize, body: impl FnOnce(Textbook, &mut Scratch<'_>) -> O) -> O {
    let scheme = Textbook::new(2, R, W, t).unwrap();
    body(scheme, &mut Scratch::new(&mut vec![0; scheme.scratch_bytes()]))
}

/// One position at a time. The early exit changes no result, so there is none.
fn decoder_f(h: &[Element], mut x: Vec<Element>) -> Option<Vec<u8>> {
    let mut s = reference::add(&reference::mul(&h[0], &x[0]), &reference::mul(&h[1], &x[1]));
    for threshold in [28, 26, 24, 22, 20] {
        for (h, x) in h.iter().zip(&mut x) {
            let ones: Vec<usize> = (0..R).filter(|&i| h[i] == 1).collect();
            for j in 0..R {
                if ones.iter().map(|i| s[(i + j) % R]).sum::<u8>() >= threshold {
                    x[j] ^= 1;
                    ones.iter().for_each(|i| s[(i + j) % R] ^= 1);
                }
            }
        }
    }
    s.iter().all(|&check| check == 0).then(|| encode(&x))
}

#[test]
fn the_same_random_bytes_give_the_textbook_ciphertext() {
    for index in 0..20 {
        let keys = Keys::new(index);
        let (message, expected) = keys.sample(T, index);
        let random = Stream::new(NAME, 1, &Seeds::at(index), R).bytes(4 * T);
        let (mut arriving, mut ciphertext) = (message.into_iter().chain([7]), [0xff; _]);
        encrypt_vartime(&mut Tape(&random), |i| keys.public[i], &mut arriving, &mut ciphertext)
            .unwrap();
        assert!(ciphertext == expected && arriving.eq([7]));
        assert_eq!(decrypt_vartime(&keys.indices, &mut ciphertext, &mut [0xff; _]), Ok(&message));
    }
}

#[test]
fn an_error_has_full_weight_at_the_samplers_extremes() {
    for byte in [0, 0x80, 0xff] {
        let (mut random, mut error) = ([byte; 4 * T], [0; _]);
        random[0] ^= 1;
        encrypt_vartime(&mut Tape(&random), |_| 0xff, [0; BLOCK_BYTES], &mut error).unwrap();
        assert_eq!(error.iter().map(|byte| byte.count_ones()).sum::<u32>(), T as u32);
    }
}

/// Near the code's limit, success depends on the order of the flips.
#[test]
fn decoding_fails_exactly_where_the_papers_does() {
    let keys = Keys::new(0);
    let h = Stream::new(NAME, 0, &keys.seed, R).key(2, W / 2).1;
    let mut failures = 0;
    for index in 0..100 {
        let (mut ciphertext, mut syndrome) = (keys.sample(100, index).1, [0xff; _]);
        let expected = decoder_f(&h, decode(&ciphertext, R));
        let error = decrypt_vartime(&keys.indices, &mut ciphertext, &mut syndrome).err();
        assert_eq!(error, expected.is_none().then_some(EmbeddedError::Undecodable));
        assert!(ciphertext[..] == expected.unwrap_or(vec![0; CIPHERTEXT_BYTES]));
        assert_eq!(syndrome, [0; _]);
        failures += usize::from(error.is_some());
    }
    assert!((10..90).contains(&failures), "{failures} failures say little");
}

#[test]
fn a_failed_encryption_leaves_nothing() {
    let random = Stream::new(NAME, 1, &[], R).bytes(4 * T);
    for (random, length, error) in [
        (&random[..], BLOCK_BYTES - 1, EmbeddedError::ShortMessage),
        (&random[1..], BLOCK_BYTES, EmbeddedError::Generator),
        (&[0x5a; 4 * T], BLOCK_BYTES, EmbeddedError::Generator),
    ] {
        let mut ciphertext = [0xff; _];
        let outcome = encrypt_vartime(&mut Tape(random), |_| 3, vec![1; length], &mut ciphertext);
        assert_eq!((outcome, ciphertext), (Err(error), [0; _]));
    }
}

#[test]
fn malformed_keys_are_refused() {
    let keys = Keys::new(0);
    let intact = keys.sample(T, 0).1;
    for (slot, neighbour) in [(0, 44), (44, 43), (45, 89), (89, 45)] {
        let repeated = keys.indices.as_chunks().0[neighbour];
        for index in [(R as u16).to_le_bytes(), [0xff; 2], repeated] {
            let (mut secret, mut ciphertext) = (keys.indices, intact);
            secret.as_chunks_mut().0[slot] = index;
            let outcome = decrypt_vartime(&secret, &mut ciphertext, &mut [0; _]);
            assert_eq!(outcome, Err(EmbeddedError::MalformedKey));
            assert!(ciphertext == intact);
        }
    }
    let short = with_textbook(T, |scheme, scratch| scheme.indices_in(&[1; 32], &mut [0], scratch));
    assert!(matches!(short, Err(TextbookError::Refused(Error::Length { .. }))));
}

#[test]
#[ignore = "cargo xtask long-tests"]
fn failures_of_decoder_f() {
    // The figures in docs/processors.md.
    for (t, recorded) in [(T, 0), (90, 163)] {
        let failures = (0..200).flat_map(|key| {
            let keys = Keys::new(key);
            (100 * key..100 * key + 100).filter(move |&index| {
                let (message, mut ciphertext) = keys.sample(t, index);
                decrypt_vartime(&keys.indices, &mut ciphertext, &mut [0; _]) != Ok(&message)
            })
        });
        assert_eq!(failures.count(), recorded, "of 20,000 with {t} errors");
    }
}
