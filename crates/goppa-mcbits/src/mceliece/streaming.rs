//! Encapsulation to a public key that is never held whole.

use core::fmt;
use core::marker::PhantomData;

use codekem_core::implement::{Owned, Random, Wiping, generated_ciphertext, random};
use codekem_core::rand_core::TryCryptoRng;
use codekem_core::{Ciphertext, Error, Item, Reusable, Scratch, SecretStorage, SharedSecret};
use gf2m::{Arena, Backend, Block, Kernel, WORD_BYTES, Word, bits, declassify_bytes, frame, stack};

use super::family::McElieceFamily;
use crate::encode::{Sample, copy_identity_part};
use crate::scheme::{Family, Scheme};

/// The operations behind [`Encapsulation`].
pub trait RawMcEliece {
    fn raw_begin(
        state: &mut [u8],
        random: Random<'_>,
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error>;

    fn raw_update(state: &mut [u8], progress: &mut Progress, chunk: &[u8], backend: Backend);

    fn raw_finish(state: &mut [u8], ciphertext: &mut [u8], backend: Backend) -> SharedSecret;
}

/// Classic McEliece, in any size and variant.
pub trait McEliece: Reusable + RawMcEliece {
    /// The length of an [`Encapsulation`]'s storage.
    const ENCAPSULATION_STATE_BYTES: usize;
}

/// What has arrived of a key.
#[derive(Debug, Default)]
pub struct Progress {
    bytes: usize,
    whole_rows: usize,
    /// The union of the padding bits.
    padding: u8,
}

/// An encapsulation to a public key that arrives in chunks of any size. Its storage `B` has at most 2 KiB,
/// and is wiped when it is dropped.
///
/// From the same generator it gives what [`PublicKey::encapsulate_in`](codekem_core::PublicKey) gives.
/// Nothing here authenticates the key: hash the chunks as they pass, and compare before finishing.
pub struct Encapsulation<K, B: SecretStorage = Owned> {
    state: Wiping<B>,
    progress: Progress,
    backend: Backend,
    scheme: PhantomData<K>,
}

#[cfg(feature = "alloc")]
impl<K: McEliece> Encapsulation<K> {
    /// Draws the error vector.
    pub fn new<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        Scratch::on_heap(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            Self::new_in(rng, alloc::vec![0; K::ENCAPSULATION_STATE_BYTES], scratch)
        })
    }
}

impl<K: McEliece, B: SecretStorage + AsMut<[u8]>> Encapsulation<K, B> {
    /// Draws the error vector into a buffer of [`McEliece::ENCAPSULATION_STATE_BYTES`], with the scratch
    /// of an encapsulation. The later steps need none.
    pub fn new_in<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        mut state: B,
        scratch: &mut Scratch<'_>,
    ) -> Result<Self, Error> {
        Item::State.check_length(K::ENCAPSULATION_STATE_BYTES, state.as_mut().len())?;
        let mut state = Wiping(state);
        scratch.lend(K::ENCAPSULATE_SCRATCH_BYTES, |backend, arena| {
            K::raw_begin(state.0.as_mut(), &mut random(rng), backend, arena)?;
            Ok(Self { state, progress: Progress::default(), backend, scheme: PhantomData })
        })
    }

    /// Takes the next bytes of the public key. After an error, finishing fails too.
    pub fn update(&mut self, chunk: &[u8]) -> Result<(), Error> {
        let Self { state, progress, backend, .. } = self;
        let received = progress.bytes.saturating_add(chunk.len());
        if received <= K::PUBLIC_KEY_BYTES {
            stack::wipe_top_after(|| K::raw_update(state.0.as_mut(), progress, chunk, *backend));
        }
        progress.bytes = received;
        self.check(received.max(K::PUBLIC_KEY_BYTES))
    }

    /// The ciphertext and its secret, once the whole key has arrived.
    #[cfg(feature = "alloc")]
    pub fn finish(self) -> Result<(Ciphertext<K>, SharedSecret), Error> {
        self.finish_in(alloc::vec![0; K::CIPHERTEXT_BYTES])
    }

    /// Finishes into a buffer of the ciphertext's exact length.
    pub fn finish_in<C: AsRef<[u8]> + AsMut<[u8]>>(
        mut self,
        mut ciphertext: C,
    ) -> Result<(Ciphertext<K, C>, SharedSecret), Error> {
        self.check(self.progress.bytes)?;
        Item::Ciphertext.check_length(K::CIPHERTEXT_BYTES, ciphertext.as_mut().len())?;
        stack::wipe_after(|| {
            let secret = K::raw_finish(self.state.0.as_mut(), ciphertext.as_mut(), self.backend);
            declassify_bytes(ciphertext.as_mut(), "a finished ciphertext is sent in the clear");
            Ok((generated_ciphertext(ciphertext), secret))
        })
    }

    fn check(&self, length: usize) -> Result<(), Error> {
        Item::PublicKey.check_length(K::PUBLIC_KEY_BYTES, length)?;
        if self.progress.padding == 0 { Ok(()) } else { Err(Error::Padding(Item::PublicKey)) }
    }
}

impl<K: McEliece, B: SecretStorage> fmt::Debug for Encapsulation<K, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Encapsulation({}, {} of {} bytes)",
            K::NAME,
            self.progress.bytes,
            K::PUBLIC_KEY_BYTES
        )
    }
}

impl<const M: usize> Scheme<McElieceFamily, M> {
    const fn row_bytes(&self) -> usize {
        self.code.row_stride() / 8
    }

    pub(super) const fn state_bytes(&self) -> usize {
        self.code.error_bytes() + self.row_bytes() + self.code.syndrome_bytes()
    }

    /// The error; the part of it that the key multiplies, moved to a whole byte; and the syndrome so far.
    fn fields<'a>(&self, state: &'a mut [u8]) -> [&'a mut [u8]; 3] {
        let (error, rest) = state.split_at_mut(self.code.error_bytes());
        let (tail, syndrome) = rest.split_at_mut(self.row_bytes());
        [error, tail, syndrome]
    }

    pub(super) fn begin(
        &self,
        state: &mut [u8],
        random: Random<'_>,
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (code, drawn) = (&self.code, arena.take(self.code.error_words()));
        backend.run(Sample { code, random, error: drawn, arena: arena.scope() })?;
        let [error, tail, syndrome] = self.fields(state);
        error.copy_from_slice(&bytemuck::cast_slice(drawn)[..error.len()]);
        copy_identity_part(code, error, syndrome);
        for (i, piece) in tail.chunks_mut(WORD_BYTES).enumerate() {
            let word = bits::read::<Block>(error, code.rows() + 8 * WORD_BYTES * i);
            piece.copy_from_slice(&word.bytes()[..piece.len()]);
        }
        Ok(())
    }

    pub(super) fn update(
        &self,
        state: &mut [u8],
        progress: &mut Progress,
        mut chunk: &[u8],
        backend: Backend,
    ) {
        let [_, tail, syndrome] = self.fields(state);
        let mut offset = progress.bytes - progress.whole_rows * self.row_bytes();
        while !chunk.is_empty() {
            let (piece, rest) = chunk.split_at(chunk.len().min(self.row_bytes() - offset));
            let (row, factors) = (progress.whole_rows, &tail[offset..][..piece.len()]);
            syndrome[row / 8] ^= backend.run(Dot(piece, factors)) << (row % 8);
            progress.padding |= bits::padding(piece, self.code.dimension() - 8 * offset);
            progress.whole_rows += usize::from(offset + piece.len() == self.row_bytes());
            (chunk, offset) = (rest, 0);
        }
    }

    pub(super) fn finish(
        &self,
        state: &mut [u8],
        ciphertext: &mut [u8],
        backend: Backend,
    ) -> SharedSecret {
        let [error, _, syndrome] = self.fields(state);
        ciphertext[..syndrome.len()].copy_from_slice(syndrome);
        self.family.send(error, ciphertext, backend)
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
