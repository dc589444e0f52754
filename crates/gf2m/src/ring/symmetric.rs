//! Conjugation, which turns x into 1/x, and the *symmetric* elements that it leaves alone. For odd r.

use lanes::{Arena, Block, Kernel, LANES, Word, bits, frame, unrolled};

use super::Ring;

impl Ring {
    /// `sum += a(1/x)`. It needs less room than a product.
    pub(super) fn add_conjugate(&self, sum: &mut [Block], a: &[Block], mut arena: Arena<'_>) {
        self.backend.run(AddConjugate { r: self.r, sum, a, arena: arena.scope() });
    }

    /// `product = a · b` for symmetric units, in two thirds of the time of [`Ring::mul`]. It spoils `a`.
    ///
    /// If h is the lower half of a, then a = h + h̄ + 1, and so ab = hb + (the conjugate of hb) + b.
    pub(super) fn mul_symmetric(
        &self,
        product: &mut [Block],
        a: &mut [Block],
        b: &[Block],
        mut arena: Arena<'_>,
    ) {
        bits::truncate(a, self.r.div_ceil(2));
        product.fill(Block::ZERO);
        self.mul_add_half(product, a, b, arena.scope());
        a.copy_from_slice(product);
        self.add_conjugate(product, a, arena);
        super::add(product, b);
    }
}

struct AddConjugate<'a> {
    r: usize,
    sum: &'a mut [Block],
    a: &'a [Block],
    arena: Arena<'a>,
}

impl Kernel for AddConjugate<'_> {
    type Output = ();

    fn run<W: Word>(mut self) {
        let (sum, a): (&mut [W], &[W]) =
            (bytemuck::cast_slice_mut(self.sum), bytemuck::cast_slice(self.a));
        let (backwards, r) = (self.arena.take::<W>(a.len() + 1), self.r);
        frame!(W, {
            backwards[a.len()] = W::ZERO;
            for (reversed, word) in backwards.iter_mut().zip(a.iter().rev()) {
                *reversed = *word;
                unrolled!(
                    W,
                    for bit in [0, 1, 2, 3, 4, 5, 6, 7] {
                        *reversed = reversed.flip(bit);
                    }
                );
            }
            // Coefficient j comes from r − j, but the constant term stays where it is.
            let start = a.len() * LANES - 1 - r;
            for (i, word) in sum.iter_mut().enumerate() {
                *word ^= bits::read(bytemuck::cast_slice(backwards), start + i * LANES);
            }
            sum[0] ^= a[0] & W::lanes_below(1);
            bits::truncate(sum, r);
        });
    }
}
