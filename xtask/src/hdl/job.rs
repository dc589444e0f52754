//! One operation for `hdl/bench/bench.sv`, and the line that the bench must print for it.

use anyhow::{bail, ensure};

use super::exchange::{Exchange, Key};
use super::model;
use super::size::{Core, Size};
use crate::Result;

#[derive(Clone)]
pub struct Job {
    /// Empty, to go on with the key that the core has.
    pub key: String,
    input: String,
    error: String,
    vartime: bool,
    /// The chance in 100 that a port waits in any one clock.
    pub stall: usize,
    /// The clock from which all ports wait for longer than any count in the core.
    pub pause_at: Option<usize>,
    pub reset_at: Option<usize>,
    /// The line, without its cycle count.
    transcript: String,
    cycles: Option<usize>,
    /// What the model says comes out, if anything does.
    pub output: Option<Vec<bool>>,
}

impl Job {
    /// Loads the key, and then encodes or decodes, with no disturbance.
    pub fn new(core: Core, size: Size, key: &Key, exchange: &Exchange, vartime: bool) -> Self {
        let Exchange { message, error, ciphertext } = exchange;
        let (key_bits, input, error, flips, output, cycles) = if core == Core::Encoder {
            (key.public_bits(), message, &error[..], Vec::new(), Some(ciphertext.clone()), size.r)
        } else {
            let decoding = model::decode(core, size, &key.supports, ciphertext, vartime);
            let model::Decoding { flips, message, cycles } = decoding;
            (key.secret_bits(), ciphertext, &[][..], flips, message, cycles)
        };
        let flips = flips.iter().map(|f| format!("{}:{}:{} ", f.cycle, f.block, f.column));
        let transcript = flips.chain([output.as_deref().map_or("failed".into(), text)]).collect();
        let [key, input, error] = [&key_bits[..], input, error].map(text);
        let (stall, pause_at, reset_at, cycles) = (0, None, None, Some(cycles));
        Self { key, input, error, vartime, stall, pause_at, reset_at, transcript, cycles, output }
    }

    pub fn without_key(self) -> Self {
        Self { key: String::new(), ..self }
    }

    /// Stalls lengthen the encoder's count, since it works as the message arrives.
    pub fn stalled(self, stall: usize, pause_at: Option<usize>) -> Self {
        Self { stall, pause_at, cycles: self.cycles.filter(|_| self.error.is_empty()), ..self }
    }

    pub fn reset_at(self, clock: usize) -> Self {
        Self { reset_at: Some(clock), ..self }
    }

    /// For a core that has no key, and so must take nothing and give nothing until the reset.
    pub fn ignored_for(self, clocks: usize) -> Self {
        Self { transcript: String::new(), ..self.without_key().reset_at(clocks) }
    }

    /// A bound on the clocks that the job takes without stalls, with a wipe before it and after.
    pub fn clocks(&self, size: Size) -> usize {
        self.key.len() + 5 * size.r + self.cycles.unwrap_or(size.r) + 8
    }

    pub fn script(&self) -> String {
        let Self { key, input, error, stall, .. } = self;
        let [pause_at, reset_at] =
            [self.pause_at, self.reset_at].map(|at| at.map_or("-1".into(), |at| at.to_string()));
        let vartime = u8::from(self.vartime);
        format!("{vartime} {stall} {pause_at} {reset_at} {key}. {input}. {error}.\n")
    }

    /// Checks the bench's line, and returns its cycle count unless a reset cut the job short.
    pub fn check(&self, line: &str) -> Result<Option<usize>> {
        let (transcript, cycles) = match line.split_once(" in ") {
            Some((transcript, cycles)) => (transcript, cycles.parse().ok()),
            None if self.reset_at.is_some() && self.transcript.starts_with(line) => {
                return Ok(None);
            }
            None => (line, None),
        };
        if transcript != self.transcript {
            let pairs = transcript.bytes().zip(self.transcript.bytes());
            let at = pairs.take_while(|(a, b)| a == b).count();
            let [got, expected] = [transcript, &self.transcript]
                .map(|text| text.chars().skip(at.saturating_sub(20)).take(50).collect::<String>());
            bail!("near character {at}, got `{got}` and expected `{expected}`");
        }
        let is_timely = cycles.is_some() && (self.cycles.is_none() || cycles == self.cycles);
        ensure!(is_timely, "counted {cycles:?} cycles and expected {:?}", self.cycles);
        Ok(cycles)
    }
}

fn text(bits: &[bool]) -> String {
    bits.iter().map(|&bit| if bit { '1' } else { '0' }).collect()
}
