//! Keccak-f\[1600\], on one state or on four side by side.

use core::hint::black_box;
use core::ops::{BitAnd, BitXor, Not};

use lanes::{Backend, Word, frame, kernel, transpose_limbs, unrolled};

/// Little-endian lanes.
pub type State = [u64; 25];

/// The states that one word permutes at once.
pub const SIDE_BY_SIDE: usize = 4;

// Neither entry is generic, so the permutation is compiled here once, and not in each crate that hashes.

/// Permutes one state.
#[inline(never)]
pub(super) fn permute_alone(backend: Backend, state: &mut State) {
    kernel!(backend, W, |state: &mut State| { permute_one::<W>(state) });
}

/// Permutes two states, and up to two more.
#[inline(never)]
pub(super) fn permute_together(
    backend: Backend,
    two: [&mut State; 2],
    more: [Option<&mut State>; 2],
) {
    kernel!(backend, W, |two: [&mut State; 2], more: [Option<&mut State>; 2]| {
        let ([a, b], [c, d]) = (two, more);
        if W::IS_VECTOR {
            let [third, fourth] = &mut [[0; 25]; 2];
            permute_four::<W>([a, b, c.unwrap_or(third), d.unwrap_or(fourth)]);
        } else {
            [Some(a), Some(b), c, d].into_iter().flatten().for_each(permute_one::<W>);
        }
    });
}

fn permute_four<W: Word>(states: [&mut State; SIDE_BY_SIDE]) {
    /// Runs of four lanes that cover a state.
    const RUNS: [usize; 7] = [0, 4, 8, 12, 16, 20, 21];
    frame!(W, {
        let mut lanes = [W::ZERO; 25];
        for start in RUNS {
            let mut words = [W::ZERO; 4];
            for k in 0..4 {
                words[k] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                    &states[k][start..start + 4],
                ));
            }
            lanes[start..start + 4].copy_from_slice(&transpose_limbs(words));
        }
        permute(&mut lanes);
        for start in RUNS {
            let words = transpose_limbs([
                lanes[start],
                lanes[start + 1],
                lanes[start + 2],
                lanes[start + 3],
            ]);
            for k in 0..4 {
                states[k][start..start + 4]
                    .copy_from_slice(&bytemuck::cast::<W, [u64; 4]>(words[k]));
            }
        }
    });
}

fn permute_one<W: Word>(state: &mut State) {
    frame!(W, {
        state.iter_mut().for_each(|lane| *lane = u64::from_le(*lane));
        if W::IS_NARROW {
            permute_in_place(state)
        } else {
            permute(state)
        }
        state.iter_mut().for_each(|lane| *lane = lane.to_le());
    });
}

/// The same lane of `N` states.
trait Lane<const N: usize>:
    Copy + BitAnd<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn constant(value: u64) -> Self;
    fn rotate(self, count: usize) -> Self;

    /// The rotation of the step ρ.
    #[inline(always)]
    fn rho(self, count: usize) -> Self {
        self.rotate(count)
    }
}

impl Lane<1> for u64 {
    #[inline(always)]
    fn constant(value: u64) -> Self {
        value
    }

    #[inline(always)]
    fn rotate(self, count: usize) -> Self {
        self.rotate_left(count as u32)
    }

    /// The barrier spares the optimiser seconds of looking for vectors, and gains 4%.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn rho(self, count: usize) -> Self {
        lanes::machine::barrier(self.rotate(count))
    }
}

impl<W: Word> Lane<SIDE_BY_SIDE> for W {
    #[inline(always)]
    fn constant(value: u64) -> Self {
        W::splat(value)
    }

    #[inline(always)]
    fn rotate(self, count: usize) -> Self {
        if count == 0 { self } else { self.shift_up(count) | self.shift_down(64 - count) }
    }
}

#[inline(always)]
fn permute<L: Lane<N>, const N: usize>(state: &mut [L; 25]) {
    let mut other = [L::constant(0); 25];
    let mut parities = [L::constant(0); 5];
    for i in 0..25 {
        parities[i % 5] = parities[i % 5] ^ state[i];
    }
    for [first, second] in ROUND_CONSTANTS.as_chunks().0 {
        round(state, &mut other, &mut parities, *first);
        round(&mut other, state, &mut parities, *second);
    }
}

/// The permutation for the `u32` backend, with no second state and a single copy of the round.
#[inline(always)]
fn permute_in_place(state: &mut [u64; 25]) {
    for constant in &ROUND_CONSTANTS {
        // Without these barriers the optimiser holds the state in registers, and spills a copy.
        let mut theta = [0; 5];
        for x in 0..5 {
            theta[x] = (0..5).fold(0, |sum, y| sum ^ state[x + 5 * y]);
            black_box(&mut theta);
        }
        theta = core::array::from_fn(|x| theta[(x + 4) % 5] ^ theta[(x + 1) % 5].rotate_left(1));
        black_box(&mut theta);
        black_box(&mut *state);
        state[0] ^= theta[0];
        // π moves all the other lanes round one cycle.
        let (mut x, mut y, mut moving) = (1, 0, state[1]);
        unrolled!(for _step in
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]
        {
            let rotated = (moving ^ theta[x]).rotate_left(RHO[x + 5 * y] as u32);
            (x, y) = (y, (2 * x + 3 * y) % 5);
            moving = core::mem::replace(&mut state[x + 5 * y], rotated);
        });
        let _ = moving;

        black_box(&mut *state);
        for row in state.as_chunks_mut::<5>().0 {
            *row = core::array::from_fn(|x| row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]));
        }
        state[0] ^= constant;
        black_box(&mut *state);
    }
}

/// One round, a row of the result at a time, which also finds the next round's column parities.
#[inline(always)]
fn round<L: Lane<N>, const N: usize>(
    from: &mut [L; 25],
    to: &mut [L; 25],
    parities: &mut [L; 5],
    constant: u64,
) {
    let mut theta = *parities;
    for x in 0..5 {
        theta[x] = parities[(x + 4) % 5] ^ parities[(x + 1) % 5].rotate(1);
    }
    unrolled!(for y in [0, 1, 2, 3, 4] {
        let mut row = theta;
        unrolled!(for x in [0, 1, 2, 3, 4] {
            let column = (x + 3 * y) % 5;
            row[x] = (from[column + 5 * x] ^ theta[column]).rho(RHO[column + 5 * x]);
        });
        unrolled!(for x in [0, 1, 2, 3, 4] {
            let mut lane = row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]);
            if x + y == 0 {
                lane = lane ^ L::constant(constant);
            }
            to[x + 5 * y] = lane;
            parities[x] = if y == 0 { lane } else { parities[x] ^ lane };
        });
    });
}

/// The rotation of each lane: FIPS 202, algorithm 2.
const RHO: [usize; 25] = {
    let (mut offsets, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        offsets[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    offsets
};

/// FIPS 202, algorithms 5 and 6.
const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut i) = ([0; 24], 1u8, 0);
    while i < 24 * 7 {
        constants[i / 7] |= ((register & 1) as u64) << ((1 << (i % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        i += 1;
    }
    constants
};
