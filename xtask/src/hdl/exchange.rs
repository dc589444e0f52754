//! Keys and ciphertexts from the crate's textbook encryption. Nothing here is a real secret.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use codekem_core::Scratch;
use codekem_core::implement::Work;
use gf2m::ring::Ring;
use gf2m::sparse;
use lanes::{Arena, Backend};
use qcmdpc::qcmdpc_mceliece::hazmat::Textbook;
use qcmdpc::toolbox::Prf;
use symmetric::keccak::Shake256;

use super::size::Size;
use crate::Result;

pub struct Key {
    size: Size,
    public: Vec<u8>,
    /// The positions of the ones in h₀ and h₁.
    pub supports: [Vec<usize>; 2],
}

pub struct Exchange {
    pub message: Vec<bool>,
    pub error: Vec<bool>,
    pub ciphertext: Vec<bool>,
}

impl Key {
    pub fn generate(size: Size, rng: &mut ChaCha8Rng) -> Result<Self> {
        let scheme = textbook(size, size.t)?;
        let (mut public, mut seed) = (vec![0; scheme.public_key_bytes()], [0; 32]);
        let mut memory = vec![0; scheme.scratch_bytes()];
        scheme.generate_in(rng, &mut public, &mut seed, &mut Scratch::new(&mut memory))?;
        Ok(Self { size, public, supports: expand(size, &seed)? })
    }

    /// Not a key of the crate's: about half of all bits are set, and the public half is zero.
    pub fn dense(size: Size, rng: &mut ChaCha8Rng) -> Self {
        let supports = [(); 2].map(|()| (0..size.r).filter(|_| rng.next_u32() & 1 == 1).collect());
        Self { size, public: vec![0; size.r.div_ceil(8)], supports }
    }

    /// What the encoder loads: q.
    pub fn public_bits(&self) -> Vec<bool> {
        unpack(&self.public, self.size.r)
    }

    /// What a decoder loads: the coefficients of h₀ and h₁ by turns.
    pub fn secret_bits(&self) -> Vec<bool> {
        let mut bits = vec![false; 2 * self.size.r];
        for (block, support) in self.supports.iter().enumerate() {
            support.iter().for_each(|position| bits[2 * position + block] = true);
        }
        bits
    }

    /// Encrypts a random message with `t` errors.
    pub fn exchange(&self, t: usize, rng: &mut ChaCha8Rng) -> Result<Exchange> {
        let (r, scheme) = (self.size.r, textbook(self.size, t.max(1))?);
        let mut message = vec![0; scheme.message_bytes()];
        rng.fill_bytes(&mut message);
        message[(r - 1) / 8] &= 0xff >> (7 - (r - 1) % 8);

        let coins = rng.next_u64();
        let encrypt = |message: &[u8]| -> Result<Vec<bool>> {
            let mut word = vec![0; scheme.ciphertext_bytes()];
            let mut memory = vec![0; scheme.scratch_bytes()];
            let rng = &mut ChaCha8Rng::seed_from_u64(coins);
            scheme.encrypt_in(
                rng,
                &self.public,
                message,
                &mut word,
                &mut Scratch::new(&mut memory),
            )?;
            Ok(unpack(&word, r))
        };
        // With the same coins, the zero message gives the error alone.
        let (mut ciphertext, mut error) = (encrypt(&message)?, encrypt(&vec![0; message.len()])?);
        if t == 0 {
            // The crate adds at least one error.
            ciphertext.iter_mut().zip(&mut error).for_each(|(c, e)| *c ^= std::mem::take(e));
        }
        Ok(Exchange { message: unpack(&message, r), error, ciphertext })
    }

    /// The word (0, x^j / h₁), whose syndrome is x^j: as near to a codeword as a zero test can see.
    pub fn word_with_syndrome_bit(&self, j: usize) -> Result<Exchange> {
        let (r, ring) = (self.size.r, Ring::new(self.size.r));
        let support: Vec<u32> = self.supports[1].iter().map(|&position| position as u32).collect();
        let bytes = Arena::SLACK + ring.room_for(2) + ring.invert_room();
        let (memory, depth) = (&mut vec![0; bytes], lanes::stack::Depth(0));
        let mut inverse =
            Scratch::new(memory).lend(bytes, depth, |Work { backend, mut arena }| {
                let [h, inverse] = [(); 2].map(|()| ring.zeros(1, &mut arena));
                sparse::set_bits(backend, h, &support);
                ring.on(backend).invert(inverse, h, arena);
                Ok(unpack(ring.encoding(inverse), r))
            })?;
        inverse.rotate_right(j);
        let error = [vec![false; r], inverse].concat();
        Ok(Exchange { message: vec![false; r], ciphertext: error.clone(), error })
    }
}

fn textbook(size: Size, t: usize) -> Result<Textbook> {
    Ok(Textbook::new(2, size.r, 2 * size.column_weight, t)?)
}

fn unpack(elements: &[u8], r: usize) -> Vec<bool> {
    let elements = elements.chunks(r.div_ceil(8));
    elements.flat_map(|bytes| (0..r).map(|j| bytes[j / 8] >> (j % 8) & 1 == 1)).collect()
}

/// The parity check that a secret key stands for, by "Bytes" in `docs/qcmdpc.md`.
fn expand(size: Size, seed: &[u8; 32]) -> Result<[Vec<usize>; 2]> {
    let (name, mut label, mut key) = (b"qcmdpc-textbook", [0; 32], [0; 32]);
    label[..name.len()].copy_from_slice(name);
    let mut shake = Shake256::new(Backend::detect());
    shake.absorb(&label);
    shake.absorb(seed);
    shake.finish(&mut key);

    let mut stream = Prf::new(&key);
    let sigma = &mut [0; 32];
    stream.fill(sigma)?;
    let mut supports = [Vec::new(), Vec::new()];
    for support in &mut supports {
        for i in (0..size.column_weight).rev() {
            let mut u = [0; 4];
            stream.fill(&mut u)?;
            let c = i + ((u64::from(u32::from_le_bytes(u)) * (size.r - i) as u64) >> 32) as usize;
            support.push(if support.contains(&c) { i } else { c });
        }
    }
    Ok(supports)
}
