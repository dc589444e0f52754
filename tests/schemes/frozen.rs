//! The bytes behind a name never change. A new scheme adds lines to `frozen.txt`; none is edited.

use codekem::Kem;
use sha2::{Digest, Sha256};

use crate::fixtures::{Generator, key_pairs};

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => {$(
        tests_of! { $family $scheme: keys_and_encapsulations_are_frozen }
    )*};
}
codekem::with_schemes!(instantiate);
with_hybrids!(instantiate);

pub fn check(name: &str, subject: &str, runs: Sha256) {
    let digest: String = runs.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    let label = format!("{name} {subject} ");
    let frozen = include_str!("frozen.txt").lines().find_map(|line| line.strip_prefix(&label));
    assert_eq!(frozen, Some(&*digest), "computed: {label}{digest}");
}

fn keys_and_encapsulations_are_frozen<K: Kem>() {
    let (mut runs, rng) = (Sha256::new(), &mut Generator::seeded(8));
    for (public, secret) in key_pairs::<K>() {
        runs.update(public);
        runs.update(secret.expose_bytes());
        for _ in 0..100 {
            let (ciphertext, shared) = public.encapsulate(rng).unwrap();
            runs.update(ciphertext);
            runs.update(shared.expose_bytes());
        }
    }
    check(K::NAME, "kem", runs);
}
