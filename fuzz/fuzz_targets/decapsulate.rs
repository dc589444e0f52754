//! Decapsulation. Every backend and every way gives the same secret, which is the sender's exactly
//! if the ciphertext is intact, and the other lanes of a batch are not disturbed.
#![no_main]

use arbitrary::Arbitrary;
use codekem::{Ciphertext, Kem, PreparedKey, Reusable, SecretKey, SharedSecret};
use codekem_fuzz::{Edit, Lanes, Pick, Setting, edited, pair, prepared, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    lanes: Lanes,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    macro_rules! run {
        ($($schemes:tt)*) => { codekem_fuzz::dispatch!(input, with hybrids: $($schemes)*) };
    }
    codekem::with_schemes!(run);
});

use one_time as cake;
use one_time as ouroboros;
use one_time as qcmdpc_mceliece;
use reusable as bike;
use reusable as hqc;
use reusable as mcbits;
use reusable as mceliece;

fn one_time<K: Kem>(input: &Input) {
    let (public, secret) = pair(input.scheme.0, 0);
    let (honest, sent) = public.encapsulate(&mut rng(input.seed)).unwrap();
    let Ok(ciphertext) = Ciphertext::<K>::from_bytes(edited(&honest, &input.edits)) else { return };
    let secret = || SecretKey::<K, _>::from_bytes(secret.expose_bytes()).unwrap();
    let expected = *secret().decapsulate_once(&ciphertext).expose_bytes();
    assert_eq!(&expected == sent.expose_bytes(), ciphertext.as_bytes() == honest);
    input.setting.with_scratch(K::DECAPSULATE_SCRATCH_BYTES, |scratch| {
        let received = secret().decapsulate_once_in(&ciphertext, scratch).unwrap();
        assert_eq!(received.expose_bytes(), &expected);
    });
}

fn reusable<K: Reusable>(input: &Input) {
    let honest = [0, 1].map(|which| {
        let public = pair(input.scheme.0, which).0.typed::<K>().unwrap();
        public.encapsulate(&mut rng(input.seed)).unwrap()
    });
    let Ok(ciphertext) = Ciphertext::<K>::from_bytes(edited(honest[0].0.as_bytes(), &input.edits))
    else {
        return;
    };
    let secret = pair(input.scheme.0, 0).1.typed::<K>().unwrap();
    let expected = *secret.decapsulate(&ciphertext).expose_bytes();
    assert_eq!(&expected == honest[0].1.expose_bytes(), ciphertext == honest[0].0);

    input.setting.with_scratch_for::<K, _>(|scratch| {
        let keys = prepared::<K>(scratch);
        assert_eq!(secret.decapsulate_in(&ciphertext, scratch).unwrap().expose_bytes(), &expected);
        assert_eq!(keys[0].decapsulate_in(&ciphertext, scratch).unwrap().expose_bytes(), &expected);

        // The other lanes belong first to the same key, and then to the second.
        for (other, (neighbour, sent)) in honest.iter().enumerate() {
            let ciphertexts = input.lanes.spread::<K, _>(ciphertext.clone(), neighbour.clone());
            let mut secrets = vec![SharedSecret::default(); ciphertexts.len()];
            let outcome = if other == 0 {
                keys[0].decapsulate_batch_in(&ciphertexts, &mut secrets, scratch)
            } else {
                let keys = input.lanes.spread::<K, _>(&keys[0], &keys[1]);
                PreparedKey::<K>::decapsulate_batch_keys_in(
                    &keys,
                    &ciphertexts,
                    &mut secrets,
                    scratch,
                )
            };
            outcome.unwrap();
            let expected = input.lanes.spread::<K, _>(&expected, sent.expose_bytes());
            assert!(secrets.iter().map(SharedSecret::expose_bytes).eq(expected));
        }
    });
}
