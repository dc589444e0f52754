//! Encapsulation to a Classic McEliece key that arrives in chunks. However the key is cut or edited,
//! it is refused exactly if the whole key is, and otherwise gives the same ciphertext and secret.
#![no_main]

use arbitrary::Arbitrary;
use codekem::PublicKey;
use codekem::mceliece::{Encapsulation, McEliece};
use codekem_fuzz::{Edit, Pick, Setting, edited, pair, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    /// The lengths of the first chunks. The rest of the key comes as one.
    lengths: Vec<u16>,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    macro_rules! run {
        ($($family:ident $scheme:ident,)*) => { $(run!($family: $scheme);)* };
        (mceliece: $scheme:ident) => { codekem_fuzz::dispatch!(input: mceliece $scheme,) };
        ($other:ident: $scheme:ident) => {};
    }
    codekem::with_schemes!(run);
});

fn mceliece<K: McEliece>(input: &Input) {
    let key = edited(pair(input.scheme.0, 0).0.as_bytes(), &input.edits);
    let expected = PublicKey::<K, _>::from_bytes(&key)
        .map(|public| public.encapsulate(&mut rng(input.seed)).unwrap())
        .map(|(ciphertext, secret)| (ciphertext, *secret.expose_bytes()));

    input.setting.with_scratch_for(input.scheme.0, |scratch| {
        let mut encapsulation = Encapsulation::<K>::new_in(
            &mut rng(input.seed),
            vec![0; K::ENCAPSULATION_STATE_BYTES],
            scratch,
        )
        .unwrap();
        let (mut rest, mut refused) = (&key[..], false);
        for length in input.lengths.iter().map(|&length| length.into()).chain([usize::MAX]) {
            let chunk = rest.split_off(..length.min(rest.len())).unwrap();
            let outcome = encapsulation.update(chunk);
            assert!(!refused || outcome.is_err(), "an error was forgotten");
            refused = outcome.is_err();
        }
        let result = encapsulation.finish().map(|(sent, secret)| (sent, *secret.expose_bytes()));
        assert!(!refused || result.is_err(), "an error was forgotten");
        assert_eq!(result, expected);
    });
}
