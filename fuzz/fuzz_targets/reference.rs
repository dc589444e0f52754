//! The Goppa decoders against the slow reference, which accepts only by re-encrypting. The fuzzer chooses
//! the error's weight, and moves its ones to the edges of the code and onto the root zero.
#![no_main]

use std::sync::OnceLock;

use arbitrary::Arbitrary;
use codekem::mcbits::McBits;
use codekem::rand_core::Rng;
use codekem::{Ciphertext, PreparedKey, SecretKey, SharedSecret};
use codekem_fuzz::{Edit, Lanes, Pick, Place, Setting, edited, rng};
use slow::mcbits::{KeyPair, Parameters, ROWS};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    lanes: Lanes,
    /// How many ones of an honest error are removed.
    fewer: u8,
    /// The positions that are then flipped. `None` is that of the root zero.
    flips: Vec<Option<Place>>,
    edit: Option<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    macro_rules! run {
        ($($family:ident $scheme:ident,)*) => { $(run!($family: $scheme);)* };
        (mcbits: $scheme:ident) => { codekem_fuzz::dispatch!(input: mcbits $scheme,) };
        ($other:ident: $scheme:ident) => {};
    }
    codekem::with_schemes!(run);
});

/// The reference's keys, and the bytes of the secret one.
fn slow_keys(name: &str) -> &'static (KeyPair, Vec<u8>) {
    static KEYS: [OnceLock<(KeyPair, Vec<u8>)>; ROWS.len()] = [const { OnceLock::new() }; _];
    let row = ROWS.iter().position(|row| row.name() == name).unwrap();
    KEYS[row].get_or_init(|| {
        let keys = ROWS[row].generate(&[1; 32]);
        let secret = keys.secret_key();
        (keys, secret)
    })
}

fn mcbits<K: McBits>(input: &Input) {
    let ((slow, secret), rng) = (slow_keys(K::NAME), &mut rng(input.seed));
    let Parameters { n, t, .. } = slow.parameters;
    let mut error = slow.parameters.sample(&mut |bytes| rng.fill_bytes(bytes));
    error.truncate(t.saturating_sub(input.fewer.into()));
    let zero = slow.code.support.iter().position(|&alpha| alpha == 0);
    error.extend(input.flips.iter().filter_map(|place| place.map(|p| p.index(n)).or(zero)));

    let syndrome = edited(&slow.code.encode(&error), input.edit.as_slice());
    let Ok(ciphertext) = Ciphertext::<K>::from_bytes(syndrome) else { return };
    let expected = slow.decapsulate(ciphertext.as_bytes());

    let secret = SecretKey::<K, _>::from_bytes(secret).unwrap();
    input.setting.with_scratch_for(input.scheme.0, |scratch| {
        let prepared = secret.prepare_in(vec![0; K::PREPARED_KEY_BYTES], scratch).unwrap();
        let batch = input.lanes.spread(input.scheme.0, ciphertext.clone(), ciphertext.clone());
        let [mut shared, mut own] = [(); 2].map(|()| vec![SharedSecret::default(); batch.len()]);
        prepared.decapsulate_batch_in(&batch, &mut shared, scratch).unwrap();
        let keys = vec![&prepared; batch.len()];
        PreparedKey::<K>::decapsulate_batch_keys_in(&keys, &batch, &mut own, scratch).unwrap();
        let singly = [
            secret.decapsulate_in(&ciphertext, scratch).unwrap(),
            prepared.decapsulate_in(&ciphertext, scratch).unwrap(),
        ];
        assert!(singly.iter().chain(&shared).chain(&own).all(|s| s.expose_bytes() == &expected));
    });
}
