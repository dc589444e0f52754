//! Making keys, and making ciphertexts. Every backend gives the same bytes. A key validates and gives
//! its public key if it is intact, and a Goppa key only then. BIKE's keys are the same in a batch as one
//! by one.
#![no_main]

use arbitrary::Arbitrary;
use codekem::bike::Bike;
use codekem::implement::{Calls, Expansion, Operations, Secret, random};
use codekem::{Error, Scratch};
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
    check(&input);
    macro_rules! run {
        ($($family:ident $scheme:ident,)*) => { $(run!($family: $scheme);)* };
        (bike: $scheme:ident) => { codekem_fuzz::dispatch!(input: bike $scheme,) };
        ($other:ident: $scheme:ident) => {};
    }
    codekem::with_schemes!(run);
});

fn check(input: &Input) {
    let (scheme, row) = (input.scheme.0, input.scheme.0.row());
    let (public, original) = scheme.generate(&mut rng(input.seed)).unwrap();
    let (ciphertext, sent) = public.encapsulate(&mut rng(input.seed)).unwrap();
    let (public, original) = (public.as_bytes(), original.expose_bytes());
    input.setting.with_scratch(row.scratch.generate.max(row.scratch.encapsulate), |scratch| {
        let [p, s, c] = [public, original, &ciphertext].map(|bytes| vec![0xff; bytes.len()]);
        let again = row
            .generate(&mut random(&mut rng(input.seed)), (p, s), scratch, |p, s| (p, s))
            .unwrap();
        assert!(again.0 == public && again.1.0 == original);
        let (send, rng) = (<dyn Operations>::encapsulate, &mut rng(input.seed));
        let again = row.encapsulate(send, public, &mut random(rng), c, scratch, |c| c).unwrap();
        assert!(again.0 == ciphertext && again.1.expose_bytes() == sent.expose_bytes());
    });

    // X25519 ignores some bits of its key, so an edit to a hybrid's need not be damage.
    let Some(pairing) = row.pairing else { return };
    let edited = edited(original, &input.edits);
    let (secret, intact) = (Secret::new(&edited[..]), edited == original);
    if row.check_secret_key(secret).is_err() {
        return;
    }
    let shows_damage = pairing.expansion == Expansion::Stored;
    let verdict = if intact || !shows_damage { Ok(()) } else { Err(Error::InconsistentKey) };
    let mut recovered = vec![0; public.len()];
    Scratch::on_heap(row.scratch.generate, |scratch| {
        assert_eq!(row.recover(secret, None, scratch), verdict);
        assert_eq!(row.recover(secret, Some(&mut recovered), scratch), verdict);
    });
    assert!(verdict.is_err() || row.check_public_key(&recovered).is_ok());
    assert!(!intact || recovered == public);
}

fn bike<K: Bike>(input: &Input) {
    let count = usize::from(input.count % 70);
    let (batch, rng) = (K::generate_batch(&mut rng(input.seed), count), &mut rng(input.seed));
    assert_eq!(batch.as_ref().map(Vec::len), Ok(count));
    for (public, secret) in batch.unwrap() {
        let single = K::generate(rng).unwrap();
        assert!(public == single.0 && secret.expose_bytes() == single.1.expose_bytes());
    }
}
