//! SHA-384 and SHA-256 of FIPS 180-4, on several messages of one length side by side.
//!
//! The `sha2` crate hashes one message at a time, which leaves most of a vector unit idle. Without a
//! vector unit, that crate is the faster.

mod pair;
mod variants;

use lanes::{LANES, WORD_BYTES, Word, frame, unrolled};
pub use pair::Sha256Pair;
pub use variants::{Sha256, Sha384, Variant};

/// The integers in a block.
const BLOCK: usize = 16;
/// The most messages that a word holds.
const MOST_MESSAGES: usize = 8;
/// The padded ends of a word's messages: two blocks each.
const ENDS_BYTES: usize = 2 * BLOCK * WORD_BYTES;

/// Cuts `messages` into as many equal parts as `digests` has room for, and hashes each. They must
/// fill whole words: a multiple of four for SHA-384, and of eight for SHA-256.
pub fn hash_each<W: Word, V: Variant>(messages: &[u8], digests: &mut [u8]) {
    let (together, count) = (LANES / V::BITS, digests.len() / V::DIGEST_BYTES);
    let length = messages.len().checked_div(count).unwrap_or(0);
    assert!(digests.len().is_multiple_of(together * V::DIGEST_BYTES));
    assert_eq!(messages.len(), count * length);
    frame!(W, {
        let (together, block_bytes) = (LANES / V::BITS, BLOCK * V::BITS / 8);
        let (whole, left) = (length - length % block_bytes, length % block_bytes);
        // The padding is a one bit, zeros, and the length in bits as two integers.
        let end_bytes = (left + 1 + 2 * V::BITS / 8).next_multiple_of(block_bytes);
        let ends = &mut [0; ENDS_BYTES][..together * end_bytes];
        for end in ends.chunks_exact_mut(end_bytes) {
            end[left] = 0x80;
            end[end_bytes - 8..].copy_from_slice(&(8 * length as u64).to_be_bytes());
        }

        let (mut state, mut schedule) = ([W::ZERO; 8], [W::ZERO; BLOCK]);
        for (group, digests) in digests.chunks_exact_mut(together * V::DIGEST_BYTES).enumerate() {
            let messages = &messages[group * together * length..];
            for k in 0..together {
                ends[k * end_bytes..][..left]
                    .copy_from_slice(&messages[k * length + whole..][..left]);
            }
            for i in 0..8 {
                state[i] = W::splat(V::INITIAL[i]);
            }
            for start in (0..whole + end_bytes).step_by(block_bytes) {
                let (blocks, stride) = if start < whole {
                    (&messages[start..], length)
                } else {
                    (&ends[start - whole..], end_bytes)
                };
                load::<W, V>(&mut schedule, blocks, stride);
                compress::<W, V>(&mut state, &mut schedule);
            }
            store::<W, V>(digests, &mut state);
        }
    });
}

/// Reads a block of each message. They start `stride` bytes apart.
#[inline(always)]
fn load<W: Word, V: Variant>(schedule: &mut [W; BLOCK], blocks: &[u8], stride: usize) {
    let together = LANES / V::BITS;
    let mut rows = [&[][..]; MOST_MESSAGES];
    for k in 0..together {
        rows[k] = blocks[k * stride..][..BLOCK * V::BITS / 8].as_chunks().0;
    }
    for part in 0..BLOCK / together {
        let words = &mut schedule[part * together..][..together];
        for k in 0..together {
            words[k] = swap_bytes::<W, V>(W::load(&rows[k][part]));
        }
        transpose::<W, V>(words);
    }
}

/// Writes the digest of each message, and spoils the state.
#[inline(always)]
fn store<W: Word, V: Variant>(digests: &mut [u8], state: &mut [W; 8]) {
    let together = LANES / V::BITS;
    for part in 0..8 / together {
        let words = &mut state[part * together..][..together];
        transpose::<W, V>(words);
        let count = WORD_BYTES.min(V::DIGEST_BYTES - part * WORD_BYTES);
        for k in 0..together {
            digests[k * V::DIGEST_BYTES + part * WORD_BYTES..][..count]
                .copy_from_slice(&swap_bytes::<W, V>(words[k]).bytes()[..count]);
        }
    }
}

#[inline(always)]
fn compress<W: Word, V: Variant>(state: &mut [W; 8], schedule: &mut [W; BLOCK]) {
    let mut working = *state;
    let (last, earlier) = V::ROUND_CONSTANTS.as_chunks::<BLOCK>().0.split_last().expect("rounds");
    for constants in earlier {
        rounds::<W, V>(&mut working, schedule, constants, true);
    }
    rounds::<W, V>(&mut working, schedule, last, false);
    for i in 0..8 {
        state[i] = V::add(state[i], working[i]);
    }
}

/// Sixteen rounds, which may also `extend` the schedule for the next sixteen.
#[inline(always)]
fn rounds<W: Word, V: Variant>(
    working: &mut [W; 8],
    schedule: &mut [W; BLOCK],
    constants: &[u64; BLOCK],
    extend: bool,
) {
    unrolled!(for i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
        let [a, b, c, d, e, f, g, h] = *working;
        // The barriers fix this order, which puts the schedule's work where the round would wait.
        let sigma_e = big_sigma::<W, V>(1, e).opaque();
        let early = V::add(h, V::add(schedule[i], W::splat(constants[i]))).opaque();
        if extend {
            let sum = V::add(schedule[i], schedule[(i + 9) % BLOCK]);
            schedule[i] = V::add(sum, small_sigma::<W, V>(0, schedule[(i + 1) % BLOCK])).opaque();
        }
        let chosen = V::add(early, e.select(f, g)).opaque();
        let sigma_a = big_sigma::<W, V>(0, a).opaque();
        let first = V::add(chosen, sigma_e).opaque();
        let majority = (b ^ ((a ^ b) & (b ^ c))).opaque();
        if extend {
            let newest = small_sigma::<W, V>(1, schedule[(i + 14) % BLOCK]);
            schedule[i] = V::add(schedule[i], newest).opaque();
        }
        let second = V::add(sigma_a, majority).opaque();
        *working = [V::add(first, second).opaque(), a, b, c, V::add(d, first).opaque(), e, f, g];
    });
}

#[inline(always)]
fn big_sigma<W: Word, V: Variant>(which: usize, x: W) -> W {
    let [first, second, third] = V::BIG_SIGMA[which];
    rotate::<W, V>(x, first) ^ rotate::<W, V>(x, second) ^ rotate::<W, V>(x, third)
}

#[inline(always)]
fn small_sigma<W: Word, V: Variant>(which: usize, x: W) -> W {
    let [first, second, shift] = V::SMALL_SIGMA[which];
    rotate::<W, V>(x, first) ^ rotate::<W, V>(x, second) ^ shift_down::<W, V>(x, shift)
}

#[inline(always)]
fn rotate<W: Word, V: Variant>(x: W, count: usize) -> W {
    let up = if V::BITS == 64 { x.shift_up(64 - count) } else { x.shift_halves_up(32 - count) };
    shift_down::<W, V>(x, count) | up
}

#[inline(always)]
fn shift_down<W: Word, V: Variant>(x: W, count: usize) -> W {
    if V::BITS == 64 { x.shift_down(count) } else { x.shift_halves_down(count) }
}

/// Between big-endian bytes and integers.
#[inline(always)]
fn swap_bytes<W: Word, V: Variant>(word: W) -> W {
    let in_halves = word.flip(3).flip(4);
    if V::BITS == 64 { in_halves.flip(5) } else { in_halves }
}

/// Transposes a square of integers.
#[inline(always)]
fn transpose<W: Word, V: Variant>(words: &mut [W]) {
    unrolled!(for bit in [5, 6, 7] {
        let distance = (1 << bit) / V::BITS;
        for i in 0..LANES / V::BITS {
            if distance > 0 && i & distance == 0 {
                (words[i], words[i + distance]) = words[i].exchange(words[i + distance], bit);
            }
        }
    });
}
