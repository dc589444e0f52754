//! HQC: its known answers, its rejection, and what it refuses. Its crate tests the two codes.

use std::fmt::Write;

use codekem::{Ciphertext, Error, Item, Kem, PreparesPublicKey, PublicKey, Reusable, SecretKey};
use test_support::bytes::{flipped, hex};
use test_support::drbg::Drbg;
use test_support::hashes::{sha3_256, sha256, shake256_of_length};
use test_support::vectors::records;

use crate::fixtures::{Generator, Setting, key_pairs, refusal, refuses_other_lengths};
use crate::known_answers::{Answer, decapsulate, encapsulate, generate, nist};

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => { $(instantiate!($family: $scheme);)* };
    (hqc: $scheme:ident) => { tests_of! { hqc $scheme:
        the_official_answers_have_their_digest
        the_vector_files_hold
        rejection_hashes_the_key_sigma_and_the_ciphertext
        exactly_the_padding_of_a_public_key_is_refused
        other_versions_and_zeros_are_named
        a_prepared_public_key_changes_no_byte
    }};
    ($other:ident: $scheme:ident) => {};
}
codekem::with_schemes!(instantiate);

struct Level {
    name: &'static str,
    n: usize,
    k: usize,
    /// The length of a secret key in v5.0.
    old_secret_key: usize,
    /// The SHA-256 of the official file of 100 answers.
    digest: &'static str,
}

const LEVELS: [Level; 3] = [
    Level {
        name: "hqc-1",
        n: 17669,
        k: 16,
        old_secret_key: 2321,
        digest: "c3f6ce304a00685e3aa356ef7cd81dbb35d985a1ff7123610bed9582e3638c1e",
    },
    Level {
        name: "hqc-3",
        n: 35851,
        k: 24,
        old_secret_key: 4602,
        digest: "7dcb2b670d1e108c0d7dc0c88b466c63c121de5ac4f96fd2e868c7040065a4ff",
    },
    Level {
        name: "hqc-5",
        n: 57637,
        k: 32,
        old_secret_key: 7333,
        digest: "e5066df4ec3dbe012d60a4a66ce5e0c2f1996d11af8a8eb66333f15b51095edb",
    },
];

fn level<K: Kem>() -> Level {
    LEVELS.into_iter().find(|level| K::NAME.starts_with(level.name)).unwrap()
}

fn the_official_answers_have_their_digest<K: Reusable>() {
    let Level { name, k, digest, .. } = level::<K>();
    for setting in Setting::backends::<K>() {
        let (mut file, mut keys, mut answers) =
            (format!("# {}\n\n", name.to_uppercase()), vec![], vec![]);
        for count in 0..100 {
            let rng = &mut nist(count);
            let (public, secret) = generate::<K>(setting, rng);
            let answer = encapsulate(setting, (count, &public), rng);
            assert_eq!(rng.requests, [32, k, 16]);
            let [seed, pk, sk, ct, ss] = [
                &Drbg::seed(count),
                public.as_bytes(),
                secret.expose_bytes(),
                &answer.ciphertext,
                &answer.secret,
            ]
            .map(|bytes| hex(bytes).to_uppercase());
            writeln!(
                file,
                "count = {count}\nseed = {seed}\npk = {pk}\nsk = {sk}\nct = {ct}\nss = {ss}\n"
            )
            .unwrap();
            keys.push(secret);
            answers.push(answer);
        }
        assert_eq!(hex(&sha256(file.as_bytes())), digest, "{setting:?}");
        decapsulate(setting, &keys, &answers);
    }
}

fn the_vector_files_hold<K: Reusable>() {
    let Level { name, k, .. } = level::<K>();
    let Some(official) = records(&format!("hqc/{name}.txt")) else { return };
    let edge = records(&format!("hqc/{name}-edge.txt")).unwrap();
    let mut damaged = 0;
    for (record, setting) in official.iter().chain(&edge).flat_map(|record| {
        Setting::backends::<K>().into_iter().map(move |setting| (record, setting))
    }) {
        let drawn = record.bytes("encaps_rng");
        let script = [record.bytes("keygen_rng"), drawn[..k].to_vec(), drawn[k..].to_vec()];
        let rng = &mut Generator::scripted(&script, 0);
        let (public, secret) = generate::<K>(setting, rng);
        assert!(
            public.as_bytes() == record.bytes("pk") && secret.expose_bytes() == record.bytes("sk")
        );
        let mut answers = vec![Answer { key: 0, ..Answer::of(record) }];
        assert_eq!(encapsulate(setting, (0, &public), rng), answers[0]);

        for case in (0..5).filter(|case| record.has(&format!("bad_ct{case}"))) {
            let [ciphertext, secret] =
                ["ct", "ss"].map(|part| record.bytes(&format!("bad_{part}{case}")));
            answers.push(Answer { key: 0, ciphertext, secret });
            damaged += 1;
        }
        decapsulate(setting, &[secret], &answers);
    }
    assert!(damaged >= 5);
}

fn rejection_hashes_the_key_sigma_and_the_ciphertext<K: Reusable>() {
    let (Level { n, k, .. }, (public, secret)) = (level::<K>(), &key_pairs::<K>()[0]);
    let key_hash = sha3_256(&[public.as_bytes(), &[1]].concat());
    let sigma = &shake256_of_length(&[secret.expose_bytes(), &[k as u8]].concat(), 32 + k)[32..];
    let honest = public.encapsulate(&mut Generator::seeded(9)).unwrap().0.into_bytes();

    // Both ends of u, of its padding, of v and of the salt.
    let (u, v) = (8 * n.div_ceil(8), 8 * (honest.len() - 16));
    let bits = [0, n - 1, n, u - 1, u, v - 1, v, v + 127];
    let forgeries = bits.map(|bit| flipped(&honest, bit / 8, 1 << (bit % 8)));
    let answers = Vec::from_iter(
        forgeries.into_iter().chain([0, 0xff].map(|byte| vec![byte; honest.len()])).map(
            |ciphertext| {
                let secret = sha3_256(&[&key_hash, sigma, &ciphertext, &[3]].concat()).to_vec();
                Answer { key: 0, ciphertext, secret }
            },
        ),
    );
    for setting in Setting::backends::<K>() {
        decapsulate(setting, std::slice::from_ref(secret), &answers);
    }
}

fn exactly_the_padding_of_a_public_key_is_refused<K: Kem>() {
    let (n, public) = (level::<K>().n, key_pairs::<K>()[0].0.as_bytes());
    for bit in 0..8 {
        let parsed = PublicKey::<K>::from_bytes(flipped(public, public.len() - 1, 1 << bit));
        assert_eq!(parsed.err(), (bit >= n % 8).then_some(Error::Padding(Item::PublicKey)));
    }
    assert!(Ciphertext::<K>::from_bytes(vec![0xff; K::CIPHERTEXT_BYTES]).is_ok());
}

fn other_versions_and_zeros_are_named<K: Kem>() {
    assert!(
        refusal(SecretKey::<K>::from_bytes(vec![1; level::<K>().old_secret_key])).contains("v5.0")
    );
    assert!(
        refusal(PublicKey::<K>::from_bytes(vec![0; K::PUBLIC_KEY_BYTES + 8])).contains("round 4")
    );
}

pub fn a_prepared_public_key_changes_no_byte<K: PreparesPublicKey>() {
    let public = &key_pairs::<K>()[0].0;
    let (ciphertext, secret) = public.encapsulate(&mut Generator::seeded(3)).unwrap();
    let again = public.prepare().encapsulate(&mut Generator::seeded(3)).unwrap();
    assert!(again.0 == ciphertext && again.1.expose_bytes() == secret.expose_bytes());

    for setting in Setting::affordable::<K>() {
        let again = setting.with_scratch(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            let prepared =
                public.prepare_in(setting.buffer(K::PREPARED_PUBLIC_KEY_BYTES), scratch).unwrap();
            prepared
                .encapsulate_in(&mut Generator::seeded(3), vec![0; K::CIPHERTEXT_BYTES], scratch)
                .unwrap()
        });
        assert!(
            again.0 == ciphertext && again.1.expose_bytes() == secret.expose_bytes(),
            "{setting:?}"
        );
    }
    refuses_other_lengths("prepared key", K::PREPARED_PUBLIC_KEY_BYTES, &|bytes| {
        refusal(public.prepare_in(bytes, &mut codekem::Scratch::new(&mut [])))
    });
}

#[test]
fn level_1_needs_at_most_64_kib_of_scratch() {
    type K = codekem::hqc::Hqc1V5_1;
    let sizes = [
        K::GENERATE_SCRATCH_BYTES,
        K::ENCAPSULATE_SCRATCH_BYTES,
        K::DECAPSULATE_SCRATCH_BYTES,
        K::PREPARE_SCRATCH_BYTES,
        K::BATCH_SCRATCH_BYTES,
    ];
    assert!(sizes.iter().all(|&bytes| bytes <= 64 << 10), "{sizes:?}");
}
