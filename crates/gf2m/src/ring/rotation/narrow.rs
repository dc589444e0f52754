//! Rotations on the `u32` backend, in the ordinary layout.
//!
//! The memory starts with the element written twice. A barrel shifter moves a window of that into the
//! work area behind it, and then narrows the window in place. Its first stage may read on into the
//! work area, but no amount below r selects what it finds there.

use core::cell::Cell;

use lanes::machine::barrier32;
use lanes::{Block, Mask, Narrow, frame, largest};

use super::shifter::{Blend, Shifter};
use crate::ring::{Ring, repeat};

type Digits = [Cell<u32>];

/// The stages that run three at a time. Any above them run singly.
const GROUPED_STAGES: usize = 9;

/// The bits of an offset in digits.
const fn stages(ring: &Ring) -> usize {
    largest(&[GROUPED_STAGES, ring.r.div_ceil(32).next_power_of_two().ilog2() as usize])
}

/// The digits that the last `stages` read, for six or more of them.
const fn window(ring: &Ring, stages: usize) -> usize {
    (8 * ring.words()).next_multiple_of(64) + (1 << stages)
}

/// The digits of the memory.
pub(super) const fn digits(ring: &Ring) -> usize {
    let stages = stages(ring);
    let work = window(ring, if stages > GROUPED_STAGES { stages - 1 } else { 6 });
    largest(&[16 * ring.words() + work, window(ring, stages)])
}

pub(super) fn load(ring: &Ring, memory: &mut [Narrow], element: &[Block]) {
    frame!(Narrow, repeat(&mut memory[..2 * ring.words()], bytemuck::cast_slice(element), ring.r));
}

#[inline(never)]
pub(super) fn rotate(ring: &Ring, memory: &mut [u32], amount: u32, rotated: &mut [u32]) {
    let mask = |stage: usize| Mask::from_low_bit((amount >> (5 + stage)).into());
    let masks = |stage: usize| [mask(stage), mask(stage + 1), mask(stage + 2)];
    let mut from = Cell::from_mut(memory).as_slice_of_cells();
    let work = &from[16 * ring.words()..];

    for stage in (GROUPED_STAGES..stages(ring)).rev() {
        let (mask, later) = (mask(stage), &from[1 << stage..]);
        for ((to, near), far) in work[..window(ring, stage)].iter().zip(from).zip(later) {
            to.set(mask.select(far.get(), near.get()));
        }
        from = work;
    }
    shift::<64>(masks(6), from, &work[..window(ring, 6)]);
    shift::<8>(masks(3), work, &work[..rotated.len() + 8]);

    let count = amount % 32;
    let mut shifter = Shifter::new(masks(0).map(digit), |i| work[i].get());
    let mut low = u32::from_le(shifter.next(work[3].get(), work[7].get()));
    let (near, far) = (&work[4..][..rotated.len()], &work[8..][..rotated.len()]);
    // Four at a time, the shifter's state stays in the same registers.
    for ((to, near), far) in rotated
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(near.as_chunks::<4>().0)
        .zip(far.as_chunks::<4>().0)
    {
        for k in 0..4 {
            let high = u32::from_le(shifter.next(near[k].get(), far[k].get()));
            // The barrier keeps the shifts scalar: memcheck reports a secret count in SSE2's.
            to[k] = (barrier32(low >> count) | high << 1 << (31 - count)).to_le();
            low = high;
        }
    }
}

/// A mask in one register.
#[derive(Clone, Copy)]
struct DigitMask(u32);

#[inline(always)]
fn digit(mask: Mask) -> DigitMask {
    DigitMask(mask.bits() as u32)
}

/// Three stages, which move by up to seven rows of `ROW` digits. `to` may be the start of `from`.
#[inline(never)]
fn shift<const ROW: usize>(masks: [Mask; 3], from: &Digits, to: &Digits) {
    let (masks, to) = (masks.map(digit), to.as_chunks::<ROW>().0);
    let from = &from.as_chunks::<ROW>().0[..to.len() + 7];
    let (first, near, far) = (&from[..7], &from[3..][..to.len()], &from[7..][..to.len()]);
    for column in 0..ROW {
        let mut shifter = Shifter::new(masks, |row| first[row][column].get());
        for row in 0..to.len() {
            to[row][column].set(shifter.next(near[row][column].get(), far[row][column].get()));
        }
    }
}

impl Blend<u32> for DigitMask {
    #[inline(always)]
    fn pick(self, chosen: u32, otherwise: u32) -> u32 {
        otherwise ^ (self.0 & (chosen ^ otherwise))
    }
}
