//! What a service or a tool does with keys whose scheme it learns at run time.

use std::io::{self, ErrorKind, Read};

use codekem::{
    AnyPublicKey, AnySecretKey, Error, KeyFileError, MAX_KEY_FILE_BYTES, Reuse, Scheme,
    SharedSecret, StreamError, SysRng,
};

fn keys(name: &str) -> (AnyPublicKey, AnySecretKey) {
    name.parse::<Scheme>().unwrap().generate(&mut SysRng).unwrap()
}

fn bytes(secrets: &[SharedSecret]) -> Vec<[u8; 32]> {
    secrets.iter().map(|secret| *secret.expose_bytes()).collect()
}

#[test]
fn a_prepared_key_of_each_family_opens_batches() {
    for name in ["hqc-1-v5.1+x25519", "mcbits-2048-27", "mceliece348864f", "bike-l1"] {
        let (public, secret) = keys(name);
        let prepared = secret.prepare().unwrap();
        assert_eq!(format!("{prepared:?}"), format!("AnyPreparedKey({name}, ..)"));
        let (mut ciphertexts, mut expected): (Vec<_>, Vec<_>) =
            (0..5).map(|_| public.encapsulate(&mut SysRng).unwrap()).unzip();
        ciphertexts[2][0] ^= 1;
        expected[2] = secret.decapsulate(&ciphertexts[2]).unwrap();

        let mut secrets = vec![SharedSecret::default(); 5];
        prepared.decapsulate_batch(&ciphertexts, &mut secrets).unwrap();
        assert_eq!(bytes(&secrets), bytes(&expected), "{name}");
    }
}

#[test]
fn a_malformed_batch_changes_no_secret() {
    let (public, secret) = keys("mcbits-2048-27");
    let (prepared, good) = (secret.prepare().unwrap(), public.encapsulate(&mut SysRng).unwrap().0);
    assert_eq!(public.scheme().check_ciphertext(&good), Ok(()));
    let mut secrets = [SharedSecret::default(), SharedSecret::default()];
    for bad in [vec![], good[1..].to_vec(), vec![0xff; good.len()]] {
        let error = public.scheme().check_ciphertext(&bad).unwrap_err();
        assert_eq!(prepared.decapsulate(&bad).unwrap_err(), error);
        assert_eq!(prepared.decapsulate_batch(&[&good, &bad], &mut secrets), Err(error));
    }
    let uneven = prepared.decapsulate_batch(&[&good], &mut secrets);
    assert!(matches!(uneven, Err(Error::BatchLength { ciphertexts: 1, actual: 2, .. })));
    assert_eq!(bytes(&secrets), [[0; 32]; 2]);
}

#[test]
fn a_key_for_one_use_cannot_be_prepared() {
    for name in ["cake-32771", "ouroboros-33997", "qcmdpc-80-2+x25519"] {
        let (_, secret) = keys(name);
        assert_eq!(secret.scheme().reuse(), Reuse::Never);
        assert_eq!(secret.prepare().unwrap_err(), Error::OneTimeKey);
    }
}

#[test]
fn reading_a_key_file_is_bounded_and_says_why_it_failed() {
    let cause = |error: io::Error| error.downcast::<KeyFileError>().unwrap();
    let (public, _) = keys("hqc-1-v5.1");
    let file = public.to_key_file();
    assert_eq!(AnyPublicKey::read_key_file(file.as_bytes(), None).unwrap(), public);

    let error = AnySecretKey::read_key_file(file.as_bytes(), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    assert!(matches!(cause(error), KeyFileError::WrongKind { .. }));

    let mut endless = io::repeat(b' ').take(u64::MAX);
    let error = AnySecretKey::read_key_file(&mut endless, None).unwrap_err();
    assert_eq!(cause(error), KeyFileError::TooLarge);
    assert_eq!(u64::MAX - endless.limit(), MAX_KEY_FILE_BYTES as u64 + 1);
}

#[test]
fn an_error_of_a_stream_becomes_one_of_io() {
    let (public, secret) = keys("hqc-1-v5.1");
    let full = public.encrypt(&mut SysRng, io::empty(), &mut [0; 8][..]).unwrap_err();
    assert_eq!(io::Error::from(full).kind(), ErrorKind::WriteZero);

    let refused = io::Error::from(secret.decrypt(&b"plain text"[..], io::sink()).unwrap_err());
    assert_eq!(refused.kind(), ErrorKind::InvalidData);
    assert!(matches!(refused.downcast(), Ok(StreamError::Refused(Error::NotAStream))));
}
