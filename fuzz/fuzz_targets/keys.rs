//! Making keys, and making ciphertexts. Every backend gives the same bytes. A key validates and gives
//! its public key if it is intact, and a Goppa key only then. BIKE's keys are the same in a batch as one
//! by one.
#![no_main]

use arbitrary::Arbitrary;
use codekem::bike::Bike;
use codekem::{Error, Kem, PublicKey, SecretKey};
use codekem_fuzz::{Edit, Pick, Setting, edited, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    count: u8,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    macro_rules! run {
        ($($schemes:tt)*) => { codekem_fuzz::dispatch!(input: $($schemes)*) };
    }
    codekem::with_schemes!(run);
});

use any as cake;
use any as hqc;
use any as ouroboros;
use any as qcmdpc_mceliece;
use goppa as mcbits;
use goppa as mceliece;

fn any<K: Kem>(input: &Input) {
    check::<K>(input, Ok(()));
}

fn goppa<K: Kem>(input: &Input) {
    check::<K>(input, Err(Error::InconsistentKey));
}

fn check<K: Kem>(input: &Input, verdict_on_damage: Result<(), Error>) {
    let (public, original) = K::generate(&mut rng(input.seed)).unwrap();
    let (ciphertext, sent) = public.encapsulate(&mut rng(input.seed)).unwrap();
    let bytes = K::GENERATE_SCRATCH_BYTES.max(K::ENCAPSULATE_SCRATCH_BYTES);
    input.setting.with_scratch(bytes, |scratch| {
        let [p, s, c] =
            [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES, K::CIPHERTEXT_BYTES].map(|n| vec![0xff; n]);
        let again = K::generate_in(&mut rng(input.seed), p, s, scratch).unwrap();
        assert!(again.0 == public && again.1.expose_bytes() == original.expose_bytes());
        let again = public.encapsulate_in(&mut rng(input.seed), c, scratch).unwrap();
        assert!(again.0 == ciphertext && again.1.expose_bytes() == sent.expose_bytes());
    });

    let Ok(secret) = SecretKey::<K>::from_bytes(edited(original.expose_bytes(), &input.edits))
    else {
        return;
    };
    let intact = secret.expose_bytes() == original.expose_bytes();
    let verdict = if intact { Ok(()) } else { verdict_on_damage };
    assert_eq!(secret.validate(), verdict);
    match secret.recover_public_key() {
        Ok(recovered) => {
            assert!(verdict.is_ok() && (!intact || recovered == public));
            PublicKey::<K>::from_bytes(recovered.into_bytes()).unwrap();
        }
        Err(error) => assert_eq!(Err(error), verdict),
    }
}

fn bike<K: Bike>(input: &Input) {
    any::<K>(input);
    let count = usize::from(input.count % 70);
    let (batch, rng) = (K::generate_batch(&mut rng(input.seed), count), &mut rng(input.seed));
    assert_eq!(batch.as_ref().map(Vec::len), Ok(count));
    for (public, secret) in batch.unwrap() {
        let single = K::generate(rng).unwrap();
        assert!(public == single.0 && secret.expose_bytes() == single.1.expose_bytes());
    }
}
