//! The backends of 32-bit processors give the bytes of this one's.

use codekem::{Backend, Ciphertext, Kem, Reusable, SecretKey};

use crate::fixtures::{Effort, Generator, Setting, is_goppa, key_pairs};
use crate::known_answers::{Answer, decapsulate, encapsulate, generate};

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => {$(
        tests_of! { $family $scheme: each_operation_gives_the_same_bytes }
    )*};
}
codekem::with_schemes!(instantiate);

/// Only the first scheme of each family runs without the multiplier, and Goppa codes use none.
fn settings<K: Kem>() -> impl Iterator<Item = Setting> {
    let both = Effort::of::<K>() == Effort::Full && !is_goppa::<K>();
    let backends = Backend::NARROW.into_iter().take(1 + usize::from(both));
    backends.map(|backend| Setting { backend, offset: 1, fill: None })
}

fn each_operation_gives_the_same_bytes<K: Kem>() {
    let (public, secret) = &key_pairs::<K>()[0];
    let (ciphertext, sent) = public.encapsulate(&mut Generator::seeded(5)).unwrap();
    let mut forged = ciphertext.as_bytes().to_vec();
    forged[0] ^= 1;
    let forged = Ciphertext::<K>::from_bytes(forged).unwrap();
    let key = || SecretKey::<K, _>::from_bytes(secret.expose_bytes()).unwrap();

    for setting in settings::<K>() {
        if Effort::of::<K>() == Effort::Full || !is_goppa::<K>() {
            let made = generate::<K>(setting, &mut Generator::seeded(0));
            assert!(made.0 == *public && made.1.expose_bytes() == secret.expose_bytes());
        }
        let answer = encapsulate(setting, (0, public), &mut Generator::seeded(5));
        assert_eq!(answer.ciphertext, ciphertext.as_bytes());
        assert_eq!(answer.secret, sent.expose_bytes());
        for ciphertext in [&ciphertext, &forged] {
            let received = setting.with_scratch(K::DECAPSULATE_SCRATCH_BYTES, |scratch| {
                key().decapsulate_once_in(ciphertext, scratch).unwrap()
            });
            assert_eq!(received.expose_bytes(), key().decapsulate_once(ciphertext).expose_bytes());
        }
    }
}

#[test]
fn prepared_keys_and_batches_give_the_same_secrets() {
    fn check<K: Reusable>() {
        let keys = Vec::from_iter(key_pairs::<K>()[..2].iter().map(|pair| pair.1.clone()));
        let answers: [Answer; 2] = [0, 1].map(|key| {
            let rng = &mut Generator::seeded(6);
            encapsulate(Setting::backends::<K>()[0], (key, &key_pairs::<K>()[key].0), rng)
        });
        settings::<K>().take(1).for_each(|setting| decapsulate(setting, &keys, &answers));
    }
    check::<codekem::mcbits::McBits2048_27>();
    check::<codekem::mceliece::McEliece348864pc>();
    check::<codekem::bike::BikeL1>();
    check::<codekem::hqc::Hqc1V5_1>();
}
