//! Random errors under random keys.

use core::ops::Range;

use codekem_core::{Error, Scratch};
use gf2m::Arena;

use super::draws::{Draws, invert};
use super::engine::{Engine, Observer};
use super::{Decoder, Event};
use crate::one_time::STACK;

struct Memory<'a> {
    supports: &'a mut [u32],
    error: &'a mut [u32],
    noise: &'a mut [u32],
    /// The bits in which the estimate differs from the error.
    wrong: &'a mut [u8],
}

impl Decoder {
    /// Runs each of the numbered `trials`, with a new key and a new error, and reports its number and
    /// the iterations that it took. `None` is a failure, which includes finding another error with
    /// the same syndrome.
    ///
    /// A trial depends on the settings, `seed` and its number alone, on every machine.
    pub fn simulate_vartime(
        &self,
        seed: u64,
        trials: Range<u64>,
        scratch: &mut Scratch<'_>,
        mut report: impl FnMut(u64, Option<u32>),
    ) -> Result<(), Error> {
        self.run_vartime(seed, trials, scratch, &mut |_| {}, &mut report)
    }

    /// Runs one trial of [`Decoder::simulate_vartime`], and shows every step.
    pub fn replay_vartime(
        &self,
        seed: u64,
        trial: u64,
        scratch: &mut Scratch<'_>,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Option<u32>, Error> {
        let end = trial.checked_add(1).ok_or(Error::Parameter("there is no trial 2^64 - 1"))?;
        let mut outcome = None;
        self.run_vartime(seed, trial..end, scratch, &mut observe, &mut |_, found| outcome = found)?;
        Ok(outcome)
    }

    pub(super) fn trial_room(&self) -> usize {
        let lists = [self.shape.w(), self.t, self.noise].map(Arena::room_for::<u32>);
        lists.iter().sum::<usize>() + Arena::room_for::<u8>(self.shape.n().div_ceil(8))
    }

    fn run_vartime(
        &self,
        seed: u64,
        trials: Range<u64>,
        scratch: &mut Scratch<'_>,
        observe: Observer<'_>,
        report: &mut dyn FnMut(u64, Option<u32>),
    ) -> Result<(), Error> {
        scratch.lend(self.scratch_bytes(), STACK.decapsulate, |backend, mut arena| {
            let [supports, error, noise] =
                [self.shape.w(), self.t, self.noise].map(|count| arena.take(count));
            let wrong = arena.take(self.shape.n().div_ceil(8));
            let mut memory = Memory { supports, error, noise, wrong };
            self.with_engine(backend, arena, &mut |engine| {
                for trial in trials.clone() {
                    let draws = &mut Draws::new(seed, trial);
                    report(trial, self.trial_vartime(engine, &mut memory, draws, observe));
                }
            });
            Ok(())
        })
    }

    fn trial_vartime(
        &self,
        engine: &mut dyn Engine,
        Memory { supports, error, noise, wrong }: &mut Memory<'_>,
        draws: &mut Draws,
        observe: Observer<'_>,
    ) -> Option<u32> {
        let shape = self.shape;
        wrong.fill(0);
        supports.chunks_mut(shape.d).for_each(|support| draws.distinct(support, shape.r, wrong));
        observe(Event::Key(supports));
        engine.reset(supports);

        let mut noise_weight = 0;
        if noise.is_empty() {
            draws.distinct(error, shape.n(), wrong);
        } else {
            for block in 0..shape.blocks {
                let [start, end] = [block, block + 1].map(|block| block * self.t / shape.blocks);
                draws.distinct(&mut error[start..end], shape.r, wrong);
                error[start..end].iter_mut().for_each(|p| *p += (block * shape.r) as u32);
            }
            for _ in 0..2 {
                draws.distinct(noise, shape.r, wrong);
                observe(Event::Noise(noise));
                noise.iter().for_each(|&check| engine.invert_check(check as usize));
            }
            noise_weight = engine.weight();
        }
        observe(Event::Error(error));
        engine.add_columns(supports, error);

        error.iter().for_each(|&position| invert(wrong, position as usize));
        let iterations =
            self.iterate_vartime(engine, supports, noise_weight, draws, &mut |event| {
                if let Event::Flip(position) = event {
                    invert(wrong, position as usize);
                }
                observe(event);
            });
        iterations.filter(|_| wrong.iter().fold(0, |any, byte| any | byte) == 0)
    }
}
