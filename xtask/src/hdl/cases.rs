//! What each core is put through, in the compiled benches.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail, ensure};
use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use super::exchange::Key;
use super::job::Job;
use super::model;
use super::size::{Core, Size};
use crate::Result;
use crate::process::{self, Execute, shell};

/// The exchanges in one script, which takes 30 kB for each at the paper's size.
const BATCH: usize = 100;

pub struct Simulator<'a> {
    /// The program, and its first arguments.
    pub command: &'a [String],
    /// Where scripts go. The last one stays, so that a failure can be run again.
    pub folder: &'a Path,
    pub core: Core,
}

impl Simulator<'_> {
    /// The bench's line for each job. The core is not reset between them.
    fn run(&self, size: Size, jobs: &[Job]) -> Result<Vec<String>> {
        let script = self.folder.join(format!("{}.script", self.core.name()));
        shell().write_file(&script, jobs.iter().map(Job::script).collect::<String>())?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).arg(format!("+script={}", script.display()));
        command.args([format!("+core={}", self.core as usize), format!("+r={}", size.r)]);
        let output = command.capture()?;
        let [text, errors] = process::text(&output);
        let lines: Vec<String> = text.lines().take(jobs.len()).map(str::to_owned).collect();
        let end = text.get(text.len().saturating_sub(400)..).unwrap_or(&text);
        let finished = output.status.success() && lines.len() == jobs.len();
        ensure!(finished, "{command:?} stopped ({}):\n{end}{errors}", output.status);
        Ok(lines)
    }

    /// Checks every line, and returns the cycle counts.
    fn check(&self, size: Size, jobs: &[Job]) -> Result<Vec<Option<usize>>> {
        let checked = jobs.iter().zip(self.run(size, jobs)?).map(|(job, line)| job.check(&line));
        checked.enumerate().map(|(i, it)| it.context(format!("r = {}, job {i}", size.r))).collect()
    }

    /// Exchanges under a fresh key each. A decoder takes each in both modes. Returns the mean cycles,
    /// with the early stop.
    pub fn exchanges(&self, size: Size, count: usize) -> Result<f64> {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let (mut early, mut fixed, mut failures) = (Vec::new(), BTreeSet::new(), 0);
        for first in (0..count).step_by(BATCH) {
            let mut jobs = Vec::new();
            for i in first..count.min(first + BATCH) {
                let key = Key::generate(size, rng)?;
                let exchange = key.exchange(size.t, rng)?;
                let job = |vartime| Job::new(self.core, size, &key, &exchange, vartime);
                let pair = [job(true), job(false).without_key()];
                if self.core != Core::Encoder {
                    let [a, b] = pair.each_ref().map(|job| job.output.as_ref());
                    let is_right = a == b && a.is_none_or(|message| *message == exchange.message);
                    ensure!(is_right, "exchange {i} decodes to another message");
                    failures += usize::from(a.is_none());
                }
                jobs.extend(pair);
            }
            for pair in self.check(size, &jobs)?.chunks(2) {
                early.extend(pair[0]);
                fixed.extend(pair[1]);
            }
        }
        let [fixed] = Vec::from_iter(fixed)[..] else { bail!("the fixed latency varies") };
        ensure!(failures <= count / size.exchanges_per_failure, "{failures} of {count} failed");
        let mean = early.iter().sum::<usize>() as f64 / count as f64;
        let figures = match self.core {
            Core::Encoder => format!("{fixed} cycles"),
            _ => format!("{failures} undecoded; {fixed} cycles, or a mean of {mean:.1} in vartime"),
        };
        self.report(size, &format!("{count} exchanges: {figures}"));
        Ok(mean)
    }

    /// Words from intact to hopeless, one after another, with stalls and with changes of key.
    pub fn stalls(&self, size: Size, keys: usize) -> Result {
        let rng = &mut ChaCha8Rng::seed_from_u64(2);
        let mut jobs = Vec::new();
        for k in 0..keys {
            let key = Key::generate(size, rng)?;
            for (i, t) in [size.t, size.r / 2, 0, size.t * 3 / 2].into_iter().enumerate() {
                let vartime = (k + i / 2) % 2 == 1;
                let job = Job::new(self.core, size, &key, &key.exchange(t, rng)?, vartime);
                let pause_at = rng.next_u32() as usize % job.clocks(size);
                let job = job.stalled([30, 60, 1, 0, 90][(k + i) % 5], Some(pause_at));
                jobs.push(if i == 0 { job } else { job.without_key() });
            }
        }
        let failures = jobs.iter().filter(|job| job.output.is_none()).count();
        let is_mixed = self.core == Core::Encoder || (1..jobs.len()).contains(&failures);
        ensure!(is_mixed, "the stalled words must have both outcomes");
        self.check(size, &jobs)?;
        self.report(size, &format!("{} words with stalls, {failures} refused", jobs.len()));
        Ok(())
    }

    /// A decoder must refuse a syndrome with a single bit set, at `count` places around the point where
    /// the register wraps. Random words leave too many bits set to show a gap in the zero test.
    pub fn near_misses(&self, size: Size, count: usize) -> Result {
        if self.core == Core::Encoder {
            return Ok(());
        }
        let key = Key::generate(size, &mut ChaCha8Rng::seed_from_u64(5))?;
        let mut jobs = Vec::new();
        for j in 0..count {
            let place = (size.r + size.delay + j - count / 2) % size.r;
            let word = key.word_with_syndrome_bit(place)?;
            let weight = model::syndrome_weight(&key.supports, &word.ciphertext);
            ensure!(weight == 1, "a near miss has the wrong syndrome");
            jobs.push(Job::new(self.core, size, &key, &word, true));
        }
        self.check(size, &jobs)?;
        self.report(size, &format!("{count} syndromes of weight 1 refused"));
        Ok(())
    }

    /// Real keys leave the weight tree almost empty. Dense ones fill every layer of it, and flip bits in
    /// runs and at the ends of sweeps.
    pub fn dense_keys(&self, size: Size, count: usize) -> Result {
        if self.core == Core::Encoder {
            return Ok(());
        }
        let rng = &mut ChaCha8Rng::seed_from_u64(6);
        let mut jobs = Vec::new();
        for _ in 0..count {
            let key = Key::dense(size, rng);
            jobs.push(Job::new(self.core, size, &key, &key.exchange(size.t, rng)?, false));
        }
        self.check(size, &jobs)?;
        self.report(size, &format!("{count} dense keys"));
        Ok(())
    }

    /// A reset every `stride` clocks into a good word and into a bad one, each time with a whole
    /// exchange under another key after it.
    pub fn resets(&self, size: Size, stride: usize) -> Result {
        let rng = &mut ChaCha8Rng::seed_from_u64(3);
        let mut job = |t| -> Result<Job> {
            let key = Key::generate(size, rng)?;
            Ok(Job::new(self.core, size, &key, &key.exchange(t, rng)?, true))
        };
        let (good, bad, next) = (job(size.t)?, job(size.r / 2)?, job(size.t)?);
        let decodes = [&good, &bad, &next].map(|job| job.output.is_some());
        let as_intended = self.core == Core::Encoder || decodes == [true, false, true];
        ensure!(as_intended, "the words to reset do not have the outcomes intended");
        let keyless = next.clone().ignored_for(2 * size.r);
        let mut jobs = vec![keyless.clone()];
        for (offset, victim) in [(0, good), (stride / 2, bad)] {
            for (i, clock) in (offset..victim.clocks(size)).step_by(stride).enumerate() {
                jobs.push(victim.clone().reset_at(clock));
                jobs.extend((i % 4 == 1).then(|| keyless.clone()));
                jobs.push(next.clone());
            }
        }
        self.check(size, &jobs)?;
        let resets = jobs.iter().filter(|job| job.reset_at.is_some()).count();
        self.report(size, &format!("{resets} resets"));
        Ok(())
    }

    /// The comparison must notice a model that is a clock slower, or an error vector that is not the
    /// ciphertext's.
    pub fn control(&self, size: Size) -> Result {
        let rng = &mut ChaCha8Rng::seed_from_u64(4);
        let key = Key::generate(size, rng)?;
        let mut exchange = key.exchange(size.t, rng)?;
        let honest = Job::new(self.core, size, &key, &exchange, true);
        exchange.error[2 * size.r - 1] ^= true;
        let slower = Size { delay: size.delay + 1, ..size };
        let jobs = [honest, Job::new(self.core, slower, &key, &exchange, true)];
        let lines = self.run(size, &jobs)?;
        jobs[0].check(&lines[0])?;
        ensure!(jobs[1].check(&lines[1]).is_err(), "a planted difference was missed");
        self.report(size, "control: a planted difference was caught");
        Ok(())
    }

    fn report(&self, size: Size, what: &str) {
        println!("ok {:<9} r = {:<4} {what}", self.core.name(), size.r);
    }
}
