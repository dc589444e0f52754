//! The cores and their parameters, as `hdl/bench/benches.sv` has them.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Core {
    Encoder,
    Iterative,
    Parallel,
}

impl Core {
    /// The slowest comes first.
    pub const ALL: [Self; 3] = [Self::Iterative, Self::Parallel, Self::Encoder];

    pub fn name(self) -> &'static str {
        ["encoder", "iterative", "parallel"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub r: usize,
    pub column_weight: usize,
    pub t: usize,
    pub thresholds: &'static [usize],
    pub delay: usize,
    /// More than one undecoded word in this many fails the check, even if the model agrees.
    pub exchanges_per_failure: usize,
}

/// A power of two, with the shortest pipeline. It is small enough for a reset at every clock.
pub const TINY: Size = Size {
    r: 64,
    column_weight: 7,
    t: 2,
    thresholds: &[6, 5],
    delay: 6,
    exchanges_per_failure: 10,
};

/// A prime, so that every group of bits in the trees is padded.
pub const MODEST: Size = Size {
    r: 587,
    column_weight: 17,
    t: 20,
    thresholds: &[13, 12, 11, 10],
    delay: 9,
    exchanges_per_failure: 10,
};

pub const PAPER: Size = Size {
    r: 4800,
    column_weight: 45,
    t: 84,
    thresholds: &[28, 26, 24, 22, 20],
    delay: 11,
    exchanges_per_failure: 500,
};
