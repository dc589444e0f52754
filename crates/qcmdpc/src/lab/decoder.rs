//! Settings that have been checked, and the decoding of a given syndrome.

use core::fmt;

use codekem_core::implement::check_padding;
use codekem_core::{Error, Item, Scratch};
use gf2m::Arena;

use super::draws::{Draws, invert, is_set};
use super::rule::Rule;
use super::settings::Shape;
use super::{Algorithm, Event, Settings};
use crate::counters::MAX_COLUMN_WEIGHT;
use crate::one_time::STACK;
use crate::toolbox::{check_block_size, require};

/// A decoder for one size of code. **Its timing reveals the key and the error.**
///
/// It prints as every setting that affects a trial, with the defaults filled in.
#[derive(Clone, Debug)]
pub struct Decoder {
    pub(super) algorithm: Algorithm,
    pub(super) shape: Shape,
    pub(super) t: usize,
    pub(super) noise: usize,
    pub(super) rule: Rule,
    pub(super) iterations: u32,
    pub(super) reduced_weight: usize,
}

impl Decoder {
    /// Fails with [`Error::Parameter`] and the rule that the settings break.
    pub fn new(settings: &Settings<'_>) -> Result<Self, Error> {
        let Settings { algorithm, r, blocks, w, t, noise, reduced_weight, .. } = *settings;
        check_block_size(r)?;
        require((2..=16).contains(&blocks), "there must be 2 to 16 blocks")?;
        require(w.is_multiple_of(blocks), "w must be divisible by the number of blocks")?;
        let shape = Shape { r, blocks, d: w / blocks };
        let countable = (1..=MAX_COLUMN_WEIGHT).contains(&shape.d);
        require(countable, "the weight of a block, w / blocks, must be from 1 to 255")?;
        require(shape.d <= r, "the weight of a block, w / blocks, must not be above r")?;
        require(t <= shape.n(), "t must not be above the length of the code, n = blocks * r")?;
        require(noise <= r, "the weight of the noise must not be above r")?;
        require(reduced_weight < shape.d, "Reduced Weight must leave some of a block's weight")?;

        let iterations = settings.iterations.unwrap_or(match algorithm {
            Algorithm::BitFlip => 20,
            Algorithm::Bgf => 5,
            Algorithm::BikeFlip => 7,
            _ => 10,
        });
        require((1..=1000).contains(&iterations), "there must be 1 to 1000 iterations")?;
        let rule = Rule::new(settings, shape)?;
        Ok(Self { algorithm, shape, t, noise, rule, iterations, reduced_weight })
    }

    /// The scratch that any of its methods needs.
    pub fn scratch_bytes(&self) -> usize {
        Arena::SLACK + self.trial_room() + self.engine_room()
    }

    /// Flips bits until `error` explains all of `syndrome`, and returns the iterations that this took.
    /// If they run out it returns `None`, and `error` is the last estimate.
    ///
    /// `supports` has d distinct positions below r for each block in turn, and position j of that
    /// block is in the parity checks (j + p) mod r. `syndrome` has r bits and `error` has n, with bit
    /// i in bit i mod 8 of byte ⌊i/8⌋. Reduced Weight makes its choices from a fixed seed.
    pub fn decode_vartime(
        &self,
        supports: &[u32],
        syndrome: &[u8],
        error: &mut [u8],
        scratch: &mut Scratch<'_>,
    ) -> Result<Option<u32>, Error> {
        let shape = self.shape;
        require(supports.len() == shape.w(), "the supports must have w positions in all")?;
        let valid = |support: &[u32]| {
            let fits = |(i, p): (usize, &u32)| *p < shape.r as u32 && !support[..i].contains(p);
            support.iter().enumerate().all(fits)
        };
        let valid = supports.chunks(shape.d).all(valid);
        require(valid, "the positions of a support must be distinct, and below r")?;
        Item::BitString.check_length(shape.r.div_ceil(8), syndrome.len())?;
        Item::BitString.check_length(shape.n().div_ceil(8), error.len())?;
        check_padding(Item::BitString, syndrome, shape.r)?;

        scratch.lend(self.scratch_bytes(), STACK.decapsulate, |backend, mut arena| {
            let (key, mut outcome) = (arena.take(supports.len()), None);
            key.copy_from_slice(supports);
            error.fill(0);
            self.with_engine(backend, arena, &mut |engine| {
                engine.reset(key);
                (0..shape.r).filter(|&i| is_set(syndrome, i)).for_each(|i| engine.invert_check(i));
                outcome =
                    self.iterate_vartime(engine, key, 0, &mut Draws::new(0, 0), &mut |event| {
                        if let Event::Flip(position) = event {
                            invert(error, position as usize);
                        }
                    });
            });
            Ok(outcome)
        })
    }
}

impl fmt::Display for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { algorithm, shape, t, noise, rule, iterations, reduced_weight } = self;
        let (name, r, blocks, w) = (algorithm.name(), shape.r, shape.blocks, shape.w());
        write!(
            f,
            "decoder={name} r={r} blocks={blocks} w={w} t={t} iterations={iterations} {rule}"
        )?;
        for (name, value) in [("noise", *noise), ("reduced-weight", *reduced_weight)] {
            if value > 0 {
                write!(f, " {name}={value}")?;
            }
        }
        Ok(())
    }
}
