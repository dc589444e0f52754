//! Other libraries as contenders. Whichever way ours decapsulates, they do it in the one that they have.

use std::hint::black_box;

use hqc_kem::{HqcKem, HqcParams};
use x25519_dalek::{PublicKey, StaticSecret};

use crate::c::{self, Peer};
use crate::interop::Partner;
use crate::race::{Contender, LANES};
use crate::rng;
use crate::table::Operation::{self, Encapsulate, Keygen};

/// A C library's buffers are allocated beforehand.
pub fn in_c(mut peer: Peer, operation: Operation) -> Contender {
    let (mut public, mut secret) = drawing(|| peer.generate());
    let (mut ciphertexts, sent): (Vec<_>, Vec<_>) =
        (0..LANES).map(|_| drawing(|| peer.encapsulate(&public))).unzip();
    assert_eq!(peer.decapsulate(&secret, &ciphertexts[0]), sent[0]);
    match operation {
        Keygen => Contender::new(move || peer.generate_in(&mut public, &mut secret)),
        Encapsulate => Contender::new(move || peer.encapsulate_in(&public, &mut ciphertexts[0])),
        _ => Contender::opening(
            ciphertexts,
            |it| it == sent[0],
            move |it| peer.decapsulate(&secret, it),
        ),
    }
}

/// Runs an operation that draws randomness, which must come from the cheap generator.
fn drawing<T>(operation: impl FnOnce() -> T) -> T {
    let (before, result) = (c::random_requests(), operation());
    assert!(c::random_requests() > before, "the library uses a generator of its own");
    result
}

/// The `hqc-kem` crate follows an earlier version, so it serves for timing only. Its secret key holds the
/// public key, as our prepared one does.
pub fn hqc<P: HqcParams>(operation: Operation) -> Contender {
    let mut rng = rng();
    let (public, secret) = HqcKem::<P>::generate_key(&mut rng);
    let (ciphertexts, sent): (_, Vec<_>) = (0..LANES).map(|_| public.encapsulate(&mut rng)).unzip();
    match operation {
        Keygen => Contender::new(move || HqcKem::<P>::generate_key(&mut rng)),
        Encapsulate => Contender::new(move || public.encapsulate(&mut rng)),
        _ => Contender::opening(ciphertexts, |it| it == sent[0], move |it| secret.decapsulate(it)),
    }
}

/// The `pq-mceliece` crate, with whatever vector instructions it finds.
pub fn mceliece(name: &str, operation: Operation) -> Contender {
    let (algorithm, mut rng) = (name.parse::<pq_mceliece::Algorithm>().unwrap(), rng());
    let (public, secret) = algorithm.generate_keypair(&mut rng);
    let (ciphertexts, sent): (_, Vec<_>) =
        (0..LANES).map(|_| public.encapsulate(&mut rng).unwrap()).unzip();
    let open = move |ciphertext: &_| secret.decapsulate(ciphertext).unwrap();
    match operation {
        Keygen => Contender::new(move || algorithm.generate_keypair(&mut rng)),
        Encapsulate => Contender::new(move || public.encapsulate(&mut rng).unwrap()),
        _ => Contender::opening(ciphertexts, |it| it == sent[0], open),
    }
}

/// `COUNT` agreements as one operation: the yardstick where a scheme has no other implementation.
pub fn x25519<const COUNT: usize>() -> Contender {
    let mut rng = rng();
    let secret = StaticSecret::random_from_rng(&mut rng);
    let public = PublicKey::from(&StaticSecret::random_from_rng(&mut rng));
    Contender::new(move || {
        for _ in 0..COUNT {
            black_box(black_box(&secret).diffie_hellman(black_box(&public)));
        }
    })
}

pub fn hash<H: sha2::Digest>() -> Contender {
    let message = crate::message();
    Contender::new(move || H::digest(black_box(&message)))
}
