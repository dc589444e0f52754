//! SPKI and PKCS#8. `cargo xtask interop` exchanges them with Bouncy Castle.

use codekem::hqc::Hqc1V5_1;
use codekem::mceliece::McEliece460896f;
use codekem::pkcs8::spki;
use codekem::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding,
};
use codekem::{AnyPublicKey, AnySecretKey, Error, Item, KeyFileError, Scheme};
use test_support::bytes::{flipped, from_hex};

const HQC: Scheme = Scheme::of::<Hqc1V5_1>();

fn pair(scheme: Scheme) -> (AnyPublicKey, AnySecretKey) {
    scheme.generate_from_seed(&[7; 32]).unwrap()
}

fn read(contents: impl AsRef<[u8]>) -> Result<Vec<u8>, KeyFileError> {
    AnySecretKey::from_key_file(contents.as_ref(), None).map(|key| key.expose_bytes().to_vec())
}

#[test]
fn the_bytes_before_a_key_are_those_of_bouncy_castle() {
    for (scheme, starts) in [
        (
            HQC,
            [
                "308208d5300d060b2b0601040181b01a050901038208c200",
                "3036020100300d060b2b0601040181b01a05090104220420",
            ],
        ),
        (
            Scheme::of::<McEliece460896f>(),
            [
                "308307ff92300a060828818c7102020602038307ff8100",
                "3082353f020100300a060828818c71020206020482352c04823528",
            ],
        ),
    ] {
        let (public, secret) = pair(scheme);
        let spki = [&from_hex(starts[0]), public.as_bytes()].concat();
        let pkcs8 = [&from_hex(starts[1]), secret.expose_bytes()].concat();
        assert!(public.to_public_key_der().unwrap().as_bytes() == spki);
        assert!(secret.to_pkcs8_der().unwrap().as_bytes() == pkcs8);
        assert_eq!(AnyPublicKey::from_key_file(&spki, Some(scheme)).unwrap(), public);
        assert!(
            AnySecretKey::from_pkcs8_der(&pkcs8).unwrap().expose_bytes() == secret.expose_bytes()
        );
        assert!(read(&pkcs8).unwrap() == secret.expose_bytes());

        if scheme != HQC {
            assert_eq!(AnyPublicKey::from_public_key_der(&spki).unwrap(), public);
            let damaged = flipped(&pkcs8, pkcs8.len() - 1, 1);
            assert_eq!(read(&damaged), Err(KeyFileError::Key(Error::InconsistentKey)));
            assert!(AnySecretKey::from_pkcs8_der(&damaged).is_err());
        }
    }
}

#[test]
fn only_hqc_and_the_iso_sets_have_an_identifier() {
    for scheme in Scheme::all() {
        let name = scheme.name();
        let known =
            name.starts_with("hqc") || name.starts_with("mceliece") && !name.contains("348864");
        assert_eq!(scheme.oid().is_some(), known && !name.contains('+'), "{name}");
    }
    let (public, secret) = pair("cake-32749".parse().unwrap());
    assert!(public.to_public_key_der().is_err() && secret.to_pkcs8_der().is_err());
}

#[test]
fn pem_is_read_however_it_was_kept() {
    let pem = pair(HQC).1.to_pkcs8_pem(LineEnding::LF).unwrap().to_string();
    let windows = format!("\u{feff}{}", pem.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        windows,
        pem.replace('\n', " \n    "),
        pem.replace("AQ", "A\nQ"),
        format!("Bag Attributes\n{pem}-- \nbye"),
        pem.trim_end().into(),
    ];
    for variant in texts.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(read(variant), Ok(vec![7; 32]));
    }
}

#[test]
fn each_fault_is_named() {
    let (public, secret) = pair(HQC);
    let (pem, der) =
        (secret.to_pkcs8_pem(LineEnding::LF).unwrap().to_string(), secret.to_pkcs8_der().unwrap());
    let der = der.as_bytes();
    for cut in 10..pem.len() - 1 {
        assert_eq!(read(&pem[..cut]), Err(KeyFileError::Truncated), "{cut}");
    }
    for cut in 20..der.len() {
        assert_eq!(read(&der[..cut]), Err(KeyFileError::Truncated), "{cut}");
    }
    for (index, bit) in (0..24).flat_map(|index| (0..8).map(move |bit| (index, bit))) {
        let edited = AnySecretKey::from_key_file(&flipped(der, index, 1 << bit), Some(HQC));
        assert!(edited.is_err(), "{index}, {bit}");
    }
    assert_eq!(read(pem.replace(pem.lines().nth(2).unwrap(), "")), Err(KeyFileError::Damaged));
    assert_eq!(read(pem.repeat(2)), Err(KeyFileError::SeveralKeys));
    assert_eq!(read(pem.replace("PRIVATE", "ENCRYPTED PRIVATE")), Err(KeyFileError::OtherFormat));
    assert!(
        matches!(read(flipped(der, 19, 8)), Err(KeyFileError::UnknownAlgorithm { oid, .. }) if oid.ends_with(".5.9.9"))
    );
    let x25519 = [from_hex("302e020100300506032b656e04220420"), vec![7; 32]].concat();
    assert!(
        matches!(read(x25519), Err(KeyFileError::UnknownAlgorithm { oid, .. }) if oid == "1.3.101.110")
    );
    let spki = public.to_public_key_pem(LineEnding::CRLF).unwrap();
    assert!(matches!(read(spki), Err(KeyFileError::WrongKind { actual: Item::PublicKey, .. })));
}

#[test]
fn hqc_in_spki_needs_its_scheme_named() {
    let public = pair(HQC).0;
    let (der, pem) =
        (public.to_public_key_der().unwrap(), public.to_public_key_pem(LineEnding::LF).unwrap());
    for contents in [der.as_bytes(), pem.as_bytes(), format!("{HQC}\n{pem}").as_bytes()] {
        let refusal = AnyPublicKey::from_key_file(contents, None).unwrap_err();
        assert!(
            matches!(refusal, KeyFileError::AmbiguousVersion { candidate, .. } if candidate == HQC)
        );
        assert_eq!(AnyPublicKey::from_key_file(contents, Some(HQC)).as_ref(), Ok(&public));
    }
    let refusal = Err(spki::Error::AlgorithmParametersMissing);
    assert_eq!(AnyPublicKey::from_public_key_der(der.as_bytes()), refusal);
    assert_eq!(AnyPublicKey::from_public_key_pem(&pem), refusal);
}

#[test]
fn spki_with_a_wiped_tail_is_refused() {
    for scheme in [HQC, Scheme::of::<McEliece460896f>()] {
        let mut der = pair(scheme).0.to_public_key_der().unwrap().into_vec();
        der.iter_mut().rev().take(20).for_each(|byte| *byte = 0);
        let refusal = AnyPublicKey::from_key_file(&der, Some(scheme));
        assert_eq!(refusal, Err(KeyFileError::Key(Error::Wiped(Item::PublicKey))));
        assert_eq!(AnyPublicKey::from_public_key_der(&der), Err(spki::Error::KeyMalformed));
    }
}

/// A value of DER, below 64 KiB.
fn tagged(tag: u8, fields: &[&[u8]]) -> Vec<u8> {
    let (contents, [high, low]) = (fields.concat(), (fields.concat().len() as u16).to_be_bytes());
    let length: &[u8] = match contents.len() {
        ..0x80 => &[low],
        0x80..0x100 => &[0x81, low],
        _ => &[0x82, high, low],
    };
    [&[tag], length, &contents].concat()
}

fn hqc_algorithm(parameters: &[u8]) -> Vec<u8> {
    tagged(0x30, &[&tagged(6, &[HQC.oid().unwrap().as_bytes()]), parameters])
}

#[test]
fn the_public_key_in_pkcs8_must_match() {
    let public = pair(HQC).0;
    let version_2 = |public: &[u8]| {
        let secret = tagged(4, &[&tagged(4, &[&[7; 32]])]);
        tagged(0x30, &[&[2, 1, 1], &hqc_algorithm(&[]), &secret, &tagged(0x81, &[&[0], public])])
    };
    assert_eq!(read(version_2(public.as_bytes())), Ok(vec![7; 32]));
    for other in [flipped(public.as_bytes(), 99, 1), vec![]] {
        assert_eq!(read(version_2(&other)), Err(KeyFileError::MismatchedPair));
        assert!(AnySecretKey::from_pkcs8_der(&version_2(&other)).is_err());
    }
}

#[test]
fn intact_der_of_another_structure_is_named() {
    let (public, secret) = pair(HQC);
    let [spki, pkcs8] =
        [public.to_public_key_der().unwrap().as_bytes(), secret.to_pkcs8_der().unwrap().as_bytes()]
            .map(Vec::from);
    let (sequence, bits) =
        (|fields: &[&[u8]]| tagged(0x30, fields), tagged(3, &[&[0], public.as_bytes()]));
    let (other, octets) = (from_hex("300506032b6570"), tagged(4, &[&[7; 32]]));
    let holding = |key: &[u8]| sequence(&[&[2, 1, 0], &hqc_algorithm(&[]), &tagged(4, &[key])]);
    for (der, named) in [
        (
            sequence(&[&sequence(&[&tagged(2, &[&[1; 20]]), &spki]), &other, &[3, 2, 0, 1]]),
            "certificate",
        ),
        (sequence(&[&other, &octets]), "encrypted PKCS#8"),
        (sequence(&[&[2, 1, 3], &other, &other]), "PKCS#12"),
        (sequence(&[&[2, 1, 1], &octets]), "elliptic curve"),
        (sequence(&[&octets]), "neither SPKI nor PKCS#8"),
        (sequence(&[&hqc_algorithm(&[5, 0]), &bits]), "has parameters"),
        (holding(&[7; 32]), "unwrapped"),
        (holding(&tagged(0x80, &[&[7; 32]])), "in a structure"),
        ([&pkcs8[..], b"\r\n"].concat(), "bytes after its end"),
        ([spki, pkcs8].concat(), "more than one key"),
    ] {
        for scheme in [None, Some(HQC)] {
            let message = AnySecretKey::from_key_file(&der, scheme).unwrap_err().to_string();
            assert!(message.contains(named), "{message}, not {named}");
        }
    }
}

#[test]
fn pem_that_was_quoted_is_named_without_a_part_of_the_key() {
    let pem = pair(HQC).1.to_pkcs8_pem(LineEnding::LF).unwrap().to_string();
    for (contents, start) in [
        (pem.replace('\n', "\n> "), "line 2 of the key file has `>` where base64"),
        (format!("+{}", pem.replace('\n', "\n+")), "line 2 of the key file has `+` where"),
        (pem.replace('\n', r"\n"), r"line 1 of the key file has `\n` where a line end"),
        (pem.replace('\n', ""), "line 1 of the key file has other text where a line end"),
    ] {
        let message = read(contents).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}
