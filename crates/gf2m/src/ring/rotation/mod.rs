//! Rotations by secret amounts, with no secret address.
//!
//! They work on a *stretched* layout. An element of n words is cut into four stretches of at most n
//! limbs, and limb `k` of word `i` is limb `i` of stretch `k`. Each stretch of the result is then a
//! window of one lengthened stretch of the source: a coarse barrel shifter finds its first row, a fine
//! one its first limb, a shift its first bit, and one permutation its place. No bit crosses between the
//! limbs of a word. Amounts in the same row share the coarse shifter's work.
//!
//! The `u32` backend stretches nothing.

mod narrow;
mod order;
mod shifter;

use core::mem::replace;

use lanes::{Arena, Block, Word, bits, frame, pieces_mut};

use self::shifter::{Plan, ROW, Row, Shape, Shifter, WINDOW};
use super::{Ring, repeat};

/// An element, ready to be rotated many times.
#[expect(missing_debug_implementations, reason = "it holds secrets")]
pub struct Rotator<'a, W> {
    ring: &'a Ring,
    source: &'a [Row<W>],
    coarse: &'a mut [Row<W>],
    fine: &'a mut [Row<W>],
    /// The `u32` backend has this in place of rows, which a Cortex-M0 would count by division.
    digits: &'a mut [u32],
}

impl<'a, W: Word> Rotator<'a, W> {
    /// Takes [`Ring::rotator_room`] from the arena.
    pub fn new(ring: &'a Ring, element: &[Block], arena: &mut Arena<'a>) -> Self {
        if W::IS_NARROW {
            let digits = arena.take(narrow::digits(ring));
            narrow::load(ring, bytemuck::cast_slice_mut(digits), element);
            return Self { ring, source: &[], coarse: &mut [], fine: &mut [], digits };
        }
        let shape = Shape::of(ring);
        let source = arena.take::<Row<W>>(shape.source_rows());
        let mut briefly = arena.scope();
        let repeated = briefly.take::<W>(repeated_words(ring));
        let stretched = source.as_flattened_mut();
        frame!(W, {
            repeat(repeated, bytemuck::cast_slice(element), ring.r);
            let bytes: &[u8] = bytemuck::cast_slice(repeated);
            let stretch =
                |k: usize| &bytes[k * shape.stretch..].as_chunks::<8>().0[..stretched.len()];
            let limbs = [stretch(0), stretch(1), stretch(2), stretch(3)];
            for (i, word) in stretched.iter_mut().enumerate() {
                *word = bytemuck::cast([limbs[0][i], limbs[1][i], limbs[2][i], limbs[3][i]]);
            }
        });
        let coarse = arena.take(if shape.starts > WINDOW { shape.coarse_rows() } else { 0 });
        Self { ring, source, coarse, fine: arena.take(shape.fine_rows), digits: &mut [] }
    }

    /// Fills `rotations` with an element for each amount from `amounts[first]` on. Each is stretched, and
    /// its bit j is bit j + amount of this one, modulo r.
    ///
    /// A list of more than one must come from [`Ring::order_amounts`], and be taken without a gap.
    #[inline(always)]
    pub fn rotate(&mut self, amounts: &[u32], first: usize, rotations: &mut [W]) {
        let Self { ring, source, .. } = *self;
        let (coarse, fine) = (&mut *self.coarse, &mut *self.fine);
        if W::IS_NARROW {
            for (rotated, &amount) in pieces_mut(rotations, ring.words()).zip(&amounts[first..]) {
                let rotated = bytemuck::cast_slice_mut(rotated);
                narrow::rotate(ring, self.digits, amount, rotated);
            }
            return;
        }
        frame!(W, {
            let (shape, mut next) = (Shape::of(ring), Plan::of(ring, amounts[first]));
            for (rotated, index) in rotations.chunks_exact_mut(ring.words()).zip(first..) {
                // Planning one ahead hides its latency.
                let plan =
                    replace(&mut next, Plan::of(ring, *amounts.get(index + 1).unwrap_or(&0)));
                if !order::shares_row(index, amounts.len(), shape.starts) {
                    let window = if coarse.is_empty() {
                        source
                    } else {
                        pick_window(source, plan.rows, coarse)
                    };
                    pick_row(window, plan.rows, fine);
                }
                pick_bits(fine.as_flattened(), &plan, shape.excess, rotated);
            }
        });
    }
}

/// The rotation itself, from the rows in which it starts.
#[inline(always)]
fn pick_bits<W: Word>(rows: &[W], plan: &Plan, excess: usize, rotated: &mut [W]) {
    // A stretch that the amount skips is read after the wrap at r, so a little further on.
    let skipped = W::from_limbs([0, 1, 2, 3]).sub_limbs(W::splat(plan.stretches.into()));
    let offsets =
        W::splat(plan.bits.into()).add_limbs(skipped.limb_masks(63) & W::splat(excess as u64));

    let (rows, counts) = (&rows[..rotated.len() + 8], (offsets & W::splat(63)).opaque());
    let mut shifter = Shifter::new(Shifter::masks(offsets, 6), |i| rows[i]);
    let mut low = shifter.next(rows[3], rows[7]);
    // Two at a time, so that the shifter's registers need not move.
    let (pairs, last) = rotated.as_chunks_mut::<2>();
    let (near, far) = (rows[4..].as_chunks::<2>().0, rows[8..].as_chunks::<2>().0);
    for ((pair, near), far) in pairs.iter_mut().zip(near).zip(far) {
        for k in 0..2 {
            let high = shifter.next(near[k], far[k]);
            pair[k] = replace(&mut low, high).funnel(high, counts).rotate_limbs(plan.stretches);
        }
    }
    if let ([word], [.., near, _, _, _, far]) = (last, rows) {
        *word = low.funnel(shifter.next(*near, *far), counts).rotate_limbs(plan.stretches);
    }
}

/// The rows from the start of the window that holds row `start`.
#[inline(always)]
fn pick_window<'a, W: Word>(
    source: &[Row<W>],
    start: u32,
    picked: &'a mut [Row<W>],
) -> &'a [Row<W>] {
    let later_windows = (source.len() - picked.len()) / WINDOW;
    let in_unary = W::splat((!(u32::MAX << (start >> 3 & 7))).into());
    for (index, row) in picked.iter_mut().enumerate() {
        let mut held = source[index];
        for window in 0..later_windows {
            let (mask, later) =
                (in_unary.limb_masks(window), &source[index + WINDOW * (window + 1)]);
            for i in 0..ROW {
                held[i] = mask.blend(later[i], held[i]);
            }
        }
        *row = held;
    }
    picked
}

/// The rows from row `start` of their window on.
#[inline(always)]
fn pick_row<W: Word>(window: &[Row<W>], start: u32, picked: &mut [Row<W>]) {
    let masks = Shifter::masks(W::splat(start.into()), 0);
    let (first, rows) = (&window[..7], picked.len());
    let (near, far) = (&window[3..][..rows], &window[7..][..rows]);
    for column in 0..ROW {
        let mut shifter = Shifter::new(masks, |i| first[i][column]);
        for row in 0..rows {
            picked[row][column] = shifter.next(near[row][column], far[row][column]);
        }
    }
}

const fn repeated_words(ring: &Ring) -> usize {
    let shape = Shape::of(ring);
    (3 * shape.stretch + 8 * ROW * shape.source_rows()).div_ceil(32)
}

impl Ring {
    /// The room for a [`Rotator`].
    pub const fn rotator_room(&self) -> usize {
        if self.backend.is_narrow() {
            return Arena::room_for::<u32>(narrow::digits(self));
        }
        let shape = Shape::of(self);
        Arena::room_for::<Row<Block>>(shape.source_rows())
            + lanes::largest(&[
                Arena::room_for::<Block>(repeated_words(self)),
                Arena::room_for::<Row<Block>>(shape.coarse_rows() + shape.fine_rows),
            ])
    }

    /// Turns a stretched element into an ordinary one.
    #[inline(always)]
    pub fn unstretch<W: Word>(&self, element: &mut [Block], stretched: &[W]) {
        if W::IS_NARROW {
            element.copy_from_slice(bytemuck::cast_slice(stretched));
            return bits::truncate(element, self.r);
        }
        // Each stretch overwrites what the one before it has too much.
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(element);
        for k in 0..4 {
            let limbs = bytes[k * Shape::of(self).stretch..].as_chunks_mut().0;
            for (limb, word) in limbs.iter_mut().zip(stretched) {
                *limb = bytemuck::cast_ref::<W, [[u8; 8]; 4]>(word)[k];
            }
        }
        bits::truncate(element, self.r);
    }
}
