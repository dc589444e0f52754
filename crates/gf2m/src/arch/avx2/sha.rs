//! SHA-256's compression by the SHA extensions, on two states at once.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::Detected;
use crate::sha2::pair::{BLOCK_BYTES, ROUND_CONSTANTS, State};
use crate::unrolled;

cpufeatures::new!(sha_features, "sha");

/// Proof that the processor has the SHA extensions as well.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShaExtensions(());

impl ShaExtensions {
    #[inline]
    pub fn new(_avx2: Detected) -> Option<Self> {
        sha_features::get().then_some(Self(()))
    }

    /// Each state takes its own blocks, and both take as many.
    #[inline]
    pub fn compress(self, states: &mut [State; 2], blocks: [&[[u8; BLOCK_BYTES]]; 2]) {
        // SAFETY: `self` exists only after SHA and AVX2 were found, and AVX2 implies SSSE3.
        unsafe { compress(states, blocks) }
    }
}

#[target_feature(enable = "sha,ssse3")]
fn compress(states: &mut [State; 2], [first, second]: [&[[u8; BLOCK_BYTES]]; 2]) {
    let big_endian: __m128i = cast([3u8, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12]);
    let mut both: [[__m128i; 2]; 2] = cast(*states);
    for (first, second) in first.iter().zip(second) {
        let before = both;
        let mut schedules: [[__m128i; 4]; 2] = cast([*first, *second]);
        unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            unrolled!(for k in [0, 1] {
                let ([abef, cdgh], w) = (&mut both[k], &mut schedules[k]);
                w[i % 4] = if i < 4 {
                    _mm_shuffle_epi8(w[i % 4], big_endian)
                } else {
                    let older = _mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]);
                    let middle = _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4);
                    _mm_sha256msg2_epu32(_mm_add_epi32(older, middle), w[(i + 3) % 4])
                };
                let inputs = _mm_add_epi32(w[i % 4], cast(ROUND_CONSTANTS[i]));
                *cdgh = _mm_sha256rnds2_epu32(*cdgh, *abef, inputs);
                *abef = _mm_sha256rnds2_epu32(*abef, *cdgh, _mm_shuffle_epi32(inputs, 0x0e));
            });
        });
        for (after, before) in both.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
            *after = _mm_add_epi32(*after, *before);
        }
    }
    *states = cast(both);
}
