//! Trials on every core, in rounds. Each round ends with no gap among the finished trials, so a
//! checkpoint needs only their counts.

use std::num::NonZero;
use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use codekem::Scratch;
use codekem_files::{At, Result};
use codekem_lab::Decoder;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::checkpoint::Checkpoint;
use super::run::{Point, Run};
use super::tally::Tally;

/// Rounds double until they take this long.
const ROUND: Duration = Duration::from_millis(400);
/// Enough that threads wait little for each other at the end of a round.
const BATCHES_PER_THREAD: u64 = 64;
/// Saves come after a tenth of the time so far, within these limits.
const SAVE_INTERVAL: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(60)];

const TEMPLATE: &str = "{msg} {wide_bar} {human_pos}/{human_len} trials, {eta} left";

/// Runs what is left of each point, and reports it.
pub fn complete(
    run: &mut Run,
    decoders: &[Decoder],
    threads: Option<u16>,
    mut checkpoint: Option<Checkpoint<'_>>,
    mut report: impl FnMut(&Point) -> Result,
) -> Result {
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let threads = threads.map_or_else(cores, usize::from);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().at("cannot start threads")?;
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::new(run.total()).with_style(style).with_position(run.done());
    bar.reset_eta();

    let (range, start) = (run.range(), Instant::now());
    let mut save = |run: &Run| checkpoint.as_mut().map_or(Ok(()), |file| file.save(run));
    let mut saved = start;
    for (index, decoder) in decoders.iter().enumerate() {
        let label = &run.points[index].label;
        bar.set_message(format!("{} r={} t={}", label.name(), label.get("r"), label.get("t")));
        let mut next = range.start + run.points[index].tally.trials();
        let mut length = threads as u64;
        while next < range.end {
            let (trials, began) = (next..range.end.min(next + length), Instant::now());
            next = trials.end;
            run.points[index].tally.add(&round(&pool, decoder, run.seed, trials, &bar));
            if began.elapsed() < ROUND {
                length *= 2;
            }
            let interval = (start.elapsed() / 10).clamp(SAVE_INTERVAL[0], SAVE_INTERVAL[1]);
            if saved.elapsed() >= interval {
                save(run)?;
                saved = Instant::now();
            }
        }
        if let Err(failure) = bar.suspend(|| report(&run.points[index])) {
            return save(run).and(Err(failure));
        }
    }
    save(run)
}

fn round(
    pool: &ThreadPool,
    decoder: &Decoder,
    seed: u64,
    trials: Range<u64>,
    bar: &ProgressBar,
) -> Tally {
    let length = trials.end - trials.start;
    let batches = length.min(BATCHES_PER_THREAD * pool.current_num_threads() as u64);
    let run_batch = |memory: &mut Vec<u8>, batch: u64| {
        let [start, end] = [batch, batch + 1].map(|i| trials.start + i * length / batches);
        let (scratch, mut tally) = (&mut Scratch::new(memory), Tally::default());
        decoder
            .simulate_vartime(seed, start..end, scratch, |trial, found| tally.record(trial, found))
            .expect("the scratch has the decoder's size");
        bar.inc(end - start);
        tally
    };
    pool.install(|| {
        let memory = || vec![0; decoder.scratch_bytes()];
        let tallies = (0..batches).into_par_iter().map_init(memory, run_batch);
        tallies.reduce(Tally::default, |mut sum, part| {
            sum.add(&part);
            sum
        })
    })
}
