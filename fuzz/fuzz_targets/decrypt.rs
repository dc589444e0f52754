//! The decryption of section 6 of McBits. Every backend and every way gives the same verdict, only
//! an intact ciphertext opens, and a refused one is left as it was.
#![no_main]

use arbitrary::Arbitrary;
use codekem::mcbits::McBits;
use codekem_fuzz::{Edit, Lanes, Pick, Setting, edited, pair, prepared, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    lanes: Lanes,
    message: Vec<u8>,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    macro_rules! run {
        ($($family:ident $scheme:ident,)*) => { $(run!($family: $scheme);)* };
        (mcbits: $scheme:ident) => { codekem_fuzz::dispatch!(input: mcbits $scheme,) };
        ($other:ident: $scheme:ident) => {};
    }
    codekem::with_schemes!(run);
});

fn mcbits<K: McBits>(input: &Input) {
    let honest = [0, 1].map(|which| {
        let public = pair(input.scheme.0, which).0.typed::<K>().unwrap();
        K::encrypt(&public, &mut rng(input.seed), &input.message).unwrap()
    });
    let ciphertext = edited(&honest[0], &input.edits);
    let secret = pair(input.scheme.0, 0).1.typed::<K>().unwrap();
    let expected = K::decrypt(&secret, &ciphertext);
    assert_eq!(expected.as_ref().ok(), (ciphertext == honest[0]).then_some(&input.message));

    // The result that a verdict and its buffer amount to.
    let result = |verdict: Result<(), _>, buffer: &[u8]| {
        assert!(verdict.is_ok() || buffer == ciphertext);
        verdict.map(|()| buffer[K::OVERHEAD_BYTES..].to_vec())
    };
    input.setting.with_scratch_for(input.scheme.0, |scratch| {
        let keys = prepared::<K>(scratch);
        let mut buffer = ciphertext.clone();
        let verdict = K::decrypt_in(&secret, &mut buffer, scratch).map(drop);
        assert_eq!(result(verdict, &buffer), expected);
        let mut buffer = ciphertext.clone();
        let verdict = K::decrypt_prepared_in(&keys[0], &mut buffer, scratch).map(drop);
        assert_eq!(result(verdict, &buffer), expected);

        // The other lanes belong first to the same key, and then to the second.
        for (other, neighbour) in honest.iter().enumerate() {
            let mut buffers =
                input.lanes.spread(input.scheme.0, ciphertext.clone(), neighbour.clone());
            let mut verdicts = vec![Ok(()); buffers.len()];
            let outcome = if other == 0 {
                K::decrypt_batch_in(&keys[0], &mut buffers, &mut verdicts, scratch)
            } else {
                let keys = input.lanes.spread(input.scheme.0, &keys[0], &keys[1]);
                K::decrypt_batch_keys_in::<Vec<u8>>(&keys, &mut buffers, &mut verdicts, scratch)
            };
            outcome.unwrap();
            let results =
                verdicts.into_iter().zip(&buffers).map(|(verdict, buffer)| result(verdict, buffer));
            assert!(results.eq(input.lanes.spread(
                input.scheme.0,
                expected.clone(),
                Ok(input.message.clone())
            )));
        }
    });
}
