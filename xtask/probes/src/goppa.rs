//! What only the schemes on Goppa codes can do.

use codekem::implement::Expansion;
use codekem::mceliece::{Encapsulation, McEliece};
use codekem::{Error, Kem, SecretKey};

use crate::Session;
use crate::kem::{self, Pair};
use crate::native::Keys;

/// Only their keys cost too much to be made again whenever they are needed.
pub fn is_goppa<K: Kem>() -> bool {
    K::ROW.pairing.is_some_and(|pairing| pairing.expansion == Expansion::Stored)
}

/// Larger schemes add no code of their own, only longer loops.
const fn is_small<K: Kem>() -> bool {
    K::PUBLIC_KEY_BYTES < 450_000
}

/// Enough to be bitsliced. Small schemes fill a word, and have a few more that are decoded singly.
pub const fn lanes<K: Kem>() -> usize {
    if is_small::<K>() { 256 + 3 } else { crate::mcbits::BATCH }
}

/// Two key pairs. A secret key starts with the seed of the attempt that succeeded, so key generation
/// from there takes one attempt.
pub fn generate<K: Kem>(session: &Session) -> [Pair<K>; 2] {
    let keys = session.keys(K::NAME, 0);
    let pairs = kem::generate_again::<K>(session, &keys.secret[..K::SEED_BYTES], &keys);
    if session.thorough || is_small::<K>() {
        kem::recover_and_validate(session, &pairs[0]);
        fail_an_attempt::<K>(session);
    }
    pairs
}

/// Validation makes exactly one attempt, here from a seed that key generation had to move on from.
fn fail_an_attempt<K: Kem>(session: &Session) {
    let mut tried = (0..8).map(|index| session.keys(K::NAME, index));
    let Some(Keys { seed, mut secret, .. }) = tried.find(|k| !k.secret.starts_with(&k.seed)) else {
        assert!(K::NAME.ends_with('f'), "only the f variants seldom fail");
        return;
    };
    secret[..seed.len()].copy_from_slice(&seed);
    let secret = SecretKey::<K>::from_bytes(session.concealed(&secret)).unwrap();
    let verdict = session.run_in("a failed attempt", K::GENERATE_SCRATCH_BYTES, |scratch| {
        secret.validate_in(scratch)
    });
    assert_eq!(verdict, Err(Error::InconsistentKey));
}

/// The chunks start and end at every sort of place within a row of the key.
pub fn encapsulate_in_chunks<K: McEliece>(session: &Session, Pair { public, secret }: &Pair<K>) {
    let mut rng = session.rng();
    let begun = [
        Some(session.run_in("Encapsulation::new_in", K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            Encapsulation::<K>::new_in(&mut rng, vec![0; K::ENCAPSULATION_STATE_BYTES], scratch)
        })),
        session.run_allocating("Encapsulation::new", || Encapsulation::new(&mut rng)),
    ];
    for mut encapsulation in begun.into_iter().flatten().map(Result::unwrap) {
        session.run("Encapsulation::update", || {
            public.as_bytes().chunks(1021).for_each(|chunk| encapsulation.update(chunk).unwrap());
        });
        let (ciphertext, sent) =
            session.run("Encapsulation::finish", || encapsulation.finish()).unwrap();
        let [sent, received] = [sent, secret.decapsulate(&ciphertext)]
            .map(|secret| session.watcher.reveal(secret.expose_bytes()));
        assert_eq!(sent, received);
    }
}
