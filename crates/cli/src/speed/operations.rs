//! The operations that `speed` times: whole public calls, in memory that is allocated beforehand.

use std::hint::black_box;

use codekem::subtle::ConstantTimeEq;
use codekem::{
    Backend, Ciphertext, Error, Kem, PreparedKey, PublicKey, Reusable, Scratch, SecretKey,
    SharedSecret,
};
use codekem_files::{Failure, Result};

use super::Report;
use super::generator::Predictable;
use super::timing::{Summary, lowest_decile};

const BATCH: usize = 256;

/// The key pairs behind a batch's 256 prepared keys. Each lane has a copy of its own, so the memory
/// traffic is that of 256 keys, and constant-time code does the same work whatever a key holds.
const DISTINCT_KEYS: usize = 4;

pub fn keygen<K: Kem>(summary: Summary, backend: Backend, report: Report<'_>) -> Result {
    let (rng, mut memory) = (&mut Predictable::default(), vec![0; K::GENERATE_SCRATCH_BYTES]);
    let scratch = &mut Scratch::with_backend(&mut memory, backend);
    let (mut public, mut secret) = (vec![0; K::PUBLIC_KEY_BYTES], vec![0; K::SECRET_KEY_BYTES]);
    let generate =
        &mut |_| K::generate_in(rng, &mut public[..], &mut secret[..], scratch).map(keep);
    report("keygen", summary(generate)?)
}

pub fn one_time<K: Kem>(backend: Backend, report: Report<'_>) -> Result {
    let rng = &mut Predictable::default();
    let mut memory = vec![0; K::ENCAPSULATE_SCRATCH_BYTES.max(K::DECAPSULATE_SCRATCH_BYTES)];
    let scratch = &mut Scratch::with_backend(&mut memory, backend);

    let (public, secret) = K::generate(rng)?;
    let (ciphertexts, sent) = encapsulate(&public, rng, scratch, report)?;
    // Each call consumes its key. This one protects nothing, and parsing it only reads 32 bytes.
    time(K::NAME, "decapsulate", 1, &sent, report, &mut |first, received| {
        let secret = SecretKey::<K, _>::from_bytes(secret.expose_bytes())?;
        secret.decapsulate_once_in(&ciphertexts[first], scratch).map(|secret| received[0] = secret)
    })
}

pub fn reusable<K: Reusable>(backend: Backend, report: Report<'_>) -> Result {
    let rng = &mut Predictable::default();
    let room = K::ENCAPSULATE_SCRATCH_BYTES.max(K::DECAPSULATE_SCRATCH_BYTES);
    let mut memory = vec![0; room.max(K::BATCH_SCRATCH_BYTES)];
    let scratch = &mut Scratch::with_backend(&mut memory, backend);

    let pairs = (0..DISTINCT_KEYS).map(|_| K::generate(rng)).collect::<Outcome<Vec<_>>>()?;
    let (public, secret) = &pairs[0];
    let (ciphertexts, sent) = encapsulate(public, rng, scratch, report)?;
    time(K::NAME, "decapsulate", 1, &sent, report, &mut |first, received| {
        secret.decapsulate_in(&ciphertexts[first], scratch).map(|secret| received[0] = secret)
    })?;
    let prepared = secret.prepare();
    time(K::NAME, "decapsulate-prepared", 1, &sent, report, &mut |first, received| {
        prepared.decapsulate_in(&ciphertexts[first], scratch).map(|secret| received[0] = secret)
    })?;
    time(K::NAME, "decapsulate-batch", BATCH, &sent, report, &mut |_, received| {
        prepared.decapsulate_batch_in(&ciphertexts, received, scratch)
    })?;

    let lanes = pairs.iter().cycle().take(BATCH);
    let keys: Vec<_> = lanes.clone().map(|(_, secret)| secret.prepare()).collect();
    let (ciphertexts, sent): Exchanges<K> =
        lanes.map(|(public, _)| public.encapsulate(rng)).collect::<Outcome<_>>()?;
    time(K::NAME, "decapsulate-batch-keys", BATCH, &sent, report, &mut |_, received| {
        PreparedKey::<K>::decapsulate_batch_keys_in(&keys, &ciphertexts, received, scratch)
    })
}

/// Times encapsulation, and returns a batch of its results.
fn encapsulate<K: Kem>(
    public: &PublicKey<K>,
    rng: &mut Predictable,
    scratch: &mut Scratch<'_>,
    report: Report<'_>,
) -> Result<Exchanges<K>> {
    let mut buffer = vec![0; K::CIPHERTEXT_BYTES];
    let encapsulate = &mut |_| public.encapsulate_in(rng, &mut buffer[..], scratch).map(keep);
    report("encapsulate", lowest_decile(encapsulate)?)?;
    Ok((0..BATCH).map(|_| public.encapsulate(rng)).collect::<Outcome<_>>()?)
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
type Exchanges<K> = (Vec<Ciphertext<K>>, Vec<SharedSecret>);
/// Decapsulates from the ciphertext at an index on, as many as there are secrets to fill.
type Open<'a> = &'a mut dyn FnMut(usize, &mut [SharedSecret]) -> Outcome<()>;

/// Drops a result that the optimiser must still compute.
fn keep<T>(result: T) {
    black_box(result);
}
