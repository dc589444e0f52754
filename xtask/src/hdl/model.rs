//! Decoder D with the cores' pipeline delay. It works on the sparse key and a syndrome that stands
//! still, and so shares no arithmetic with the Verilog.

use super::size::{Core, Size};

pub struct Flip {
    /// Counted from 1, after the last bit of the ciphertext.
    pub cycle: usize,
    pub block: usize,
    pub column: usize,
}

pub struct Decoding {
    pub flips: Vec<Flip>,
    pub message: Option<Vec<bool>>,
    pub cycles: usize,
}

struct Syndrome<'a> {
    bits: Vec<bool>,
    supports: &'a [Vec<usize>; 2],
}

impl<'a> Syndrome<'a> {
    fn of(word: &[bool], supports: &'a [Vec<usize>; 2]) -> Self {
        let r = word.len() / 2;
        let mut syndrome = Self { bits: vec![false; r], supports };
        (0..2 * r).filter(|&i| word[i]).for_each(|i| syndrome.add(i / r, i % r));
        syndrome
    }

    fn add(&mut self, block: usize, column: usize) {
        let r = self.bits.len();
        self.supports[block].iter().for_each(|row| self.bits[(row + column) % r] ^= true);
    }

    fn counter(&self, block: usize, column: usize) -> usize {
        let r = self.bits.len();
        self.supports[block].iter().filter(|&row| self.bits[(row + column) % r]).count()
    }

    fn is_zero(&self) -> bool {
        !self.bits.contains(&true)
    }
}

pub fn syndrome_weight(supports: &[Vec<usize>; 2], word: &[bool]) -> usize {
    Syndrome::of(word, supports).bits.iter().filter(|&&bit| bit).count()
}

pub fn decode(
    core: Core,
    size: Size,
    supports: &[Vec<usize>; 2],
    ciphertext: &[bool],
    vartime: bool,
) -> Decoding {
    let Size { r, delay, .. } = size;
    let mut word = ciphertext.to_vec();
    let mut syndrome = Syndrome::of(&word, supports);

    // Only a key that is too heavy can overflow a counter.
    let overflow = (size.column_weight + 1).next_power_of_two();
    let sweeps: &[&[usize]] = if core == Core::Parallel { &[&[0, 1]] } else { &[&[0], &[1]] };
    let (mut flips, mut cycles, mut start) = (Vec::new(), 0, 0);
    for &threshold in size.thresholds {
        if vartime && syndrome.is_zero() {
            break;
        }
        // The iterative form loses a column whenever it goes back to the first block.
        if core == Core::Iterative {
            start += r - 1;
        }
        for blocks in sweeps {
            start += delay;
            let mut pipeline = Vec::new();
            for step in 0..r + delay {
                cycles += 1;
                // A counter sees neither the flips in the pipeline, nor those that land in its clock.
                if step < r {
                    let column = (start + step) % r;
                    for &block in *blocks {
                        if syndrome.counter(block, column) % overflow >= threshold {
                            pipeline.push(Flip { cycle: cycles + delay, block, column });
                        }
                    }
                }
                for flip in pipeline.extract_if(.., |flip| flip.cycle == cycles) {
                    syndrome.add(flip.block, flip.column);
                    word[flip.block * r + flip.column] ^= true;
                    flips.push(flip);
                }
            }
        }
    }
    word.truncate(r);
    // The last zero test takes as long as filling the pipeline.
    Decoding { flips, message: syndrome.is_zero().then_some(word), cycles: cycles + delay }
}
