//! The operations that `speed` times: whole public calls, in memory that is allocated beforehand.

use std::hint::black_box;

use codekem::implement::{Calls, Keys, Operations, Secret, Tables, random};
use codekem::subtle::ConstantTimeEq;
use codekem::{AnyPublicKey, AnySecretKey, Backend, Error, Reuse, Scheme, Scratch, SharedSecret};
use codekem_files::{Failure, Result};

use super::Report;
use super::generator::Predictable;
use super::timing::{lowest_decile, mean};

const BATCH: usize = 256;

/// The key pairs behind a batch's 256 prepared keys. Each lane has a copy of its own, so the memory
/// traffic is that of 256 keys, and constant-time code does the same work whatever a key holds.
const DISTINCT_KEYS: usize = 4;

pub fn measure(scheme: Scheme, backend: Backend, report: Report<'_>) -> Result {
    let (row, rng) = (scheme.row(), &mut Predictable::default());
    let (name, needs) = (row.name, row.scratch);
    let room = [needs.encapsulate, needs.decapsulate, needs.prepare, needs.batch];
    let mut memory = vec![0; room.into_iter().fold(needs.generate, usize::max)];
    let scratch = &mut Scratch::with_backend(&mut memory, backend);

    let (mut public, mut secret) = (vec![0; row.bytes.public_key], vec![0; row.bytes.secret_key]);
    let generate = &mut |_| {
        let buffers = (&mut public[..], &mut secret[..]);
        row.generate(&mut random(rng), buffers, scratch, |public, secret| keep((public, secret)))
    };
    report("keygen", if row.retries { mean(generate)? } else { lowest_decile(generate)? })?;

    let pairs = (0..DISTINCT_KEYS).map(|_| scheme.generate(rng)).collect::<Outcome<Vec<_>>>()?;
    let ((public, secret), mut buffer) = (&pairs[0], vec![0; row.bytes.ciphertext]);
    let encapsulate = &mut |_| {
        let (operation, key) = (<dyn Operations>::encapsulate, public.as_bytes());
        row.encapsulate(operation, key, &mut random(rng), &mut buffer, scratch, drop).map(keep)
    };
    report("encapsulate", lowest_decile(encapsulate)?)?;

    // These keys protect nothing, so even one for a single use serves every call.
    let (ciphertexts, sent) = exchanges(&pairs[..1], rng)?;
    time(name, "decapsulate", 1, &sent, report, &mut |first, received| {
        let key = Secret::new(secret.expose_bytes());
        row.decapsulate(key, &ciphertexts[first], scratch).map(|secret| received[0] = secret)
    })?;
    if row.reuse == Reuse::Never {
        return Ok(());
    }

    let prepare = |(_, secret): &Pair| {
        let storage = vec![0; row.bytes.prepared_key];
        row.prepare(Secret::new(secret.expose_bytes()), storage, scratch, |tables| tables)
    };
    let keys: Vec<Tables<_>> =
        pairs.iter().cycle().take(BATCH).map(prepare).collect::<Outcome<_>>()?;
    let key = keys[0].view();
    time(name, "decapsulate-prepared", 1, &sent, report, &mut |first, received| {
        row.decapsulate_prepared(key, &ciphertexts[first], scratch)
            .map(|secret| received[0] = secret)
    })?;
    time(name, "decapsulate-batch", BATCH, &sent, report, &mut |_, received| {
        row.decapsulate_batch(Keys::Shared(key), &ciphertexts, received, scratch)
    })?;
    let (ciphertexts, sent) = exchanges(&pairs, rng)?;
    time(name, "decapsulate-batch-keys", BATCH, &sent, report, &mut |_, received| {
        row.decapsulate_batch(
            Keys::PerLane(&|lane| keys[lane].view()),
            &ciphertexts,
            received,
            scratch,
        )
    })
}

/// A batch of ciphertexts and their secrets, to each of `pairs` in turn.
fn exchanges(pairs: &[Pair], rng: &mut Predictable) -> Outcome<(Vec<Vec<u8>>, Vec<SharedSecret>)> {
    pairs.iter().cycle().take(BATCH).map(|(public, _)| public.encapsulate(rng)).collect()
}

/// Times a decapsulation of `lanes` ciphertexts, and reports it only if it gave the secrets `sent`.
fn time(
    scheme: &str,
    operation: &str,
    lanes: usize,
    sent: &[SharedSecret],
    report: Report<'_>,
    open: Open<'_>,
) -> Result {
    let mut received = vec![SharedSecret::default(); BATCH];
    let mut reached = 0;
    let nanoseconds = lowest_decile(&mut |call| {
        let first = call * lanes % BATCH;
        reached = reached.max(first + lanes);
        open(first, &mut received[first..first + lanes])
    })?;
    if !bool::from(sent[..reached].ct_eq(&received[..reached])) {
        return Err(Failure::at(scheme, format!("{operation} gave a wrong secret")));
    }
    report(operation, nanoseconds / lanes as f64)
}

type Outcome<T> = std::result::Result<T, Error>;
type Pair = (AnyPublicKey, AnySecretKey);
/// Decapsulates from the ciphertext at an index on, as many as there are secrets to fill.
type Open<'a> = &'a mut dyn FnMut(usize, &mut [SharedSecret]) -> Outcome<()>;

/// Drops a result that the optimiser must still compute.
fn keep<T>(result: T) {
    black_box(result);
}
