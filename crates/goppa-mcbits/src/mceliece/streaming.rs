//! Encapsulation to a public key that is never held whole.

use core::fmt;
use core::marker::PhantomData;

use codekem_core::implement::{Random, generated_ciphertext, random};
use codekem_core::rand_core::TryCryptoRng;
use codekem_core::{Ciphertext, Error, Item, Reusable, Scratch, SharedSecret};
use gf2m::{
    AnyWord, Arena, Backend, Block, Kernel, WORD_BYTES, Word, bits, declassify_bytes, frame, stack,
    wipe,
};

use super::family::McElieceFamily;
use crate::encode::{Sample, copy_identity_part};
use crate::scheme::{Family, Scheme};

/// The operations behind [`Encapsulation`].
pub trait RawMcEliece {
    fn raw_begin(
        progress: &mut Progress,
        random: Random<'_>,
        arena: Arena<'_>,
    ) -> Result<(), Error>;

    fn raw_update(progress: &mut Progress, chunk: &[u8]);

    fn raw_finish(progress: &Progress, ciphertext: &mut [u8]) -> SharedSecret;
}

/// Classic McEliece, in any size and variant.
pub trait McEliece: Reusable + RawMcEliece {}

/// The state of an [`Encapsulation`], with room for the largest parameter set.
#[expect(missing_debug_implementations, reason = "it holds secrets")]
pub struct Progress {
    error: [Block; 32],
    /// The part of the error that the public key multiplies, from a whole byte on.
    tail: [AnyWord; 26],
    syndrome: [u8; 208],
    /// The bytes of the key that have arrived.
    received: usize,
    /// The union of their padding bits.
    padding: u8,
    backend: Backend,
}

impl Drop for Progress {
    fn drop(&mut self) {
        [bytemuck::bytes_of_mut(&mut self.error), self.tail.as_flattened_mut(), &mut self.syndrome]
            .into_iter()
            .for_each(wipe);
    }
}

/// An encapsulation to a public key that arrives in chunks of any size. It takes 2 KiB.
///
/// From the same generator it gives what [`PublicKey::encapsulate_in`](codekem_core::PublicKey) gives.
/// Nothing here authenticates the key: hash the chunks as they pass, and compare before finishing.
pub struct Encapsulation<K> {
    progress: Progress,
    scheme: PhantomData<K>,
}

impl<K: McEliece> Encapsulation<K> {
    /// Draws the error vector.
    #[cfg(feature = "alloc")]
    pub fn new<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        // The state is too large for the little that `on_heap` wipes.
        stack::wipe_after(|| {
            Scratch::on_heap(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| Self::new_in(rng, scratch))
        })
    }

    /// Draws the error vector, in the scratch of an encapsulation. The later steps need none.
    pub fn new_in<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        scratch: &mut Scratch<'_>,
    ) -> Result<Self, Error> {
        scratch.lend(K::ENCAPSULATE_SCRATCH_BYTES, |backend, arena| {
            let (error, tail, syndrome) = ([Block::ZERO; _], [[0; _]; _], [0; _]);
            let mut progress = Progress { error, tail, syndrome, received: 0, padding: 0, backend };
            K::raw_begin(&mut progress, &mut random(rng), arena)?;
            Ok(Self { progress, scheme: PhantomData })
        })
    }

    /// Takes the next bytes of the public key. After an error, finishing fails too.
    pub fn update(&mut self, chunk: &[u8]) -> Result<(), Error> {
        let received = self.progress.received.saturating_add(chunk.len());
        if received <= K::PUBLIC_KEY_BYTES {
            stack::wipe_top_after(|| K::raw_update(&mut self.progress, chunk));
        }
        self.progress.received = received;
        self.check(received.max(K::PUBLIC_KEY_BYTES))
    }

    /// The ciphertext and its secret, once the whole key has arrived.
    #[cfg(feature = "alloc")]
    pub fn finish(self) -> Result<(Ciphertext<K>, SharedSecret), Error> {
        self.conclude(alloc::vec![0; K::CIPHERTEXT_BYTES])
    }

    /// Finishes into a buffer of the ciphertext's exact length.
    pub fn finish_in<C: AsRef<[u8]> + AsMut<[u8]>>(
        self,
        ciphertext: C,
    ) -> Result<(Ciphertext<K, C>, SharedSecret), Error> {
        self.conclude(ciphertext)
    }

    /// By reference, since each move of the state would leave a copy of the error vector.
    fn conclude<C: AsRef<[u8]> + AsMut<[u8]>>(
        &self,
        mut ciphertext: C,
    ) -> Result<(Ciphertext<K, C>, SharedSecret), Error> {
        self.check(self.progress.received)?;
        Item::Ciphertext.check_length(K::CIPHERTEXT_BYTES, ciphertext.as_mut().len())?;
        stack::wipe_after(|| {
            let secret = K::raw_finish(&self.progress, ciphertext.as_mut());
            declassify_bytes(ciphertext.as_mut(), "a finished ciphertext is sent in the clear");
            Ok((generated_ciphertext(ciphertext), secret))
        })
    }

    fn check(&self, length: usize) -> Result<(), Error> {
        Item::PublicKey.check_length(K::PUBLIC_KEY_BYTES, length)?;
        if self.progress.padding == 0 { Ok(()) } else { Err(Error::Padding(Item::PublicKey)) }
    }
}

impl<K: McEliece> fmt::Debug for Encapsulation<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Encapsulation({}, {} of {} bytes)",
            K::NAME,
            self.progress.received,
            K::PUBLIC_KEY_BYTES
        )
    }
}

impl<const M: usize> Scheme<McElieceFamily, M> {
    pub(super) fn begin(
        &self,
        progress: &mut Progress,
        random: Random<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (code, error) = (&self.code, &mut progress.error[..self.code.error_words()]);
        progress.backend.run(Sample { code, random, error, arena: arena.scope() })?;
        let error = bytemuck::cast_slice(error);
        copy_identity_part(code, error, &mut progress.syndrome[..code.syndrome_bytes()]);
        for (i, word) in progress.tail.iter_mut().enumerate() {
            *word = bits::read::<Block>(error, code.rows() + 8 * WORD_BYTES * i).bytes();
        }
        Ok(())
    }

    pub(super) fn update(&self, progress: &mut Progress, mut chunk: &[u8]) {
        let (columns, row_bytes) = (self.code.dimension(), self.code.row_stride() / 8);
        let (mut row, mut offset) = (progress.received / row_bytes, progress.received % row_bytes);
        while !chunk.is_empty() {
            let (piece, rest) = chunk.split_at(chunk.len().min(row_bytes - offset));
            let factors = &progress.tail.as_flattened()[offset..][..piece.len()];
            progress.syndrome[row / 8] ^= progress.backend.run(Dot(piece, factors)) << (row % 8);
            progress.padding |= bits::padding(piece, columns - 8 * offset);
            (chunk, row, offset) = (rest, row + 1, 0);
        }
    }

    pub(super) fn finish(&self, progress: &Progress, ciphertext: &mut [u8]) -> SharedSecret {
        let syndrome = &progress.syndrome[..self.code.syndrome_bytes()];
        ciphertext[..syndrome.len()].copy_from_slice(syndrome);
        let error = &bytemuck::bytes_of(&progress.error)[..self.code.error_bytes()];
        self.family.send(error, ciphertext, progress.backend)
    }
}

/// The inner product of two bit strings of one length.
struct Dot<'a>(&'a [u8], &'a [u8]);

impl Kernel for Dot<'_> {
    type Output = u8;

    fn run<W: Word>(self) -> u8 {
        frame!(W, {
            let ((a_words, a_rest), (b_words, b_rest)) = (self.0.as_chunks(), self.1.as_chunks());
            let rest = a_rest.iter().zip(b_rest).fold(0, |sum, (a, b)| sum ^ (a & b));
            let mut products = W::from_limbs([rest.into(), 0, 0, 0]);
            for (a, b) in a_words.iter().zip(b_words) {
                products ^= W::load(a) & W::load(b);
            }
            products.parity() as u8
        })
    }
}
