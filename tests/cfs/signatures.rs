//! Keys and signatures are those of the reference, by every way to make and to check them.

use codekem::cfs::signature::{
    DigestSigner, DigestVerifier, MultipartSigner, MultipartVerifier, SignatureEncoding, Signer,
    Verifier,
};
use codekem::cfs::{Cfs, Cfs20_8, Message, Progress, Signature, SigningKey, VerifyingKey};
use codekem::{Status, SysRng};
use reference::cfs::{CFS_12_6, CFS_20_8, KeyPair, Parameters};
use reference::field::Field;
use reference::polynomial::is_irreducible;
use test_support::bytes::{all_zero, flipped, hex};
use test_support::hashes::sha256;

use crate::{KEYS, SEED, Small, on_each_backend};

fn check_keys<C: Cfs>(parameters: Parameters) -> KeyPair {
    assert!(is_irreducible(Field::of_degree(parameters.m), parameters.f));
    let expected = parameters.generate(&SEED);
    let (expected_public, expected_secret) = (expected.public_key(), expected.secret_key());
    on_each_backend(C::GENERATE_SCRATCH_BYTES, |scratch| {
        let (public, secret) = (vec![0xff; C::PUBLIC_KEY_BYTES], vec![0xff; C::SECRET_KEY_BYTES]);
        let (public, secret) =
            C::generate_from_seed_in(&SEED, public, secret, scratch, &mut |_| {}).unwrap();
        assert!(public.as_bytes() == expected_public);
        assert!(secret.expose_bytes() == expected_secret);
    });
    expected
}

#[test]
fn small_keys_and_signatures_are_the_references() {
    let (expected, (public, secret)) = (check_keys::<Small>(CFS_12_6), &*KEYS);
    // Before they succeed, the last three meet guesses that must be discarded: one that is among its
    // own errors, one whose locator only seems to split, and one whose power sums are irregular.
    for message in ["", "0", "21", "24", "384"].map(str::as_bytes) {
        let signature = Signature::from_bytes(&expected.sign(message)).unwrap();
        on_each_backend(Small::SIGN_SCRATCH_BYTES, |scratch| {
            assert_eq!(secret.sign_message_in(Message::new(message), scratch).unwrap(), signature);
        });
        public.verify(message, &signature).unwrap();
    }
}

#[test]
#[ignore = "cargo xtask long-tests"]
fn full_size_keys_are_the_references_and_sign() {
    let expected = check_keys::<Cfs20_8>(CFS_20_8);
    let (public, secret) = Cfs20_8::generate_from_seed(&SEED).unwrap();
    let mut signatures = Vec::new();
    for length in [0, 1, 59, 64, 1000, 100_000] {
        let message = vec![7; length];
        let signature = secret.sign(&message);
        assert!(expected.verify(&message, signature.as_bytes()));
        public.verify(&message, &signature).unwrap();
        assert!(public.verify(b"another message", &signature).is_err());
        let hashed = Message::new(&message);
        for bit in 0..8 * Cfs20_8::SIGNATURE_BYTES {
            let altered =
                Signature::from_bytes(&flipped(signature.as_bytes(), bit / 8, 1 << (bit % 8)));
            assert!(altered.and_then(|s| public.verify_message(hashed.clone(), &s)).is_err());
        }
        signatures.extend(signature.to_bytes());
    }
    on_each_backend(Cfs20_8::SIGN_SCRATCH_BYTES, |scratch| {
        let signature = secret.sign_message_in(Message::default(), scratch).unwrap();
        assert!(signatures.starts_with(signature.as_bytes()));
    });
    // Our own output. A release that signed differently would reveal codewords of its users' keys.
    assert_eq!(
        hex(&sha256(&signatures)),
        "4c9389bd7adaec50993c4a1cd314811fd444b0d725a62f1c8a10e3c8689c176f"
    );
}

#[test]
fn the_sizes_are_those_of_the_manual() {
    fn sizes<C: Cfs>() -> (&'static str, Status, [usize; 3]) {
        (C::NAME, C::STATUS, [C::PUBLIC_KEY_BYTES, C::SECRET_KEY_BYTES, C::SIGNATURE_BYTES])
    }
    assert_eq!(sizes::<Cfs20_8>(), ("cfs-20-8", Status::StudyOnly, [20_968_320, 2_621_528, 75]));
    assert_eq!(sizes::<Small>(), ("cfs-12-6", Status::StudyOnly, [36_216, 6_220, 36]));
}

#[test]
fn fresh_keys_sign_many_messages() {
    let (public, secret) = Small::generate(&mut SysRng).unwrap();
    for length in 0..100 {
        let message = vec![0; length];
        let signature = secret.sign(&message);
        public.verify(&message, &signature).unwrap();
        assert!(KEYS.0.verify(&message, &signature).is_err());
    }
}

#[test]
fn every_way_to_give_a_message_gives_one_signature() {
    let public = VerifyingKey::<Small, _>::from_bytes(KEYS.0.as_bytes()).unwrap();
    let secret = SigningKey::<Small, _>::from_bytes(KEYS.1.expose_bytes()).unwrap();
    let whole = [0x5a; 300];
    let signature = KEYS.1.sign(&whole);
    assert_eq!(Signature::try_from(&signature.to_bytes()[..]).unwrap(), signature);
    for size in [1, 63, 64, 300] {
        let parts: Vec<_> = whole.chunks(size).collect();
        let write = |message: &mut Message<Small>| {
            parts.iter().for_each(|part| message.update(part));
            Ok(())
        };
        assert_eq!(secret.multipart_sign(&parts), signature);
        assert_eq!(secret.try_sign_digest(write).unwrap(), signature);
        public.multipart_verify(&parts, &signature).unwrap();
        public.verify_digest(write, &signature).unwrap();
        assert!(public.multipart_verify(&parts[1..], &signature).is_err());
    }
    assert!(public.verify_digest(|_| Ok(()), &signature).is_err());
    assert!(secret.try_sign_digest(|_| Err(Default::default())).is_err());
}

#[test]
fn key_generation_reports_progress_and_a_dropped_key_is_wiped() {
    on_each_backend(Small::GENERATE_SCRATCH_BYTES, |scratch| {
        let (public, mut buffer) = (vec![0; Small::PUBLIC_KEY_BYTES], [0; Small::SECRET_KEY_BYTES]);
        let mut reports = Vec::new();
        let (_, secret) =
            Small::generate_from_seed_in(&SEED, public, &mut buffer, scratch, &mut |report| {
                reports.push(report);
            })
            .unwrap();
        assert_eq!(format!("{secret:?}"), "SigningKey(cfs-12-6, ..)");
        drop(secret);
        assert!(all_zero(&buffer));

        let (attempts, rest) = reports.split_at(reports.len() - 5);
        assert!(attempts.len() > 1);
        assert!((1..=attempts.len()).map(Progress::Attempt).eq(attempts.iter().copied()));
        assert_eq!(rest, [0, 25, 50, 75, 100].map(Progress::PublicKey));
    });
}
