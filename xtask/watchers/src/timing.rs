//! The test of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?".
//!
//! One class of decapsulations has a fixed key and an honest ciphertext. The other has either of two keys,
//! and a random ciphertext. Welch's t says whether their times differ.

use std::hint::black_box;
use std::time::{Duration, Instant};

use probes::Noise;

use crate::cases::Cases;
use crate::planted;

const LEAST_SAMPLES: usize = 400;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// Interruptions make a long tail, so the test also runs on these shares of the quickest samples.
const PERCENTILES: [usize; 5] = [30, 50, 70, 90, 100];

pub fn run(mut cases: Cases, planted: bool) {
    let (noise, start) = (&mut Noise(3), Instant::now());
    let (keys, honest, sent) =
        (cases.keys.clone(), cases.honest.clone(), *cases.sent.expose_bytes());
    let (mut key, mut ciphertext) = (keys[0].clone(), honest.clone());
    let mut samples = Vec::with_capacity(1 << 20);
    while samples.len() < LEAST_SAMPLES || start.elapsed() < LEAST_TIME {
        // Both classes are prepared by the same instructions, which leave the caches alike.
        let bits = noise.bits();
        let (is_random, other_key) = (bits & 1, bits & bits >> 1 & 1);
        noise.fill(&mut ciphertext);
        key.copy_from_slice(&keys[1]);
        gf2m::Mask::is_zero(is_random).copy_bytes(&mut ciphertext, &honest);
        gf2m::Mask::is_zero(other_key).copy_bytes(&mut key, &keys[0]);
        cases.load(&key, &ciphertext);

        let before = Instant::now();
        let secret = black_box(cases.decapsulate());
        if planted && *secret.expose_bytes() == sent {
            planted::linger_vartime(u8::MAX);
        }
        samples.push((before.elapsed().as_nanos() as f64, is_random == 1));
    }
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let scores = PERCENTILES.map(|share| welch(&samples[..samples.len() * share / 100]).abs());
    println!(
        "{} samples\n{:.1} as the largest t",
        samples.len(),
        scores.into_iter().fold(0.0, f64::max)
    );
}

fn welch(samples: &[(f64, bool)]) -> f64 {
    let [(mean, spread), (other_mean, other_spread)] = [false, true].map(|class| {
        let times = || samples.iter().filter(|sample| sample.1 == class).map(|sample| sample.0);
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    // If one class is missing from the quickest samples, the two differ beyond doubt.
    let score = (mean - other_mean) / (spread + other_spread).sqrt();
    if score.is_nan() { f64::INFINITY } else { score }
}
