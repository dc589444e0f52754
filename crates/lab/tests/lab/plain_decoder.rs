//! Each decoder as its paper states it, one bit at a time.

use codekem_lab::{Algorithm, Settings, Thresholds};

pub struct Plain<'a> {
    settings: Settings<'a>,
    supports: &'a [u32],
    pub syndrome: Vec<bool>,
    pub estimate: Vec<bool>,
}

impl<'a> Plain<'a> {
    /// The settings must give every option of their algorithm.
    pub fn new(settings: Settings<'a>, supports: &'a [u32], error: &[u32]) -> Self {
        let (syndrome, estimate) =
            (vec![false; settings.r], vec![false; settings.blocks * settings.r]);
        let mut plain = Self { settings, supports, syndrome, estimate };
        error.iter().for_each(|&position| plain.flip(position as usize));
        plain.estimate.fill(false);
        plain
    }

    fn d(&self) -> usize {
        self.settings.w / self.settings.blocks
    }

    fn checks(&self, position: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (r, d) = (self.settings.r, self.d());
        self.supports[position / r * d..][..d].iter().map(move |&p| (position + p as usize) % r)
    }

    fn counter(&self, position: usize) -> usize {
        self.checks(position).filter(|&check| self.syndrome[check]).count()
    }

    fn counters(&self) -> Vec<usize> {
        (0..self.estimate.len()).map(|position| self.counter(position)).collect()
    }

    fn weight(&self) -> usize {
        self.syndrome.iter().filter(|&&bit| bit).count()
    }

    fn flip(&mut self, position: usize) {
        self.estimate[position] ^= true;
        self.checks(position).for_each(|check| self.syndrome[check] ^= true);
    }

    /// Chooses by the counters as they are now, and then flips.
    fn flip_together(&mut self, choose: impl Fn(usize, usize) -> bool) {
        for (position, counter) in self.counters().into_iter().enumerate() {
            if choose(position, counter) {
                self.flip(position);
            }
        }
    }

    pub fn decode(&mut self) -> Option<u32> {
        let first = self.weight();
        for done in 0..self.settings.iterations.unwrap() {
            if self.weight() == 0 {
                return Some(done);
            }
            self.iterate(done as usize, first);
        }
        self.settings.iterations.filter(|_| self.weight() == 0)
    }

    fn iterate(&mut self, done: usize, first: usize) {
        use Algorithm::*;
        let Settings { algorithm, r, delta, thresholds, line, margin, discount, .. } =
            self.settings;
        let [delta, margin, discount] = [delta, margin, discount].map(|n| n.unwrap_or(0) as usize);
        let (weight, majority) = (self.weight(), self.d().div_ceil(2));
        let line =
            |weight: usize| line.map_or(0.0, |line| line.offset + line.slope * weight as f64);
        let threshold = match (algorithm, thresholds) {
            (_, Some(Thresholds::Given(list))) => list[done.min(list.len() - 1)].into(),
            (Bgf, _) => majority.max(line(weight) as usize),
            (BikeFlip, _) => {
                let step = done.min(3) as f64;
                let floor = ((3.0 - step) * line(first) + step * majority as f64) / 3.0;
                line(weight).max(floor + delta as f64).ceil() as usize
            }
            (Undo, _) => {
                let slope = 100_000_000 * self.d() / r;
                majority.max(margin - done % 2 + slope * weight / 100_000_000)
            }
            _ => self.counters().into_iter().max().unwrap().saturating_sub(delta).max(1),
        };
        match algorithm {
            C2 | D | E | F => {
                for position in 0..self.estimate.len() {
                    if self.counter(position) >= threshold {
                        self.flip(position);
                    }
                }
            }
            Bgf if done == 0 => {
                let colours = self.counters();
                let black = |position: usize| colours[position] >= threshold;
                let gray = |position: usize| !black(position) && colours[position] + 3 >= threshold;
                self.flip_together(|position, _| black(position));
                self.flip_together(|position, counter| black(position) && counter > majority);
                self.flip_together(|position, counter| gray(position) && counter > majority);
            }
            Undo => {
                let flipped = self.estimate.clone();
                self.flip_together(|position, counter| {
                    counter >= threshold || flipped[position] && counter >= majority - discount
                });
            }
            _ => self.flip_together(|_, counter| counter >= threshold),
        }
    }
}
