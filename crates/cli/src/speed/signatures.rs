//! What `speed` times for CFS.

use std::hint::black_box;

use codekem::cfs::{Cfs, Cfs20_8 as C, Message, Signature};
use codekem::{Backend, Scratch};
use codekem_files::Result;

use super::Report;
use super::generator::Predictable;
use super::timing::{lowest_decile, mean, mean_of_at_least};

/// The time of a signature has a standard deviation of 58%, so this many fix its mean to 6%.
const SIGNATURES: usize = 100;
/// A verification is too short for the clock, so one sample has this many.
const VERIFICATIONS: usize = 64;

/// A message of the length that the paper times.
fn message(index: usize) -> Message<C> {
    let mut bytes = [0; 59];
    bytes[..8].copy_from_slice(&(index as u64).to_le_bytes());
    Message::new(black_box(&bytes))
}

pub fn measure(backend: Backend, report: Report<'_>) -> Result {
    let rng = &mut Predictable::default();
    let mut memory = vec![0; C::GENERATE_SCRATCH_BYTES.max(C::SIGN_SCRATCH_BYTES)];
    let scratch = &mut Scratch::with_backend(&mut memory, backend);

    let (mut public, mut secret) = (vec![0; C::PUBLIC_KEY_BYTES], vec![0; C::SECRET_KEY_BYTES]);
    let generate = &mut |_| {
        C::generate_in(rng, &mut public[..], &mut secret[..], scratch, &mut |_| {}).map(drop)
    };
    report("keygen", mean(generate)?)?;

    let (public, secret) = C::generate(&mut Predictable::default())?;
    let mut signatures = Vec::new();
    let sign = &mut |index| {
        secret.sign_message_in(message(index), scratch).map(|signature| signatures.push(signature))
    };
    let signing = mean_of_at_least(SIGNATURES, sign)?;
    let verify = |index: usize| {
        let signature = Signature::from_bytes(black_box(signatures[index].as_bytes()))?;
        public.verify_message(message(index), &signature)
    };
    (0..signatures.len()).try_for_each(verify)?;
    report("sign", signing)?;

    // The columns of eight signatures stay in the cache.
    let verifying = lowest_decile(&mut |_| (0..VERIFICATIONS).try_for_each(|i| verify(i % 8)))?;
    report("verify", verifying / VERIFICATIONS as f64)
}
