//! Which cases run at which sizes.

use super::Simulator;
use super::size::{Core, MODEST, PAPER, TINY};
use crate::Result;

/// For a slow simulator.
pub fn small(cases: &Simulator) -> Result {
    cases.exchanges(MODEST, 2)?;
    cases.stalls(TINY, 5)?;
    cases.resets(TINY, 37)
}

pub fn quick(cases: &Simulator) -> Result {
    cases.stalls(TINY, 50)?;
    cases.resets(TINY, 1)?;
    cases.near_misses(TINY, TINY.r)?;
    cases.near_misses(MODEST, 16)?;
    cases.dense_keys(TINY, 20)?;
    cases.dense_keys(MODEST, 2)?;
    cases.exchanges(MODEST, 20)?;
    cases.stalls(MODEST, 5)?;
    cases.exchanges(PAPER, 3)?;
    cases.stalls(PAPER, 1)?;
    cases.resets(PAPER, 45_000)
}

pub fn full(cases: &Simulator) -> Result {
    within_budget(cases.core, cases.exchanges(PAPER, 1000)?)?;
    cases.stalls(TINY, 2000)?;
    cases.resets(TINY, 1)?;
    cases.exchanges(MODEST, 1000)?;
    cases.stalls(MODEST, 100)?;
    cases.resets(MODEST, 53)?;
    cases.near_misses(MODEST, MODEST.r)?;
    cases.near_misses(PAPER, 30)?;
    cases.dense_keys(TINY, 1000)?;
    cases.dense_keys(MODEST, 20)?;
    cases.dense_keys(PAPER, 2)?;
    cases.stalls(PAPER, 5)?;
    cases.resets(PAPER, 4000)
}

/// The paper's decoders spend r cycles on the syndrome, which ours find during input. The budget
/// charges for them all the same.
fn within_budget(core: Core, mean: f64) -> Result {
    let (charged, budget) = match core {
        Core::Encoder => (mean, 4800.0),
        Core::Iterative => (mean + PAPER.r as f64, 29_000.0),
        Core::Parallel => (mean + PAPER.r as f64, 17_000.0),
    };
    anyhow::ensure!(charged <= budget, "{charged:.1} cycles are over the budget of {budget}");
    Ok(())
}
