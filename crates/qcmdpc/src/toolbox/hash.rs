//! ParallelizedHash (Algorithm 5): equal slices are hashed apart, then their digests with the rest.

use core::marker::PhantomData;

use codekem_core::{Error, Item};
use lanes::{Backend, Kernel, Word};
use sha2::{Digest, Sha256, Sha384};
use symmetric::sha2::{self as side_by_side, Sha256Pair, Variant};

use super::wiping;

/// The longest input of the last hash: the digests, and less than a block for each slice.
const LAST_INPUT_BYTES: usize = 512 + 1024;

/// The stack of a hash on a microcontroller.
const DEPTH: usize = 3072;

/// A hash function, and how its input is sliced.
pub(crate) trait Slicing: Digest + Sized {
    /// The same function, on several messages at once.
    type Lanes: Variant;
    const SLICES: usize;
    const BLOCK_BYTES: usize;
    /// The bytes of a slice in its last block: the most that leave room for the padding.
    const LAST_BYTES: usize;

    fn hash_slices(backend: Backend, slices: &[u8], digests: &mut [u8]) {
        backend.run(HashSlices::<Self> { slices, digests, hash: PhantomData });
    }
}

impl Slicing for Sha384 {
    type Lanes = side_by_side::Sha384;
    const SLICES: usize = 8;
    const BLOCK_BYTES: usize = 128;
    const LAST_BYTES: usize = 111;
}

#[cfg(feature = "hazmat")]
impl Slicing for Sha256 {
    type Lanes = side_by_side::Sha256;
    const SLICES: usize = 16;
    const BLOCK_BYTES: usize = 64;
    const LAST_BYTES: usize = 55;

    fn hash_slices(backend: Backend, slices: &[u8], digests: &mut [u8]) {
        let Some(pair) = Sha256Pair::new(backend) else {
            return backend.run(HashSlices::<Self> { slices, digests, hash: PhantomData });
        };
        let (length, digests) = (slices.len() / Self::SLICES, digests.as_chunks_mut().0);
        for (both, digests) in slices.chunks(2 * length).zip(digests.as_chunks_mut().0) {
            pair.hash([&[&both[..length]], &[&both[length..]]], digests.each_mut());
        }
    }
}

/// ParallelizedHash over SHA-384, with 8 slices. The input must have at least 888 bytes.
pub fn parallel_sha384(backend: Backend, input: &[u8], digest: &mut [u8; 48]) -> Result<(), Error> {
    wiping(DEPTH, || parallel_hash::<Sha384>(backend, input, digest.into()))
}

/// ParallelizedHash over SHA-256, with 16 slices. The input must have at least 880 bytes.
#[cfg(feature = "hazmat")]
pub fn parallel_sha256(backend: Backend, input: &[u8], digest: &mut [u8; 32]) -> Result<(), Error> {
    wiping(DEPTH, || parallel_hash::<Sha256>(backend, input, digest.into()))
}

// Its buffer should not lie on the stack under its caller's other work.
#[inline(never)]
pub(crate) fn parallel_hash<H: Slicing>(
    backend: Backend,
    input: &[u8],
    digest: &mut sha2::digest::Output<H>,
) -> Result<(), Error> {
    Item::HashInput.check_minimum(H::SLICES * H::LAST_BYTES, input.len())?;
    let blocks = (input.len() / H::SLICES - H::LAST_BYTES) / H::BLOCK_BYTES;
    let (slices, rest) = input.split_at(H::SLICES * (blocks * H::BLOCK_BYTES + H::LAST_BYTES));

    // `sha2` is faster on one piece than on two, since it takes blocks in pairs.
    let last_input = &mut [0; LAST_INPUT_BYTES][..H::SLICES * digest.len() + rest.len()];
    let (digests, tail) = last_input.split_at_mut(H::SLICES * digest.len());
    tail.copy_from_slice(rest);
    H::hash_slices(backend, slices, digests);
    H::new_with_prefix(&last_input).finalize_into(digest);
    Ok(())
}

struct HashSlices<'a, H> {
    slices: &'a [u8],
    digests: &'a mut [u8],
    hash: PhantomData<H>,
}

impl<H: Slicing> Kernel for HashSlices<'_, H> {
    type Output = ();

    fn run<W: Word>(self) {
        if W::IS_VECTOR {
            return side_by_side::hash_each::<W, H::Lanes>(self.slices, self.digests);
        }
        let slices = self.slices.chunks_exact(self.slices.len() / H::SLICES);
        for (slice, digest) in slices.zip(self.digests.chunks_exact_mut(H::Lanes::DIGEST_BYTES)) {
            let digest = digest.try_into().expect("both forms have the same digest");
            H::new_with_prefix(slice).finalize_into(digest);
        }
    }
}
