//! Decapsulation. Every backend and every way gives the same secret, which is the sender's exactly
//! if the ciphertext is intact, and the other lanes of a batch are not disturbed.
#![no_main]

use arbitrary::Arbitrary;
use codekem::implement::{Calls, Keys, Secret};
use codekem::{Reuse, Scratch, SharedSecret};
use codekem_fuzz::{Edit, Lanes, Pick, Setting, edited, pair, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    seed: u64,
    setting: Setting,
    lanes: Lanes,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| check(&input));

fn check(input: &Input) {
    let (scheme, row) = (input.scheme.0, input.scheme.0.row());
    let exchange = |which| pair(scheme, which).0.encapsulate(&mut rng(input.seed)).unwrap();
    let secret = |which| Secret::new(pair(scheme, which).1.expose_bytes());
    let (honest, sent) = exchange(0);
    let ciphertext = edited(&honest, &input.edits);
    if scheme.check_ciphertext(&ciphertext).is_err() {
        return;
    }
    let open = |scratch: &mut Scratch<'_>| {
        *row.decapsulate(secret(0), &ciphertext, scratch).unwrap().expose_bytes()
    };
    let expected = Scratch::on_heap(row.scratch.decapsulate, open);
    assert_eq!(&expected == sent.expose_bytes(), ciphertext == honest);

    input.setting.with_scratch_for(scheme, |scratch| {
        assert_eq!(open(scratch), expected);
        if row.reuse == Reuse::Never {
            return;
        }
        let prepared = [0, 1].map(|which| {
            row.prepare(secret(which), vec![0; row.bytes.prepared_key], scratch, |tables| tables)
                .unwrap()
        });
        let key = prepared[0].view();
        assert_eq!(
            row.decapsulate_prepared(key, &ciphertext, scratch).unwrap().expose_bytes(),
            &expected
        );

        // The other lanes belong first to the same key, and then to the second.
        let keys = input.lanes.spread(scheme, key, prepared[1].view());
        for other in [0, 1] {
            let (neighbour, sent) = exchange(other);
            let ciphertexts = input.lanes.spread(scheme, &ciphertext, &neighbour);
            let mut secrets = vec![SharedSecret::default(); ciphertexts.len()];
            let key_of = |lane: usize| keys[lane];
            let keys = if other == 0 { Keys::Shared(key) } else { Keys::PerLane(&key_of) };
            row.decapsulate_batch(keys, &ciphertexts, &mut secrets, scratch).unwrap();
            let expected = input.lanes.spread(scheme, &expected, sent.expose_bytes());
            assert!(secrets.iter().map(SharedSecret::expose_bytes).eq(expected));
        }
    });
}
