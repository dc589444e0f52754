//! Decapsulations whose instructions callgrind counts.

use std::hint::black_box;

use probes::Noise;

use crate::cases::Cases;
use crate::planted;

/// An honest ciphertext, a random one, all zeros and all ones, and then the first under another key.
pub fn run(mut cases: Cases, planted: bool) {
    let (keys, honest) = (cases.keys.clone(), cases.honest.clone());
    let [random, zeros, ones] =
        [Noise(2).bytes(honest.len()), vec![0; honest.len()], vec![0xff; honest.len()]];
    // The first call also detects the processor's features.
    assert_eq!(cases.decapsulate().expose_bytes(), cases.sent.expose_bytes());
    for (key, ciphertext) in [(0, &honest), (0, &random), (0, &zeros), (0, &ones), (1, &honest)] {
        cases.load(&keys[key], ciphertext);
        counted_call(&mut cases, black_box(planted));
    }
}

#[allow(unsafe_code, reason = "callgrind is given this name")]
#[unsafe(no_mangle)]
#[inline(never)]
fn counted_call(cases: &mut Cases, planted: bool) {
    let secret = black_box(cases.decapsulate());
    if planted {
        planted::linger_vartime(secret.expose_bytes()[0]);
    }
}
