//! The decoder's passes. `docs/failure-rates.md` has the measurements behind them.
//!
//! Where there is no error, a counter is about d·S/r for a syndrome of weight S. A pass flips the
//! positions that exceed this by a margin. One that is already flipped is far more likely to be
//! wrong than any other, so much less is enough to flip it back.

use crate::code::Code;
use crate::decoder::{Flip, Pass, Threshold};

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub margin: u32,
    /// How far short of a majority a counter may fall, and still undo a flip.
    pub discount: u32,
    pub passes: u32,
}

#[doc(hidden)]
impl Schedule {
    pub const fn new(margin: u32, discount: u32, passes: u32) -> Self {
        Self { margin, discount, passes }
    }

    /// For parameters that nobody has measured: about 1.83·√d and √d/2, as in most of the tuned sets.
    #[cfg(feature = "hazmat")]
    pub const fn untuned(column_weight: usize) -> Self {
        let d = column_weight as u32;
        Self::new((335 * d / 100).isqrt() + 1, d.isqrt() / 2, 40)
    }

    pub(crate) fn passes(self, code: &Code) -> impl Iterator<Item = Pass> {
        let pair = self.pair(code.ring.bits(), code.column_weight);
        pair.into_iter().cycle().take(self.passes as usize)
    }

    /// The two passes that alternate. The second is bolder by one, which frees a stalled decoding.
    fn pair(self, r: usize, column_weight: usize) -> [Pass; 2] {
        let (d, unit) = (column_weight as u32, Threshold::UNIT);
        let (slope, majority) = (unit * u64::from(d) / r as u64, d.div_ceil(2));
        let flip = Flip::AllOrUndo { undo: majority - self.discount };
        [self.margin, self.margin - 1]
            .map(|margin| Pass(flip, Threshold::line(unit * u64::from(margin), slope, majority)))
    }
}
