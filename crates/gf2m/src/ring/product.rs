//! Products in the ring.

use lanes::{Arena, Block, Carryless, CarrylessKernel, Word, frame, largest};

use super::{Ring, add_folded, karatsuba, narrow};

/// The coefficients in a digit, which is half of a word.
const DIGIT_BITS: usize = 128;

/// Below this many digits, the halves of the word take all four products of halves.
const FEWEST_TO_SPLIT: usize = 8;

const fn room(words: usize) -> usize {
    Arena::room_for::<Block>(words)
}

impl Ring {
    const fn digits(&self) -> usize {
        self.r.div_ceil(DIGIT_BITS)
    }

    /// The room for [`Ring::mul`] and [`Ring::mul_add`].
    pub const fn mul_room(&self) -> usize {
        if self.backend.is_narrow() {
            return narrow::mul_room(self);
        }
        room(2 * self.words() + 1) + product_room(self.digits())
    }

    /// `product = a · b`.
    pub fn mul(&self, product: &mut [Block], a: &[Block], b: &[Block], arena: Arena<'_>) {
        product.fill(Block::ZERO);
        self.mul_add(product, a, b, arena);
    }

    /// `sum += a · b`.
    pub fn mul_add(&self, sum: &mut [Block], a: &[Block], b: &[Block], mut arena: Arena<'_>) {
        assert_eq!([sum.len(), a.len(), b.len()], [self.words(); 3]);
        if self.backend.is_narrow() {
            return narrow::mul_add(self, sum, [a, b], false, arena);
        }
        let arena = arena.scope();
        self.backend.run_carryless(MulAdd { ring: self, sum, a, b, a_is_half: false, arena });
    }

    /// [`Ring::mul_add`] for an `a` whose degree is below r/2.
    pub(super) fn mul_add_half(
        &self,
        sum: &mut [Block],
        a: &[Block],
        b: &[Block],
        mut arena: Arena<'_>,
    ) {
        if self.backend.is_narrow() {
            return narrow::mul_add(self, sum, [a, b], true, arena);
        }
        let arena = arena.scope();
        self.backend.run_carryless(MulAdd { ring: self, sum, a, b, a_is_half: true, arena });
    }
}

#[cfg(feature = "mdpc")]
impl Ring {
    /// The blocks of a prepared pair. It is the same on all the backends of one processor.
    pub const fn prepared_pair_words(&self) -> usize {
        let sums =
            if lanes::machine::IS_NARROW { 0 } else { karatsuba::prepared_words(self.digits()) };
        2 * self.words() + sums
    }

    /// Does the part of [`Ring::dot_add`] that depends only on two consecutive elements.
    pub fn prepare_pair(&self, pair: &[Block], prepared: &mut [Block]) {
        assert_eq!((pair.len(), prepared.len()), (2 * self.words(), self.prepared_pair_words()));
        let (zipped, sums) = prepared.split_at_mut(pair.len());
        zip_pair(zipped, pair);
        if !lanes::machine::IS_NARROW {
            karatsuba::prepare(&zipped[..self.digits()], sums);
        }
    }

    /// The room for [`Ring::dot_add`].
    pub const fn dot_room(&self) -> usize {
        if self.backend.is_narrow() {
            return self.room_for(1) + self.mul_room();
        }
        let digits = self.digits();
        room(2 * self.words() + 1) + room(2 * digits) + room(karatsuba::spare_words(digits))
    }

    /// `sum += a₀·b₀ + a₁·b₁`, for two consecutive elements a and a prepared pair b.
    pub fn dot_add(
        &self,
        sum: &mut [Block],
        pair: &[Block],
        prepared: &[Block],
        mut arena: Arena<'_>,
    ) {
        assert_eq!((sum.len(), pair.len()), (self.words(), 2 * self.words()));
        assert_eq!(prepared.len(), self.prepared_pair_words());
        if self.backend.is_narrow() {
            let b = arena.take::<Block>(self.words());
            let zipped: &[[[u64; 2]; 2]] = bytemuck::cast_slice(prepared);
            for (side, a) in lanes::pieces(pair, self.words()).enumerate() {
                for (digit, both) in bytemuck::cast_slice_mut(b).iter_mut().zip(zipped) {
                    *digit = both[side];
                }
                self.mul_add(sum, a, b, arena.scope());
            }
            return;
        }
        self.backend.run_carryless(DotAdd {
            ring: self,
            sum,
            pair,
            prepared,
            arena: arena.scope(),
        });
    }
}

struct MulAdd<'a> {
    ring: &'a Ring,
    sum: &'a mut [Block],
    a: &'a [Block],
    b: &'a [Block],
    a_is_half: bool,
    arena: Arena<'a>,
}

impl CarrylessKernel for MulAdd<'_> {
    fn run<C: Carryless>(mut self, multiplier: C) {
        let c = self.arena.take::<C::Word>(2 * self.ring.words() + 1);
        c[2 * self.ring.words()] = Word::ZERO;
        let operands = [self.a, self.b].map(bytemuck::cast_slice);
        if self.a_is_half {
            half_product(multiplier, c, operands, self.arena);
        } else {
            product(multiplier, c, operands, self.ring.digits(), self.arena);
        }
        frame!(C::Word, add_folded(bytemuck::cast_slice_mut(self.sum), c, self.ring.r));
    }
}

struct DotAdd<'a> {
    ring: &'a Ring,
    sum: &'a mut [Block],
    pair: &'a [Block],
    prepared: &'a [Block],
    arena: Arena<'a>,
}

impl CarrylessKernel for DotAdd<'_> {
    fn run<C: Carryless>(self, multiplier: C) {
        let Self { ring, sum, pair, prepared, mut arena } = self;
        let digits = ring.digits();
        let a = arena.take::<C::Word>(pair.len() + 1);
        let both = arena.take(2 * digits);
        let spare = arena.take(karatsuba::spare_words(digits));
        let (b, mut sums) = bytemuck::cast_slice(prepared).split_at(pair.len());
        frame!(C::Word, {
            zip_pair(a, bytemuck::cast_slice(pair));
            karatsuba::multiply(multiplier, both, [&a[..digits], &b[..digits]], &mut sums, spare);
            let c = a;
            c[digits..].fill(Word::ZERO);
            for (word, [even, odd]) in c.iter_mut().zip(both.as_chunks().0) {
                let (first, second) = even.exchange(*odd, 7);
                *word = first ^ second;
            }
            add_folded(bytemuck::cast_slice_mut(sum), c, ring.r);
        });
    }
}

/// Puts the digits of two consecutive elements side by side.
#[inline(always)]
fn zip_pair<W: Word>(zipped: &mut [W], pair: &[W]) {
    let (first, second) = pair.split_at(pair.len() / 2);
    for (([even, odd], first), second) in zipped.as_chunks_mut().0.iter_mut().zip(first).zip(second)
    {
        (*even, *odd) = first.exchange(*second, 7);
    }
}

const fn product_room(digits: usize) -> usize {
    let half = digits.div_ceil(2);
    let side_by_side = 2 * room(half + 1) + room(2 * half) + room(karatsuba::spare_words(half));
    let middle = if digits < FEWEST_TO_SPLIT { 0 } else { product_room(half) };
    2 * room(half.div_ceil(2)) + room(half + 1) + largest(&[side_by_side, middle])
}

/// One polynomial product, into as many words as both operands have together.
///
/// This is a step of Karatsuba whose two outer products run side by side, and whose middle product
/// is the same problem at half the size.
fn product<C: Carryless>(
    multiplier: C,
    c: &mut [C::Word],
    [a, b]: [&[C::Word]; 2],
    digits: usize,
    mut arena: Arena<'_>,
) {
    let half = digits.div_ceil(2);
    let [a_sum, b_sum] = [(); 2].map(|()| arena.take::<C::Word>(half.div_ceil(2)));
    let middle = arena.take::<C::Word>(half + 1);
    let mut inner = arena.scope();
    let borrowed = (&mut *c, &mut *middle, &mut *a_sum, &mut *b_sum);
    frame!(C::Word, {
        let (c, middle, a_sum, b_sum) = borrowed;
        let [a_halves, b_halves] = [(); 2].map(|()| inner.take(2 * a_sum.len()));
        let (outer, spare) = (inner.take(2 * half), inner.take(karatsuba::spare_words(half)));
        split(a, half, a_halves, a_sum);
        split(b, half, b_halves, b_sum);
        let (a_halves, b_halves) = (&a_halves[..half], &mut b_halves[..half]);
        karatsuba::multiply(multiplier, outer, [a_halves, b_halves], &mut &[][..], spare);
        let (low, high) = c[..2 * half].split_at_mut(half);
        for (i, [even, odd]) in outer.as_chunks().0.iter().enumerate() {
            (low[i], high[i]) = even.exchange(*odd, 7);
        }

        if digits < FEWEST_TO_SPLIT {
            for word in b_halves.iter_mut() {
                *word = word.flip(7);
            }
            karatsuba::multiply(multiplier, outer, [a_halves, b_halves], &mut &[][..], spare);
            for (i, [even, odd]) in outer.as_chunks().0.iter().enumerate() {
                let (first, second) = even.exchange(*odd, 7);
                middle[i] = first ^ second;
            }
        }
    });

    // Between the frames: unoptimised, a stack of them would be too deep.
    if digits >= FEWEST_TO_SPLIT {
        product(multiplier, middle, [a_sum, b_sum], half, arena);
    }
    frame!(C::Word, {
        if digits >= FEWEST_TO_SPLIT {
            let (low, high) = c[..2 * half].split_at(half);
            for i in 0..half {
                middle[i] ^= low[i] ^ high[i];
            }
        }
        add_middle(c, &middle[..half]);
    });
}

/// The same for an `a` whose upper half is zero. Its products with the halves of `b` run side by side.
fn half_product<C: Carryless>(
    multiplier: C,
    c: &mut [C::Word],
    [a, b]: [&[C::Word]; 2],
    mut arena: Arena<'_>,
) {
    let half = b.len();
    let [a_twice, b_halves] = [(); 2].map(|()| arena.take::<C::Word>(half.next_multiple_of(2)));
    let (middle, both) = (arena.take(half), arena.take(2 * half));
    let spare = arena.take(karatsuba::spare_words(half));
    frame!(C::Word, {
        for ([even, odd], word) in a_twice.as_chunks_mut().0.iter_mut().zip(a) {
            (*even, *odd) = word.exchange(*word, 7);
        }
        split(b, half, b_halves, middle);
        let operands = [&a_twice[..half], &b_halves[..half]];
        karatsuba::multiply(multiplier, both, operands, &mut &[][..], spare);
        for (i, [even, odd]) in both.as_chunks().0.iter().enumerate() {
            (c[i], middle[i]) = even.exchange(*odd, 7);
        }
        c[half..].fill(Word::ZERO);
        add_middle(c, middle);
    });
}

/// Adds the middle term of a product, which starts after half as many digits as it has.
#[inline(always)]
fn add_middle<W: Word>(c: &mut [W], middle: &[W]) {
    let half = middle.len();
    for (i, word) in c[half / 2..][..half + half % 2].iter_mut().enumerate() {
        *word ^=
            if half.is_multiple_of(2) { middle[i] } else { straddle(middle, i.wrapping_sub(1)) };
    }
}

/// Puts the first `half` digits of an operand beside the rest, and also adds the two.
#[inline(always)]
fn split<W: Word>(operand: &[W], half: usize, side_by_side: &mut [W], sum: &mut [W]) {
    for (i, ([even, odd], sum)) in
        side_by_side.as_chunks_mut().0.iter_mut().zip(&mut *sum).enumerate()
    {
        let high = if half.is_multiple_of(2) {
            operand[half / 2 + i]
        } else {
            straddle(operand, half / 2 + i)
        };
        (*even, *odd) = operand[i].exchange(high, 7);
        *sum = operand[i] ^ high;
    }
    if half % 2 == 1 {
        sum[half / 2] &= !W::lanes_with(7);
    }
}

/// The high digit of word `i` and the low digit of the next, with zeros outside the slice.
#[inline(always)]
fn straddle<W: Word>(words: &[W], i: usize) -> W {
    let first = words.get(i).unwrap_or(&W::ZERO).flip(7);
    first.exchange(*words.get(i.wrapping_add(1)).unwrap_or(&W::ZERO), 7).0
}
