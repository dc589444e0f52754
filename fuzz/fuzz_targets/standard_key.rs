//! SPKI and PKCS#8. They have no checksum, so an edit may give another key; but whatever is read can
//! be written and read again, and an intact file gives its own key.
#![no_main]

use arbitrary::Arbitrary;
use codekem::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use codekem::{AnyPublicKey, AnySecretKey, KeyFileError};
use codekem_fuzz::{Edit, Pick, edited, pair};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    public: bool,
    pem: bool,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    if input.scheme.0.oid().is_none() {
        return;
    }
    let (public, secret) = pair(input.scheme.0, 0);
    let original = match (input.public, input.pem) {
        (true, true) => public.to_public_key_pem(LineEnding::LF).unwrap().into_bytes(),
        (true, false) => public.to_public_key_der().unwrap().into_vec(),
        (false, true) => secret.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes().to_vec(),
        (false, false) => secret.to_pkcs8_der().unwrap().as_bytes().to_vec(),
    };
    let file = edited(&original, &input.edits);
    let as_public = match AnyPublicKey::from_key_file(&file, None) {
        Err(KeyFileError::AmbiguousVersion { candidate, .. }) => {
            AnyPublicKey::from_key_file(&file, Some(candidate))
        }
        outcome => outcome,
    };
    let as_secret = AnySecretKey::from_key_file(&file, None);
    if file == original {
        assert_eq!(as_public.as_ref().ok(), input.public.then_some(public));
        assert!(
            as_secret.as_ref().ok().map(AnySecretKey::expose_bytes)
                == (!input.public).then_some(secret.expose_bytes())
        );
    }
    match (as_public, as_secret) {
        (Ok(key), Err(_)) => {
            assert_eq!(
                AnyPublicKey::from_key_file(
                    key.to_public_key_der().unwrap().as_bytes(),
                    Some(key.scheme())
                ),
                Ok(key)
            );
        }
        (Err(_), Ok(key)) => {
            let again = AnySecretKey::from_key_file(key.to_pkcs8_der().unwrap().as_bytes(), None);
            assert!(again.unwrap().expose_bytes() == key.expose_bytes());
        }
        (Err(error), Err(_)) => assert!(!error.to_string().contains(char::is_control)),
        (Ok(_), Ok(_)) => panic!("a file holds one kind of key"),
    }
});
