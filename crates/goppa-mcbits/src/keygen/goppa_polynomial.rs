//! A random irreducible polynomial of degree t: the minimal polynomial of an element β of GF(q^t).
//!
//! Any one coordinate of 1, β, β², … obeys that polynomial as a recurrence, so Berlekamp–Massey finds
//! it without a linear system.

use bytemuck::Zeroable;
use gf2m::{berlekamp_massey, sliced};
use lanes::layout::{AnyPacked, Packed};
use lanes::{Arena, Mask, Word, frame};

use crate::code::{Code, elements};

pub(crate) const fn room<const M: usize>(code: &Code<M>) -> usize {
    // An element of GF(q^t) fills at most half of the lanes.
    Arena::room_for::<AnyPacked>(code.t.div_ceil(2) + 4) + berlekamp_massey::SINGLE_ROOM
}

/// Writes the polynomial to `goppa`, and returns whether it has degree t.
pub(crate) fn derive<W: Word, const M: usize>(
    code: &Code<M>,
    entropy: &[u8],
    goppa: &mut [u8],
    mut arena: Arena<'_>,
) -> Mask {
    let t = code.t;
    let groups = t.div_ceil(<W::Packed<M>>::LANES);
    // Elements of GF(q^t) have their highest coefficient first, so y multiplies by shifting down.
    let multiples = arena.take_zeroed::<W::Packed<M>>(t * groups);
    let [modulus, power, next] = [(); 3].map(|()| arena.take_zeroed::<W::Packed<M>>(groups));
    let sequence = arena.take_zeroed::<W::Packed<M>>(<W::Packed<M>>::GROUPS);
    frame!(W, {
        for &(exponent, coefficient) in code.extension {
            set::<W, M>(modulus, t - 1 - exponent, coefficient);
        }
        for (exponent, coefficient) in elements::<M>(entropy).enumerate() {
            set::<W, M>(next, t - 1 - exponent, coefficient);
        }
        // β·y^(t−1), …, β·y, β.
        for multiple in multiples.chunks_exact_mut(groups).rev() {
            multiple.copy_from_slice(next);
            power.copy_from_slice(next);
            pop::<W, M>(next);
            add_combination::<W, M>(next, modulus, power);
        }

        bytemuck::fill_zeroes(power);
        set::<W, M>(power, t - 1, 1);
        for i in 0..2 * t {
            set::<W, M>(sequence, i, power[0].first());
            bytemuck::fill_zeroes(next);
            add_combination::<W, M>(next, multiples, power);
            power.copy_from_slice(next);
        }

        let (mut planes, mut minimal) = ([W::ZERO; M], [W::ZERO; M]);
        for (group, elements) in sequence.iter().enumerate() {
            elements.unpack(&mut planes, group);
        }
        let full_degree = berlekamp_massey::single(&planes, t, &mut minimal, arena);
        let monic =
            sliced::mul(&minimal, &sliced::inverse(&sliced::splat(sliced::lane(&minimal, t))));
        for (i, bytes) in goppa.chunks_exact_mut(Code::<M>::ELEMENT_BYTES).enumerate() {
            bytes.copy_from_slice(&sliced::lane(&monic, i).to_le_bytes()[..bytes.len()]);
        }
        full_degree
    })
}

fn set<W: Word, const M: usize>(vector: &mut [W::Packed<M>], lane: usize, element: u32) {
    let lanes = <W::Packed<M>>::LANES;
    let group = &mut vector[lane / lanes];
    frame!(W, *group = group.with_lane(lane % lanes, element));
}

/// Removes the first element, and appends a zero.
#[inline(always)]
fn pop<W: Word, const M: usize>(vector: &mut [W::Packed<M>]) -> u32 {
    let mut following = Zeroable::zeroed();
    for group in vector.iter_mut().rev() {
        (*group, following) = (group.shifted_down(following), *group);
    }
    following.first()
}

/// Adds each of `vectors`, times the next element that it takes from `factors`.
fn add_combination<W: Word, const M: usize>(
    sum: &mut [W::Packed<M>],
    vectors: &[W::Packed<M>],
    factors: &mut [W::Packed<M>],
) {
    frame!(W, {
        for vector in vectors.chunks_exact(sum.len()) {
            let multiplier = <W::Packed<M>>::multiplier(pop::<W, M>(factors));
            for (sum, &group) in sum.iter_mut().zip(vector) {
                *sum = sum.plus_product(group, &multiplier);
            }
        }
    });
}
