//! The search for a word of weight t + δ with a given syndrome, 256 guesses at a time.
//!
//! A guess is δ field elements. It *succeeds* if the syndrome with errors added there decodes to t
//! other errors, which about one in t! does, and its power sums are regular, which nearly all are.
//! The first that succeeds gives the word.

use codekem_core::Error;
use gf2m::{AnyWord, Arena, Kernel, LANES, Mask, Sliced, Word, berlekamp_massey, frame, largest};
use salsa20::Salsa20;
use salsa20::cipher::StreamCipher;

use super::positions::{self, Candidate};
use super::scheme::GUESSES;
use super::splitting;
use crate::code::Code;
use crate::guess::{add_errors, syndrome_sums};

/// The search gives up after this many times its mean length, which a real key as good as never needs.
const PATIENCE: u32 = 96;

/// Writes the word's `positions`, in increasing order.
pub(super) struct Search<'a, const M: usize> {
    pub code: &'a Code<M>,
    pub goppa: &'a [u8],
    pub permutation: &'a [u8],
    pub syndrome: &'a [u8],
    pub guesses: &'a mut Salsa20,
    pub positions: &'a mut [u32],
    pub arena: Arena<'a>,
}

impl<const M: usize> Search<'_, M> {
    pub const fn room(code: &Code<M>) -> usize {
        Arena::room_for::<Sliced<AnyWord, M>>(GUESSES + 5 * code.t + 2)
            + largest(&[
                berlekamp_massey::batch_regular_room::<M>(code.t),
                splitting::room::<M>(),
                positions::room::<M>(),
            ])
    }
}

impl<const M: usize> Kernel for Search<'_, M> {
    type Output = Result<(), Error>;

    fn run<W: Word>(self) -> Result<(), Error> {
        let Self { code, goppa, permutation, syndrome, guesses: stream, positions, mut arena } =
            self;
        let t = code.t;
        let [head, received, guesses, sums, locator] =
            [1, 2 * t, GUESSES, 2 * t, t + 1].map(|count| arena.take::<Sliced<W, M>>(count));
        bytemuck::cast_slice_mut(head).copy_from_slice(&permutation[..size_of::<Sliced<W, M>>()]);
        syndrome_sums(goppa, head, syndrome, received);

        let mean_guesses: u32 = (1..=t as u32).product();
        frame!(W, {
            for _ in (0..PATIENCE * mean_guesses).step_by(LANES) {
                stream.write_keystream(bytemuck::cast_slice_mut(guesses));
                sums.copy_from_slice(received);
                for guess in guesses.iter() {
                    add_errors(goppa, guess, !W::ZERO, sums);
                }
                let candidates = berlekamp_massey::batch_regular(sums, locator, arena.scope())
                    & splitting::may_split(locator, arena.scope());

                // The lanes after the one that succeeds stay secret.
                if candidates.is_zero().declassify("the number of discarded guesses may be seen") {
                    continue;
                }
                let candidates = candidates.limbs();
                for lane in 0..LANES {
                    if Mask::from_low_bit(candidates[lane / 64] >> (lane % 64))
                        .declassify("the number of discarded guesses may be seen")
                        && (Candidate { locator, guesses, lane }).locate(
                            permutation,
                            positions,
                            arena.scope(),
                        )
                    {
                        return Ok(());
                    }
                }
            }
            Err(Error::InconsistentKey)
        })
    }
}
