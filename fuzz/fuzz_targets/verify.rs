//! CFS verification. Only the intact signature of the intact message passes, and a signature that
//! parses has one encoding.
#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use codekem::cfs::signature::{Signer, Verifier};
use codekem::cfs::{Cfs, Cfs12_6, Cfs20_8, KeyFile, Signature, SigningKey, VerifyingKey};
use codekem::{Error, Item};
use codekem_fuzz::{Edit, edited, rng};

const MESSAGE: &[u8] = b"a message of no great length";

#[derive(Arbitrary, Debug)]
struct Input {
    full_size: bool,
    message: Vec<Edit>,
    signature: Vec<Edit>,
    /// For the small set only.
    key_file: Vec<Edit>,
    secret_key: Vec<Edit>,
}

type Signed<C> = (VerifyingKey<C>, Signature<C>);

static SMALL: LazyLock<Signed<Cfs12_6>> = LazyLock::new(signed);
static FULL_SIZE: LazyLock<Signed<Cfs20_8>> = LazyLock::new(signed);

fn signed<C: Cfs>() -> Signed<C> {
    let (public, secret) = C::generate(&mut rng(0)).unwrap();
    (public, secret.sign(MESSAGE))
}

fn check<C: Cfs>((public, intact): &Signed<C>, input: &Input) {
    let message = edited(MESSAGE, &input.message);
    let bytes = edited(intact.as_bytes(), &input.signature);
    match Signature::<C>::from_bytes(&bytes) {
        Ok(signature) => {
            assert_eq!(signature.as_bytes(), bytes);
            let valid = public.verify(&message, &signature).is_ok();
            assert_eq!(valid, message == MESSAGE && signature == *intact);
        }
        Err(Error::Length { item: Item::Signature, .. }) => {
            assert_ne!(bytes.len(), C::SIGNATURE_BYTES);
        }
        Err(error) => assert!(error == Error::UnorderedSignature && bytes != intact.as_bytes()),
    }
}

fn check_key_file(edits: &[Edit]) {
    static FILE: LazyLock<String> = LazyLock::new(|| SMALL.0.to_key_file());
    let file = edited(FILE.as_bytes(), edits);
    match VerifyingKey::<Cfs12_6>::from_key_file(&file) {
        Ok(key) => assert!(key == SMALL.0 || key.as_bytes() == file),
        Err(error) => {
            assert!(file != FILE.as_bytes() && !error.to_string().contains(char::is_control));
        }
    }
}

/// Bare or in its file, it has a checksum, so no edit gives another key.
fn check_secret_key(edits: &[Edit]) {
    static KEY: LazyLock<SigningKey<Cfs12_6>> =
        LazyLock::new(|| Cfs12_6::generate(&mut rng(0)).unwrap().1);
    for intact in [KEY.expose_bytes(), KEY.to_key_file().as_bytes()] {
        let file = edited(intact, edits);
        match SigningKey::<Cfs12_6>::from_key_file(&file) {
            Ok(key) => assert!(key.expose_bytes() == KEY.expose_bytes()),
            Err(_) => assert!(file != intact),
        }
    }
}

/// Keys are made before the first input, whose time and coverage they would otherwise count towards.
fn make_keys() {
    LazyLock::force(&SMALL);
    LazyLock::force(&FULL_SIZE);
}

libfuzzer_sys::fuzz_target!(init: make_keys(), |input: Input| {
    if input.full_size {
        return check(&FULL_SIZE, &input);
    }
    check(&SMALL, &input);
    if !input.key_file.is_empty() {
        check_key_file(&input.key_file);
    }
    if !input.secret_key.is_empty() {
        check_secret_key(&input.secret_key);
    }
});
