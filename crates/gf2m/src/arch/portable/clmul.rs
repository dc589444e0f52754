//! Carry-less products for the portable backend.

use super::Block;
use crate::Word;
use crate::arch::{CONSTANT_TIME_MULTIPLIER, barrier};
use crate::carryless::Carryless;

/// Carry-less products from integer products where those take constant time, and from shifts elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Integers;

impl Carryless for Integers {
    type Word = Block;

    #[inline(always)]
    fn frame<R>(self, body: impl FnOnce() -> R) -> R {
        Block::frame(body)
    }

    #[inline(always)]
    fn mul<const I: usize, const J: usize>(self, a: Block, b: Block) -> Block {
        let (a, b) = (a.to_limbs(), b.to_limbs());
        let product = if CONSTANT_TIME_MULTIPLIER { by_integers } else { by_shifts };
        let (low, high) = (product(a[I], b[J]), product(a[2 + I], b[2 + J]));
        Block::new([low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64])
    }
}

/// Keeping every fourth bit leaves room for the carries of up to 15 terms, so the top four bits of
/// `a` go separately.
#[inline(never)]
fn by_integers(a: u64, b: u64) -> u128 {
    const SPACED: u128 = u128::MAX / 15;
    let spaced = |x: u64, phase: usize| u128::from(x & (SPACED as u64) << phase);
    let (rest, top) = (a & u64::MAX >> 4, u128::from(a & !(u64::MAX >> 4)));
    let mut product = 0;
    for phase in 0..4 {
        let mut terms = 0;
        for i in 0..4 {
            terms ^= spaced(rest, i).wrapping_mul(spaced(b, (4 + phase - i) % 4));
        }
        product ^= terms & SPACED << phase ^ top.wrapping_mul(spaced(b, phase));
    }
    product
}

/// The barrier hides that each term is chosen by a bit, which is a product or a branch to an optimiser.
#[inline(never)]
fn by_shifts(a: u64, b: u64) -> u128 {
    let term = |i: usize| barrier(((a << (63 - i)) as i64 >> 63) as u64) & b;
    let (mut low, mut high) = (term(0), 0);
    for i in 1..64 {
        let term = term(i);
        (low, high) = (low ^ term << i, high ^ term >> (64 - i));
    }
    u128::from(low) | u128::from(high) << 64
}

#[test]
fn both_products_agree() {
    let spread = (1..200).map(|i: u64| i.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let values = spread.chain((0..64).map(|bit| 1 << bit)).chain([0, u64::MAX]);
    for a in values.clone() {
        values.clone().for_each(|b| assert_eq!(by_shifts(a, b), by_integers(a, b), "{a:x} {b:x}"));
    }
}
