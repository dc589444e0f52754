//! Two SHA-256 hashes by turns. On one message, the SHA extensions spend half of their time waiting.

use lanes::Backend;
use lanes::feature::Sha;

use super::variants::{Sha256, Variant};

const BLOCK_BYTES: usize = 64;

/// Where the instructions keep each of the integers a to h.
const PLACES: [usize; 8] = [3, 2, 7, 6, 1, 0, 5, 4];

const ROUND_CONSTANTS: [u32; 64] = {
    let (mut constants, mut i) = ([0; 64], 0);
    while i < 64 {
        constants[i] = Sha256::ROUND_CONSTANTS[i] as u32;
        i += 1;
    }
    constants
};

/// Hashes two messages of one length.
#[derive(Clone, Copy, Debug)]
pub struct Sha256Pair(Sha);

impl Sha256Pair {
    /// Only a backend that uses the SHA extensions has one.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        backend.token().map(Self)
    }

    /// Each message comes in parts, which are as long as the other's.
    pub fn hash(self, [first, second]: [&[&[u8]]; 2], digests: [&mut [u8; 32]; 2]) {
        assert!(first.iter().map(|part| part.len()).eq(second.iter().map(|part| part.len())));
        let mut states = [[0; 8]; 2];
        for (place, initial) in PLACES.into_iter().zip(Sha256::INITIAL) {
            (states[0][place], states[1][place]) = (initial as u32, initial as u32);
        }

        // The bytes short of a block wait here, with room for a second block of padding.
        let (mut waiting, mut length) = ([[0; 2 * BLOCK_BYTES]; 2], 0);
        for (&first, &second) in first.iter().zip(second) {
            let filled = length % BLOCK_BYTES;
            let head = first.len().min((BLOCK_BYTES - filled) % BLOCK_BYTES);
            length += first.len();
            waiting[0][filled..][..head].copy_from_slice(&first[..head]);
            waiting[1][filled..][..head].copy_from_slice(&second[..head]);
            if filled + head == BLOCK_BYTES {
                self.compress(&mut states, [&waiting[0][..BLOCK_BYTES], &waiting[1]]);
            }
            let (first, second) = (&first[head..], &second[head..]);
            self.compress(&mut states, [first, second]);
            let tail = first.len() % BLOCK_BYTES;
            waiting[0][..tail].copy_from_slice(&first[first.len() - tail..]);
            waiting[1][..tail].copy_from_slice(&second[first.len() - tail..]);
        }

        let filled = length % BLOCK_BYTES;
        let end = (filled + 1 + 8).next_multiple_of(BLOCK_BYTES);
        for last in &mut waiting {
            last[filled] = 0x80;
            last[filled + 1..end].fill(0);
            last[end - 8..end].copy_from_slice(&(8 * length as u64).to_be_bytes());
        }
        self.compress(&mut states, [&waiting[0][..end], &waiting[1]]);

        for (digest, state) in digests.into_iter().zip(&states) {
            for (bytes, place) in digest.as_chunks_mut().0.iter_mut().zip(PLACES) {
                *bytes = state[place].to_be_bytes();
            }
        }
    }

    /// Takes the whole blocks of the first, and as many of the second.
    #[inline(always)]
    fn compress(self, states: &mut [[u32; 8]; 2], [first, second]: [&[u8]; 2]) {
        if first.len() >= BLOCK_BYTES {
            self.0.compress(states, [first.as_chunks().0, second.as_chunks().0], &ROUND_CONSTANTS);
        }
    }
}
