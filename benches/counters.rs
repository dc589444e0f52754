//! Tables 4 and 5 of Drucker and Gueron's toolbox: CountUPC for one block, in microseconds.
//!
//! `cargo bench --bench counters` prints a Markdown table. The variants take turns,
//! so that a busy moment spoils none of them.

use std::hint::black_box;
use std::time::Instant;

use codekem::toolbox::{ByteCounter, Prf};
use codekem::{Backend, Error};

/// r, the weight w and the number w′ of fake positions. Table 4 gives no weights, so each r takes the w
/// of the nearest published code, and the w′ that Table 2 pairs with it.
const ROWS: [(usize, usize, usize); 7] = [
    (20_483, 161, 108),
    (22_511, 155, 111),
    (22_531, 155, 111),
    (32_719, 137, 124),
    (32_749, 137, 124),
    (32_771, 137, 124),
    (36_821, 137, 124),
];
/// Reduced Weight's α.
const ALPHA: usize = 5;
const ROUNDS: usize = 1000;

/// The lowest deciles of CountUPC and of its fake-index form, and of both with Reduced Weight.
fn time((r, w, fakes): (usize, usize, usize)) -> Result<[f64; 4], Error> {
    let mut prf = Prf::new(&[1; 32]);
    let (mut syndrome, mut positions) = (vec![0; r.div_ceil(8)], vec![0; w + fakes]);
    prf.bits(&mut syndrome, r)?;
    prf.weight_list_vartime(&mut positions, r)?;
    let real: Vec<bool> = (0..w + fakes).map(|i| i < w).collect();
    let (mut memory, mut counters) = (vec![0; ByteCounter::memory_bytes(r)], vec![0; r]);
    let counter = ByteCounter::new(Backend::detect(), r, &syndrome, &mut memory)?;

    let mut samples = [const { Vec::new() }; 4];
    for _ in 0..ROUNDS {
        for (variant, samples) in samples.iter_mut().enumerate() {
            let (skipped, counters) = (variant / 2 * ALPHA, black_box(&mut counters));
            let start = Instant::now();
            if variant % 2 == 0 {
                counter.count_vartime(&positions[skipped..w], counters)?;
            } else {
                let (positions, real) = (&positions[skipped..], &real[skipped..]);
                counter.count_with_fake_indices_vartime(positions, real, counters)?;
            }
            samples.push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    Ok(samples.map(|mut samples| *samples.select_nth_unstable_by(ROUNDS / 10, f64::total_cmp).1))
}

fn main() -> Result<(), Error> {
    println!("Backend: {}. Microseconds, and the gain from Reduced Weight.\n", Backend::detect());
    println!("| r | w, w′ | CountUPC | Fake indices | Reduced Weight | Both |");
    println!("|---|---|--:|--:|--:|--:|");
    for row @ (r, w, fakes) in ROWS {
        let [plain, fake, reduced, both] = time(row)?;
        let gain = |before: f64, after: f64| format!("{after:.1} ({:.2}×)", before / after);
        let (reduced, both) = (gain(plain, reduced), gain(fake, both));
        println!("| {r} | {w}, {fakes} | {plain:.1} | {fake:.1} | {reduced} | {both} |");
    }
    Ok(())
}
