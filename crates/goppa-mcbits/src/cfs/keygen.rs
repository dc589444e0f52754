//! Key generation. It is that of McBits with n = q, but for how the keys are stored.
//!
//! The public key goes column by column, so that verification reads one short run for each position.
//! The secret key holds π itself, which is no larger than its Beneš network and far quicker to make.

use codekem_core::Error;
use gf2m::matrix::{Square, transpose};
use gf2m::{AnyWord, Arena, Backend, Kernel, LANES, Narrow, Sliced, Word, largest};
use salsa20::cipher::StreamCipher;

use super::scheme::Scheme;
use crate::code::Code;
use crate::domain;
use crate::keygen::systematic::{self, Columns, ParityCheck};
use crate::keygen::{goppa_polynomial, ordering};
use crate::scheme::{MAX_ATTEMPTS, SEED_BYTES};

/// How often [`Progress::PublicKey`] is reported before the end.
const REPORTS: usize = 4;

/// What key generation is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Draw a code, for this time counting from 1. About 29% of codes have a public key.
    Attempt(usize),
    /// Go on with the public key, of which this percentage is done. The last report has 100.
    PublicKey(usize),
}

impl<const M: usize> Scheme<M> {
    const fn entropy_bytes(&self) -> usize {
        SEED_BYTES + self.code.goppa_bytes() + (ordering::key_bytes::<M>() << M)
    }

    pub const fn generate_room(&self) -> usize {
        Arena::room_for::<u8>(self.entropy_bytes())
            + Arena::room_for::<Sliced<AnyWord, M>>(Code::<M>::WORDS)
            + largest(&[
                goppa_polynomial::room(&self.code),
                ordering::room::<M>(),
                Arena::room_for::<Square<AnyWord>>(1) + systematic::room(&self.code),
            ])
    }

    pub fn generate(
        &self,
        first_seed: &[u8],
        public: &mut [u8],
        secret: &mut [u8],
        progress: &mut dyn FnMut(Progress),
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (contents, checksum) = secret.split_last_chunk_mut().expect("a key has a checksum");
        let (seed, trapdoor) = contents.split_at_mut(SEED_BYTES);
        let entropy = arena.take(self.entropy_bytes());
        seed.copy_from_slice(first_seed);
        for count in 1..=MAX_ATTEMPTS {
            progress(Progress::Attempt(count));
            domain::stream("codekem keygen ", self.name, &[seed]).write_keystream(entropy);
            let (next_seed, entropy) = entropy.split_at(SEED_BYTES);
            let (code, arena) = (&self.code, arena.scope());
            if backend.run(Attempt { code, entropy, public, trapdoor, progress, arena }) {
                self.write_checksum(contents, checksum);
                return Ok(());
            }
            seed.copy_from_slice(next_seed);
        }
        Err(Error::GeneratorStuck)
    }
}

/// One attempt at a key pair. It returns whether it succeeded, which is public.
struct Attempt<'a, 'p, const M: usize> {
    code: &'a Code<M>,
    /// The bytes that choose the Goppa polynomial, and then those that choose the support.
    entropy: &'a [u8],
    public: &'a mut [u8],
    /// Receives the Goppa polynomial, and then π.
    trapdoor: &'a mut [u8],
    progress: &'a mut (dyn FnMut(Progress) + 'p),
    arena: Arena<'a>,
}

impl<const M: usize> Kernel for Attempt<'_, '_, M> {
    type Output = bool;

    fn run<W: Word>(self) -> bool {
        let Self { code, entropy, public, trapdoor, progress, mut arena } = self;
        let (polynomial_entropy, ordering_entropy) = entropy.split_at(code.goppa_bytes());
        let (goppa, stored_permutation) = trapdoor.split_at_mut(code.goppa_bytes());
        let permutation = arena.take::<Sliced<W, M>>(Code::<M>::WORDS);
        // A vector word packs elements of at most 16 bits, and t is tiny.
        let drawn =
            goppa_polynomial::derive::<Narrow, M>(code, polynomial_entropy, goppa, arena.scope())
                & ordering::derive(ordering_entropy, permutation, arena.scope());
        let columns = Columns { goppa, permutation };
        let matrix = ParityCheck::new(code, &columns);
        if !(drawn & matrix.is_systematic(arena.scope()))
            .declassify("a failed attempt is discarded, and the next is independent of it")
        {
            return false;
        }
        stored_permutation.copy_from_slice(bytemuck::cast_slice(permutation));

        let (square, height) = (arena.take_one::<Square<W>>(), code.syndrome_bytes());
        matrix.for_each_strip(arena, &mut |first, rows| {
            if first.is_multiple_of(code.n / REPORTS) {
                progress(Progress::PublicKey(first / (code.n / REPORTS) * 100 / REPORTS));
            }
            square[..rows.len()].copy_from_slice(rows);
            transpose(square);
            let columns = public[first * height..].chunks_exact_mut(height).take(LANES);
            for (column, bits) in columns.zip(&*square) {
                column.copy_from_slice(&bytemuck::bytes_of(bits)[..height]);
            }
        });
        progress(Progress::PublicKey(100));
        true
    }
}
