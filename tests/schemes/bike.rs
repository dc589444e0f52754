//! BIKE: its known answers, batches of keys, and what it refuses.

use codekem::bike::Bike;
use codekem::{Ciphertext, Error, Item, Kem, PublicKey, Reusable, Scratch, SecretKey};
use test_support::bytes::{all_zero, flipped, from_hex};
use test_support::drbg::Drbg;
use test_support::hashes::sha3_384;
use test_support::vectors::records;

use crate::fixtures::{Effort, Generator, Setting, key_pairs, refusal, refuses_short_scratch};
use crate::known_answers::{Answer, decapsulate, encapsulate, generate, nist};
use crate::seeded::Noise;

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => { $(instantiate!($family: $scheme);)* };
    (bike: $scheme:ident) => { tests_of! { bike $scheme:
        count_0_meets_its_checkpoints
        the_vector_files_hold
        a_batch_of_keys_equals_single_keys
        a_failed_batch_leaves_no_secret
        damage_to_a_secret_key_is_refused
        exactly_the_padding_bits_are_refused
        rejection_hashes_sigma_and_the_ciphertext
    }};
    ($other:ident: $scheme:ident) => {};
}
codekem::with_schemes!(instantiate);

/// A level's parameters, and values from NIST's count 0.
struct Level {
    name: &'static str,
    r: usize,
    d: usize,
    /// The first and last entries of both supports.
    support_ends: [u32; 4],
    public_key_start: &'static str,
    shared_secret: &'static str,
}

const LEVELS: [Level; 3] = [
    Level {
        name: "bike-l1",
        r: 12323,
        d: 71,
        support_ends: [105, 925, 9181, 6431],
        public_key_start: "07d0317a8bdb2d2438ab5404",
        shared_secret: "c748cc2121532efeeba47f446e8393b7202400463bebde6e45882acab8ddeec6",
    },
    Level {
        name: "bike-l3",
        r: 24659,
        d: 103,
        support_ends: [23569, 1817, 10661, 5330],
        public_key_start: "544f1c33a27d5f9b3d9fdcc2",
        shared_secret: "fee9450f15a1a26b6d9a4ef711075b25d8561077995923726ec6e848ccf0f10c",
    },
    Level {
        name: "bike-l5",
        r: 40973,
        d: 137,
        support_ends: [37366, 2988, 38159, 38256],
        public_key_start: "afb9cb19bbf20a9c8c25338c",
        shared_secret: "e1e29c8d115dcbe54eb4416e012f74ab61d9c7d63e8c3188cc97c27e39518e0b",
    },
];

fn level<K: Bike>() -> Level {
    LEVELS.into_iter().find(|level| level.name == K::NAME).unwrap()
}

fn count_0_meets_its_checkpoints<K: Bike>() {
    let Level { d, support_ends, public_key_start, shared_secret, .. } = level::<K>();
    for setting in Setting::backends::<K>() {
        let rng = &mut nist(0);
        let (public, secret) = generate::<K>(setting, rng);
        let entry = |i: usize| u32::from_le_bytes(secret.expose_bytes().as_chunks().0[i]);
        assert_eq!([0, d - 1, d, 2 * d - 1].map(entry), support_ends, "{setting:?}");
        assert!(public.as_bytes().starts_with(&from_hex(public_key_start)), "{setting:?}");
        let answer = encapsulate(setting, (0, &public), rng);
        assert_eq!(answer.secret, from_hex(shared_secret), "{setting:?}");
        assert_eq!(rng.requests, [64, 64]);
        decapsulate(setting, &[secret], &[answer]);
    }
}

fn the_vector_files_hold<K: Bike>() {
    let file = |kind: &str| records(&format!("bike/{}{kind}.txt", K::NAME.replace('-', "_")));
    let Some(counts) = file("") else { return };
    let mut answers = Vec::from_iter(counts.iter().map(Answer::of));
    answers.extend(file("_reject").unwrap().iter().map(Answer::of));
    for record in file("_edge").unwrap() {
        match record.text("case") {
            "residual_syndrome_1" => answers.push(Answer::of(&record)),
            // liboqs accepts these.
            "ct_padding_bit" | "ct_padding_all" | "ct_padding_bit_and_bit_0" => {
                let error = Ciphertext::<K>::from_bytes(record.bytes("ct")).err();
                assert_eq!(error, Some(Error::Padding(Item::Ciphertext)));
            }
            case => {
                let error = PublicKey::<K>::from_bytes(record.bytes("pk")).err();
                assert_eq!(
                    (case, error),
                    ("pk_padding_all", Some(Error::Padding(Item::PublicKey)))
                );
            }
        }
    }

    for setting in Setting::backends::<K>() {
        let mut keys = Vec::new();
        for (count, record) in counts.iter().enumerate() {
            assert_eq!(record.bytes("seed"), Drbg::seed(count));
            let drawn = ["keygen_rand", "encaps_rand"].map(|key| record.bytes(key));
            for rng in [&mut nist(count), &mut Generator::scripted(&drawn, 0)] {
                let (public, secret) = generate::<K>(setting, rng);
                assert!(public.as_bytes() == record.bytes("pk"), "{count}, {setting:?}");
                assert!(secret.expose_bytes() == record.bytes("sk"), "{count}, {setting:?}");
                let sent = encapsulate(setting, (count, &public), rng);
                assert!(sent == answers[count], "{count}, {setting:?}");
            }
            keys.push(SecretKey::<K>::from_bytes(record.bytes("sk")).unwrap());
        }
        decapsulate(setting, &keys, &answers);
    }
}

fn buffers<K: Bike>(count: usize) -> [Vec<u8>; 2] {
    [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES].map(|bytes| vec![0xff; count * bytes])
}

/// Up to 32 keys share an inversion.
fn a_batch_of_keys_equals_single_keys<K: Bike>() {
    let counts: &[usize] =
        if Effort::of::<K>() == Effort::Full { &[0, 1, 2, 31, 32, 33, 65] } else { &[0, 1, 33] };
    let rng = &mut Generator::seeded(16);
    let singles = Vec::from_iter((0..counts[counts.len() - 1]).map(|_| K::generate(rng).unwrap()));
    let joined = |pairs: &[(PublicKey<K>, SecretKey<K>)]| {
        let (publics, secrets): (Vec<_>, Vec<_>) =
            pairs.iter().map(|pair| (pair.0.as_bytes(), pair.1.expose_bytes())).unzip();
        [publics.concat(), secrets.concat()]
    };
    for &count in counts {
        let expected = joined(&singles[..count]);
        assert!(joined(&K::generate_batch(&mut Generator::seeded(16), count).unwrap()) == expected);
        for setting in Setting::backends::<K>() {
            let ([mut publics, mut secrets], rng) =
                (buffers::<K>(count), &mut Generator::seeded(16));
            setting.with_scratch(K::GENERATE_BATCH_SCRATCH_BYTES, |scratch| {
                K::generate_batch_in(rng, &mut publics, &mut secrets, scratch).unwrap();
            });
            assert!([publics, secrets] == expected, "{count} keys, {setting:?}");
            assert_eq!(rng.requests, vec![K::SEED_BYTES; count]);
        }
    }
}

fn a_failed_batch_leaves_no_secret<K: Bike>() {
    let failing_after = |mut answers: usize| {
        Generator::new(move |bytes| {
            Noise(answers as u64).fill(bytes);
            answers = answers.checked_sub(1).ok_or(std::fmt::Error)?;
            Ok(())
        })
    };
    let setting = Setting::backends::<K>()[0];
    for (mut rng, error) in [
        (failing_after(0), Error::GeneratorFailed),
        (failing_after(33), Error::GeneratorFailed),
        (Generator::stuck(7), Error::GeneratorStuck),
    ] {
        let [mut publics, mut secrets] = buffers::<K>(34);
        let outcome = setting.with_scratch(K::GENERATE_BATCH_SCRATCH_BYTES, |scratch| {
            K::generate_batch_in(&mut rng, &mut publics, &mut secrets, scratch)
        });
        assert!(outcome == Err(error) && all_zero(&secrets));
    }
    assert_eq!(K::generate_batch(&mut failing_after(33), 34).err(), Some(Error::GeneratorFailed));

    let refused = |publics: usize, secrets: usize, scratch: &mut Scratch<'_>| {
        let (publics, secrets) = (&mut vec![0; publics], &mut vec![0; secrets]);
        refusal(K::generate_batch_in(&mut Generator::seeded(0), publics, secrets, scratch))
    };
    let (p, s) = (K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES);
    for (publics, secrets, item, actual, expected) in [
        (2 * p - 1, 2 * s, "public key", 2 * p - 1, 2 * p),
        (2 * p, s, "secret key", s, 2 * s),
        (p, s + 1, "secret key", s + 1, s),
        (0, s, "secret key", s, 0),
    ] {
        let memory = &mut vec![0; K::GENERATE_BATCH_SCRATCH_BYTES];
        let message = format!("the {item} has {actual} bytes, but must have {expected}");
        assert_eq!(refused(publics, secrets, &mut Scratch::new(memory)), message);
    }
    refuses_short_scratch(K::GENERATE_BATCH_SCRATCH_BYTES, &mut |scratch| refused(p, s, scratch));
}

fn damage_to_a_secret_key_is_refused<K: Bike>() {
    let (Level { r, d, .. }, key) = (level::<K>(), key_pairs::<K>()[0].1.expose_bytes());
    let parsed = |bytes: Vec<u8>| SecretKey::<K>::from_bytes(bytes).map(drop);
    let [h0, h1, h, sigma] = [0, 1, 2, 3].map(|i| 8 * d + i * r.div_ceil(8));

    // Both ends of both supports and of each ring element.
    for field in [0, 4 * d, h0, h1, h, sigma].windows(2) {
        for index in [field[0], field[1] - 1] {
            assert_eq!(parsed(flipped(key, index, 1)), Err(Error::InconsistentKey), "{index}");
        }
    }
    // Nothing else determines σ.
    assert_eq!(parsed(flipped(key, sigma, 1)), Ok(()));
    assert_eq!(parsed([&vec![0; sigma], &key[sigma..]].concat()), Err(Error::InconsistentKey));
    assert_eq!(parsed([&key[..sigma], &[0xff; 32]].concat()), Err(Error::Wiped(Item::SecretKey)));
    let other = key_pairs::<K>()[1].1.expose_bytes();
    assert_eq!(parsed([&key[..h], &other[h..]].concat()), Err(Error::InconsistentKey));

    // A position that is right only modulo r or a power of two.
    for entry in [0, 2 * d - 1] {
        let position = u32::from_le_bytes(key.as_chunks().0[entry]);
        for wrong in [r as u32, 1 << 16, 1 << 24, 1 << 31].map(|excess| position + excess) {
            let mut bytes = key.to_vec();
            bytes.as_chunks_mut().0[entry] = wrong.to_le_bytes();
            assert_eq!(parsed(bytes), Err(Error::InconsistentKey), "{wrong}");
        }
    }

    // With h = 1, the key is consistent if h₁ is the sum of the terms that h₀'s support lists.
    let with_supports = |supports: [Vec<usize>; 2]| {
        let lists = supports.concat().into_iter().flat_map(|p| (p as u32).to_le_bytes());
        let elements =
            [&supports[0], &supports[1], &vec![0]].map(|ones| reference::bits::with_ones(r, ones));
        parsed([&Vec::from_iter(lists), &elements.concat(), &key[sigma..]].concat())
    };
    assert_eq!(with_supports([(0..d).collect(), (0..d).collect()]), Ok(()));
    // A repeated term cancels, and leaves the weights as the only fault.
    let light = [(0..d - 1).chain([0]).collect(), (1..d - 1).chain([1, 1]).collect()];
    assert_eq!(with_supports(light), Err(Error::InconsistentKey));
}

fn exactly_the_padding_bits_are_refused<K: Bike>() {
    let (Level { r, d, .. }, (public, secret)) = (level::<K>(), &key_pairs::<K>()[0]);
    let ciphertext = public.encapsulate(&mut Generator::seeded(17)).unwrap().0;
    for b in 0..8 {
        let expected = |item| (b >= r % 8).then_some(Error::Padding(item));
        let bytes = flipped(public.as_bytes(), r / 8, 1 << b);
        assert_eq!(PublicKey::<K>::from_bytes(bytes).err(), expected(Item::PublicKey));
        let bytes = flipped(ciphertext.as_bytes(), r / 8, 1 << b);
        assert_eq!(Ciphertext::<K>::from_bytes(bytes).err(), expected(Item::Ciphertext));
        for element in 0..3 {
            let bytes =
                flipped(secret.expose_bytes(), 8 * d + element * r.div_ceil(8) + r / 8, 1 << b);
            let expected = expected(Item::SecretKey).unwrap_or(Error::InconsistentKey);
            assert_eq!(SecretKey::<K>::from_bytes(bytes).err(), Some(expected));
        }
    }
}

fn rejection_hashes_sigma_and_the_ciphertext<K: Bike>() {
    let (public, secret) = &key_pairs::<K>()[0];
    let sigma = secret.expose_bytes().last_chunk::<32>().unwrap();
    let honest = public.encapsulate(&mut Generator::seeded(18)).unwrap().0.into_bytes();
    let foreign = key_pairs::<K>()[1].0.encapsulate(&mut Generator::seeded(18)).unwrap().0;
    let forgeries = [
        flipped(&honest, 0, 1),
        flipped(&honest, honest.len() - 1, 0x80),
        vec![0; honest.len()],
        foreign.into_bytes(),
    ];
    let answers = forgeries.map(|ciphertext| {
        let secret = sha3_384(&[sigma, &ciphertext[..]].concat())[..32].to_vec();
        Answer { key: 0, ciphertext, secret }
    });
    for setting in Setting::backends::<K>() {
        decapsulate(setting, std::slice::from_ref(secret), &answers);
    }
}

#[test]
fn level_1_needs_at_most_128_kib_of_scratch() {
    type K = codekem::bike::BikeL1;
    for (operation, bytes) in [
        ("generate", K::GENERATE_SCRATCH_BYTES),
        ("generate a batch", K::GENERATE_BATCH_SCRATCH_BYTES),
        ("encapsulate", K::ENCAPSULATE_SCRATCH_BYTES),
        ("prepare", K::PREPARE_SCRATCH_BYTES),
        ("decapsulate", K::DECAPSULATE_SCRATCH_BYTES),
        ("decapsulate a batch", K::BATCH_SCRATCH_BYTES),
    ] {
        assert!(bytes <= 128 << 10, "{bytes} bytes to {operation}");
    }
}
