//! What holds for every `Kem`: key generation and encapsulation, used well and badly.

use std::ops::Range;

use codekem::subtle::ConstantTimeEq;
use codekem::{Ciphertext, Error, Item, Kem, PublicKey, Scratch, SecretKey, SharedSecret};
use test_support::bytes::all_zero;

use crate::fixtures::{
    Generator, Setting, key_pairs, refusal, refuses_other_lengths, refuses_short_scratch,
};
use crate::seeded::Noise;

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => {$(tests_of! { $family $scheme:
        keys_follow_from_the_seed_in_any_buffers
        encapsulation_is_the_same_in_any_buffers
        wrong_sizes_are_refused
        wiped_keys_and_seeds_are_refused
        bad_generators_give_errors
        only_writable_secret_storage_is_wiped
        values_print_no_secret_and_cross_threads
    })*};
}
codekem::with_schemes!(instantiate);
with_hybrids!(instantiate);

fn keys_follow_from_the_seed_in_any_buffers<K: Kem>() {
    let (public, secret) = &key_pairs::<K>()[0];
    assert_ne!(public, &key_pairs::<K>()[1].0);
    let from_seed = K::generate_from_seed(&Noise(0).bytes(K::SEED_BYTES)).unwrap();
    assert_eq!(&from_seed.0, public);
    assert!(from_seed.1.expose_bytes() == secret.expose_bytes());

    for setting in Setting::affordable::<K>() {
        let [mut p, mut s] = [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES].map(|n| setting.buffer(n));
        let rng = &mut Generator::seeded(0);
        let keys = setting.with_scratch(K::GENERATE_SCRATCH_BYTES, |scratch| {
            K::generate_in(rng, p.as_mut(), s.as_mut(), scratch).unwrap()
        });
        assert_eq!(rng.requests, [K::SEED_BYTES]);
        assert_eq!(&keys.0, public, "{setting:?}");
        assert!(keys.1.expose_bytes() == secret.expose_bytes(), "{setting:?}");
        drop(keys);
        assert!(p.as_ref() == public.as_bytes() && all_zero(s.as_ref()));
    }
}

fn encapsulation_is_the_same_in_any_buffers<K: Kem>() {
    let public = &key_pairs::<K>()[0].0;
    let (ciphertext, secret) = public.encapsulate(&mut Generator::seeded(3)).unwrap();
    let other = public.encapsulate(&mut Generator::seeded(4)).unwrap();
    assert!(other.0 != ciphertext && !bool::from(other.1.ct_eq(&secret)));

    for setting in Setting::all::<K>() {
        let public = PublicKey::<K, _>::from_bytes(setting.copy(public.as_bytes())).unwrap();
        let output = setting.buffer(K::CIPHERTEXT_BYTES);
        let again = setting.with_scratch(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            public.encapsulate_in(&mut Generator::seeded(3), output, scratch).unwrap()
        });
        assert!(again.0 == ciphertext && bool::from(again.1.ct_eq(&secret)), "{setting:?}");
    }
}

fn wrong_sizes_are_refused<K: Kem>() {
    let (key, rng) = (&key_pairs::<K>()[0].0, || Generator::seeded(5));
    let (public, secret) = (|| vec![0; K::PUBLIC_KEY_BYTES], || vec![0; K::SECRET_KEY_BYTES]);
    let generate = |public: Vec<u8>, secret: Vec<u8>, scratch: &mut Scratch<'_>| {
        refusal(K::generate_in(&mut rng(), public, secret, scratch))
    };
    let encapsulate = |ciphertext: Vec<u8>, scratch: &mut Scratch<'_>| {
        refusal(key.encapsulate_in(&mut rng(), ciphertext, scratch))
    };
    let memory = || vec![0; K::GENERATE_SCRATCH_BYTES.max(K::ENCAPSULATE_SCRATCH_BYTES)];

    refuses_other_lengths("seed", K::SEED_BYTES, &|seed| refusal(K::generate_from_seed(&seed)));
    refuses_other_lengths("public key", K::PUBLIC_KEY_BYTES, &|bytes| {
        refusal(PublicKey::<K>::from_bytes(bytes))
    });
    refuses_other_lengths("secret key", K::SECRET_KEY_BYTES, &|bytes| {
        refusal(SecretKey::<K>::from_bytes(bytes))
    });
    refuses_other_lengths("ciphertext", K::CIPHERTEXT_BYTES, &|bytes| {
        refusal(Ciphertext::<K>::from_bytes(bytes))
    });
    refuses_other_lengths("public key", K::PUBLIC_KEY_BYTES, &|bytes| {
        generate(bytes, secret(), &mut Scratch::new(&mut memory()))
    });
    refuses_other_lengths("secret key", K::SECRET_KEY_BYTES, &|bytes| {
        generate(public(), bytes, &mut Scratch::new(&mut memory()))
    });
    refuses_other_lengths("ciphertext", K::CIPHERTEXT_BYTES, &|bytes| {
        encapsulate(bytes, &mut Scratch::new(&mut memory()))
    });
    refuses_short_scratch(K::GENERATE_SCRATCH_BYTES, &mut |scratch| {
        generate(public(), secret(), scratch)
    });
    refuses_short_scratch(K::ENCAPSULATE_SCRATCH_BYTES, &mut |scratch| {
        encapsulate(vec![0; K::CIPHERTEXT_BYTES], scratch)
    });
}

fn wiped_keys_and_seeds_are_refused<K: Kem>() {
    let (public, seed) = (key_pairs::<K>()[0].0.as_bytes(), Noise(0).bytes(K::SEED_BYTES));
    let filled = |bytes: &[u8], range: Range<usize>, byte| {
        let mut bytes = bytes.to_vec();
        bytes[range].fill(byte);
        bytes
    };
    for byte in [0, 0xff] {
        // In a hybrid, the last two lie across the halves and within the second.
        let end = public.len();
        for run in [0..end, 0..20, 333..353, end - 42..end - 22, end - 20..end] {
            let refusal = PublicKey::<K>::from_bytes(filled(public, run.clone(), byte)).err();
            assert_eq!(refusal, Some(Error::Wiped(Item::PublicKey)), "{run:?}");
        }
        for start in (0..seed.len()).step_by(32) {
            let seed = filled(&seed, start..start + 32, byte);
            assert_eq!(K::generate_from_seed(&seed).err(), Some(Error::Wiped(Item::Seed)));
            assert!(K::generate(&mut Generator::scripted(&[seed], 0)).is_err());
        }
        let refusal = SecretKey::<K>::from_bytes(vec![byte; K::SECRET_KEY_BYTES]).err();
        assert_eq!(refusal, Some(Error::Wiped(Item::SecretKey)));
    }
}

fn bad_generators_give_errors<K: Kem>() {
    let public = &key_pairs::<K>()[0].0;
    assert_eq!(refusal(K::generate(&mut Generator::failing())), "the random generator failed");
    for setting in Setting::backends::<K>() {
        let encapsulate = |mut rng: Generator<'_>| {
            setting.with_scratch(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
                public.encapsulate_in(&mut rng, vec![0; K::CIPHERTEXT_BYTES], scratch).err()
            })
        };
        assert_eq!(encapsulate(Generator::failing()), Some(Error::GeneratorFailed));
        for byte in [0, 0xff] {
            assert_eq!(encapsulate(Generator::stuck(byte)), Some(Error::GeneratorStuck));
            assert_eq!(K::generate(&mut Generator::stuck(byte)).err(), Some(Error::GeneratorStuck));
        }
    }
}

fn only_writable_secret_storage_is_wiped<K: Kem>() {
    let (public, secret) = &key_pairs::<K>()[0];
    let mut bytes = public.as_bytes().to_vec();
    assert_eq!(&PublicKey::<K, _>::from_bytes(&mut bytes[..]).unwrap(), public);
    assert!(bytes == public.as_bytes());

    let mut bytes = secret.expose_bytes().to_vec();
    drop(SecretKey::<K, _>::from_bytes(&bytes[..]).unwrap());
    assert!(bytes == secret.expose_bytes());
    drop(SecretKey::<K, _>::from_bytes(&mut bytes[..]).unwrap());
    assert!(all_zero(&bytes));

    assert!(SecretKey::<K, _>::from_bytes(&bytes[..]).is_err(), "a wiped key must not parse");

    let mut truncated = secret.expose_bytes()[1..].to_vec();
    assert!(SecretKey::<K, _>::from_bytes(&mut truncated[..]).is_err());
    assert!(all_zero(&truncated));
}

fn values_print_no_secret_and_cross_threads<K: Kem>() {
    fn printed(value: &(impl std::fmt::Debug + Send + Sync)) -> String {
        assert_eq!(format!("{value:?}"), format!("{value:#x?}"));
        format!("{value:?}")
    }
    let ((public, secret), name) = (&key_pairs::<K>()[0], K::NAME);
    let (ciphertext, shared) = public.encapsulate(&mut Generator::seeded(6)).unwrap();
    assert_eq!(printed(secret), format!("SecretKey({name}, ..)"));
    assert_eq!(printed(&shared), "SharedSecret(..)");
    assert_eq!(printed(public), format!("PublicKey({name}, {} bytes)", K::PUBLIC_KEY_BYTES));
    assert_eq!(printed(&ciphertext), format!("Ciphertext({name}, {} bytes)", K::CIPHERTEXT_BYTES));
}

#[test]
fn scratch_prints_no_contents() {
    let printed = [0, 0xff].map(|byte| format!("{:?}", Scratch::new(&mut [byte; 8])));
    assert_eq!(printed[0], printed[1]);
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Error, Scratch<'_>, SharedSecret, codekem::Backend)>();
};
