//! The syndrome of a streamed encapsulation, summed as the rows of the public key pass.

use codekem_core::implement::Random;
use codekem_core::implement::Work;
use codekem_core::wiped::Runs;
use codekem_core::{Error, SharedSecret};
use lanes::{Backend, Block, Secret, WORD_BYTES, Word, bits, frame, kernel};

use super::Set;
use crate::code::Code;
use crate::encode::{Sample, copy_identity_part};
use crate::scheme::{Family, Kernels};

/// What has arrived of a key.
#[derive(Debug, Default)]
pub struct Progress {
    pub(super) bytes: usize,
    whole_rows: usize,
    /// The union of the padding bits.
    pub(super) padding: u8,
    pub(super) runs: Runs,
}

impl<const M: usize> Set<M> {
    const fn row_bytes(&self) -> usize {
        self.code.row_stride() / 8
    }

    pub(super) const fn state_bytes(&self) -> usize {
        self.code.error_bytes() + self.row_bytes() + self.code.syndrome_bytes()
    }

    /// The error; the part of it that the key multiplies, moved to a whole byte; and the syndrome so far.
    fn fields<'a>(&self, state: &'a mut Secret) -> [&'a mut [u8]; 3] {
        let (error, rest) = state.expose_mut().split_at_mut(self.code.error_bytes());
        let (tail, syndrome) = rest.split_at_mut(self.row_bytes());
        [error, tail, syndrome]
    }
}

/// The steps behind [`Encapsulation`](super::Encapsulation).
pub trait Steps {
    fn begin(&self, _: &mut Secret, _: Random<'_>, _: Work<'_>) -> Result<(), Error>;
    fn update(&self, _: &mut Secret, _: &mut Progress, chunk: &[u8], _: Backend);
    fn finish(&self, _: &mut Secret, ciphertext: &mut [u8], _: Backend) -> SharedSecret;
}

impl<const M: usize> Steps for Set<M>
where
    Code<M>: Kernels<M>,
{
    fn begin(
        &self,
        state: &mut Secret,
        random: Random<'_>,
        mut work: Work<'_>,
    ) -> Result<(), Error> {
        let (code, drawn) = (&self.code, work.arena.take(self.code.error_words()));
        Code::sample(
            work.backend,
            Sample { code, random, error: drawn, arena: work.arena.scope() },
        )?;
        let [error, tail, syndrome] = self.fields(state);
        error.copy_from_slice(&bytemuck::cast_slice(drawn)[..error.len()]);
        copy_identity_part(code, error, syndrome);
        for (i, piece) in tail.chunks_mut(WORD_BYTES).enumerate() {
            let word = bits::read::<Block>(error, code.rows() + 8 * WORD_BYTES * i);
            piece.copy_from_slice(&word.bytes()[..piece.len()]);
        }
        Ok(())
    }

    fn update(
        &self,
        state: &mut Secret,
        progress: &mut Progress,
        mut chunk: &[u8],
        backend: Backend,
    ) {
        let [_, tail, syndrome] = self.fields(state);
        progress.runs.update(chunk);
        let mut offset = progress.bytes - progress.whole_rows * self.row_bytes();
        while !chunk.is_empty() {
            let (piece, rest) = chunk.split_at(chunk.len().min(self.row_bytes() - offset));
            let (row, factors) = (progress.whole_rows, &tail[offset..][..piece.len()]);
            syndrome[row / 8] ^= dot(piece, factors, backend) << (row % 8);
            progress.padding |= bits::padding(piece, self.code.dimension() - 8 * offset);
            progress.whole_rows += usize::from(offset + piece.len() == self.row_bytes());
            (chunk, offset) = (rest, 0);
        }
    }

    fn finish(&self, state: &mut Secret, ciphertext: &mut [u8], backend: Backend) -> SharedSecret {
        let [error, _, syndrome] = self.fields(state);
        ciphertext[..syndrome.len()].copy_from_slice(syndrome);
        self.family.send(Secret::new(error), ciphertext, &mut [0; _], backend)
    }
}

/// The inner product of two bit strings of one length.
fn dot(a: &[u8], b: &[u8], backend: Backend) -> u8 {
    kernel!(backend, W, |a: &[u8], b: &[u8]| -> u8 {
        frame!(W, {
            let ((a_words, a_rest), (b_words, b_rest)) = (a.as_chunks(), b.as_chunks());
            let rest = a_rest.iter().zip(b_rest).fold(0, |sum, (a, b)| sum ^ (a & b));
            let mut products = W::from_limbs([rest.into(), 0, 0, 0]);
            for (a, b) in a_words.iter().zip(b_words) {
                products ^= W::load(a) & W::load(b);
            }
            products.parity() as u8
        })
    })
}
