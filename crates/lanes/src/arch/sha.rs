//! SHA-256's compression by the SHA extensions, on two states at once.

use crate::feature::Sha;

/// The eight integers in the instructions' order: f, e, b, a, h, g, d, c.
type State = [u32; 8];

impl Sha {
    /// Each state takes its own blocks, and both take as many. `constants` are those of the 64 rounds.
    #[inline]
    #[cfg_attr(not(avx2), expect(unused_variables))]
    pub fn compress(
        self,
        states: &mut [State; 2],
        blocks: [&[[u8; 64]]; 2],
        constants: &[u32; 64],
    ) {
        // SAFETY: `self` exists only after SHA and SSSE3 were found.
        #[cfg(avx2)]
        return unsafe { compress(states, blocks, constants) };
        #[cfg(not(avx2))]
        unreachable!("only the AVX2 word has this feature")
    }
}

#[cfg(avx2)]
#[inline]
#[target_feature(enable = "sha,ssse3")]
fn compress(states: &mut [State; 2], [first, second]: [&[[u8; 64]]; 2], constants: &[u32; 64]) {
    use core::arch::x86_64::*;

    use bytemuck::cast;

    use crate::unrolled;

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
                let inputs = _mm_add_epi32(w[i % 4], cast(constants.as_chunks::<4>().0[i]));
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
