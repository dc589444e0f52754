//! The `pq-mceliece` crate as contenders, with whatever vector instructions it finds.

use std::hint::black_box;

use codekem::Kem;
use pq_mceliece::{Algorithm, DecapsulationKey, EncapsulationKey};

use crate::ours::LANES;
use crate::race::Contender;
use crate::rng;

fn algorithm<K: Kem>() -> Algorithm {
    K::NAME.parse().unwrap()
}

fn pair<K: Kem>() -> (EncapsulationKey, DecapsulationKey) {
    algorithm::<K>().generate_keypair(rng())
}

pub fn keygen<K: Kem>() -> Contender {
    let (algorithm, mut rng) = (algorithm::<K>(), rng());
    Contender::new(1, move || drop(black_box(algorithm.generate_keypair(&mut rng))))
}

pub fn encapsulate<K: Kem>() -> Contender {
    let ((public, _), mut rng) = (pair::<K>(), rng());
    Contender::new(1, move || drop(black_box(public.encapsulate(&mut rng).unwrap())))
}

pub fn decapsulate<K: Kem>() -> Contender {
    let ((public, secret), mut rng) = (pair::<K>(), rng());
    let traffic = Vec::from_iter((0..LANES).map(|_| public.encapsulate(&mut rng).unwrap()));
    assert!(secret.decapsulate(&traffic[0].0).unwrap() == traffic[0].1);
    let mut next = 0;
    Contender::new(1, move || {
        next = (next + 1) % LANES;
        black_box(secret.decapsulate(&traffic[next].0).unwrap());
    })
}
