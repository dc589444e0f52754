//! The decoder, pass by pass. A shared secret would hide a wrong threshold that still decodes.

extern crate std;

use std::vec::Vec;
use std::{format, vec};

use codekem_core::implement::{Operations, Work};
use gf2m::ring;
use lanes::{Arena, Backend, Secret};
use test_support::drbg::Drbg;
use test_support::hashes::sha3_256;
use test_support::vectors::records;

use super::{ROWS, Set};
use crate::code::ParityCheck;
use crate::decoder::{Decoder, Pass};

const LEVELS: [(&str, Set); 3] = [("l1", ROWS[0].set), ("l3", ROWS[1].set), ("l5", ROWS[2].set)];

fn with_arena<R>(body: impl FnOnce(Arena<'_>) -> R) -> R {
    Arena::with(&mut vec![0; 1 << 21], body)
}

#[derive(Debug, Default, PartialEq)]
struct Trace {
    /// Of the syndrome, before each pass and after the last.
    weights: Vec<u32>,
    thresholds: Vec<u32>,
    flips: Vec<u32>,
}

/// Also returns the encoding of the decoder's estimate.
fn trace(level: &Set, secret: &[u8], c0: &[u8], mut arena: Arena<'_>) -> (Trace, Vec<u8>) {
    let (code, ring, fields) = (&level.code, &level.code.ring, level.fields(Secret::new(secret)));
    let (sparse, prepared) =
        (ring.decode(fields.sparse.expose(), &mut arena), arena.take(code.prepared_words()));
    code.prepare(sparse, prepared);
    let key =
        ParityCheck { code, supports: level.read_supports(fields.supports, &mut arena), prepared };
    let (c0, previous) = (ring.decode(c0, &mut arena), ring.zeros(2, &mut arena));

    // Each round starts afresh, and stops one pass later.
    let mut trace = Trace::default();
    for passes in 0..=level.passes.len() {
        let mut arena = arena.scope();
        let (syndrome, error) = (ring.zeros(1, &mut arena), ring.zeros(2, &mut arena));
        ring.mul_add(syndrome, c0, &sparse[..ring.words()], arena.scope());
        let mut decoder = Decoder::new(key, syndrome, error, arena.scope());
        decoder.run(&level.passes[..passes]);
        let weight = decoder.residual_weight();
        trace.weights.push(weight);
        trace.thresholds.extend(level.passes.get(passes).map(|Pass(_, line)| line.at(weight)));
        ring::add(previous, error);
        trace.flips.extend((passes > 0).then(|| ring.weight(previous)));
        previous.copy_from_slice(error);
    }
    (trace, previous.chunks(ring.words()).flat_map(|half| ring.encoding(half).to_vec()).collect())
}

#[test]
fn thresholds_round_as_the_decimal_formula_does_at_every_weight() {
    let formulas =
        [(1_353_000_000, 697_220, 36), (1_525_880_000, 526_500, 52), (1_787_850_000, 402_312, 69)];
    for ((name, level), (offset, slope, floor)) in LEVELS.into_iter().zip(formulas) {
        for weight in 0..=1 << 16 {
            let line = floor.max(((offset + slope * u64::from(weight)) / 100_000_000) as u32);
            let thresholds = level.passes.map(|Pass(_, threshold)| threshold.at(weight));
            assert_eq!(
                thresholds,
                [line, floor + 1, floor + 1, line, line, line, line],
                "{name}, {weight}"
            );
        }
    }
}

#[test]
fn count_0_meets_its_checkpoints() {
    let checkpoints = [
        (
            [4804, 4281, 4281, 3306, 0, 0, 0, 0],
            [47, 37, 37, 36, 36, 36, 36],
            [21, 0, 43, 72, 0, 0, 0],
        ),
        (
            [9943, 8809, 8809, 8057, 497, 0, 0, 0],
            [67, 53, 53, 57, 52, 52, 52],
            [32, 0, 26, 136, 5, 0, 0],
        ),
        (
            [17010, 15184, 15184, 13278, 0, 0, 0, 0],
            [86, 70, 70, 71, 69, 69, 69],
            [46, 0, 52, 168, 0, 0, 0],
        ),
    ];
    for ((name, level), (weights, thresholds, flips)) in LEVELS.into_iter().zip(checkpoints) {
        let (mut drbg, bytes) = (Drbg::for_count(0), level.code.ring.bytes());
        let [mut seed, mut public, mut secret, mut ciphertext] =
            [64, bytes, level.secret_key_bytes(), bytes + 32].map(|n| vec![0; n]);
        drbg.fill(&mut seed);
        with_arena(|arena| {
            level.generate_all(Secret::new(&seed), &mut public, Secret::new_mut(&mut secret), arena)
        });
        let random = &mut |bytes: &mut [u8]| {
            drbg.fill(bytes);
            Ok(())
        };
        with_arena(|arena| {
            level.encapsulate(
                &public,
                random,
                &mut ciphertext,
                Work { backend: Backend::detect(), arena },
            )
        })
        .unwrap();

        let expected =
            Trace { weights: weights.into(), thresholds: thresholds.into(), flips: flips.into() };
        for backend in Backend::available() {
            let found =
                with_arena(|arena| trace(&level.on(backend), &secret, &ciphertext[..bytes], arena));
            assert_eq!(found.0, expected, "{name}, {backend}");
        }
    }
}

#[test]
fn the_vector_files_hold() {
    for (name, level) in LEVELS {
        let Some(counts) = records(&format!("bike/bike_{name}.txt")) else { return };
        for record in records(&format!("bike/bike_{name}_decoder.txt")).unwrap() {
            let [weights, thresholds, flips] =
                ["syndrome_weights", "thresholds", "flips"].map(|key| {
                    let bytes = record.bytes(&format!("{key}_be16"));
                    bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&pair| u16::from_be_bytes(pair).into())
                        .collect()
                });
            let (count, expected) = (record.number("count"), Trace { weights, thresholds, flips });
            let (secret, c0) = (counts[count].bytes("sk"), record.bytes("c0"));
            for backend in Backend::available() {
                let (found, estimate) =
                    with_arena(|arena| trace(&level.on(backend), &secret, &c0, arena));
                let context = (name, count, record.text("case"), backend.name());
                assert_eq!(found, expected, "{context:?}");
                assert_eq!(record.bytes("output_sha3_256"), sha3_256(&estimate), "{context:?}");
            }
        }
    }
}
