//! Every operation of every scheme on every backend, as `scheme/backend/operation`:
//!
//! ```sh
//! cargo bench --bench operations -- 4096-41/avx2
//! ```
//!
//! Keys are made when a benchmark first needs them, so a filter saves their time too.

use std::cell::LazyCell;
use std::time::Duration;

use chacha20::ChaCha8Rng;
use codekem::bike::Bike;
use codekem::implement::{Calls, Keys, Operations, Secret, Tables, random};
use codekem::mcbits::{McBits, McBits4096_41};
use codekem::mceliece::{Encapsulation, McEliece};
use codekem::rand_core::SeedableRng;
use codekem::stream::{CHUNK_BYTES, Opener, SEALED_CHUNK_BYTES, Sealer};
use codekem::{
    AnyPublicKey, Backend, Kem, PublicKey, Reusable, Reuse, Scheme, Scratch, SecretKey,
    SharedSecret,
};
use criterion::measurement::WallTime;
use criterion::{BatchSize, Bencher, BenchmarkGroup, Criterion, SamplingMode, Throughput};

const LANES: usize = 256;
const MESSAGE: [u8; 1024] = [0; 1024];

type Pair<K> = (PublicKey<K>, SecretKey<K>);

fn rng(seed: usize) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed as u64)
}

fn pair<K: Kem>(seed: usize) -> Pair<K> {
    K::generate(&mut rng(seed)).unwrap()
}

/// One scheme's benchmarks.
struct Suite<'c>(BenchmarkGroup<'c, WallTime>);

impl<'c> Suite<'c> {
    fn new(criterion: &'c mut Criterion, name: &str) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        Self(group)
    }

    /// Adds, for each backend, a call that handles `items` at once in `scratch_bytes`.
    fn add(
        &mut self,
        operation: &str,
        items: usize,
        scratch_bytes: usize,
        mut routine: impl FnMut(&mut Bencher<'_>, &mut Scratch<'_>),
    ) {
        self.0.throughput(Throughput::Elements(items as u64));
        for backend in Backend::available() {
            self.0.bench_function(format!("{backend}/{operation}"), |bencher| {
                routine(bencher, &mut Scratch::with_backend(&mut vec![0; scratch_bytes], backend));
            });
        }
    }
}

/// The operations of the KEM traits, as far as the scheme has them.
fn kem(suite: &mut Suite<'_>, scheme: Scheme) {
    let (row, needs) = (scheme.row(), scheme.row().scratch);
    let pair_of = |seed| scheme.generate(&mut rng(seed)).unwrap();
    let ciphertext_of = |public: &AnyPublicKey| public.encapsulate(&mut rng(0)).unwrap().0;
    let pair = LazyCell::new(|| pair_of(0));
    let secret = || Secret::new(pair.1.expose_bytes());
    let (mut public, mut buffer) = (vec![0; row.bytes.public_key], vec![0; row.bytes.ciphertext]);

    // The generator lives on from sample to sample, so that lucky and unlucky seeds average out.
    let mut rng = rng(0);
    let random = &mut random(&mut rng);
    suite.add("keygen", 1, needs.generate, |bencher, scratch| {
        bencher.iter(|| {
            let buffers = (vec![0; row.bytes.public_key], vec![0; row.bytes.secret_key]);
            row.generate(random, buffers, scratch, |public, secret| (public, secret)).unwrap()
        });
    });
    suite.add("recover-public-key", 1, needs.generate, |bencher, scratch| {
        let secret = secret();
        bencher.iter(|| row.recover(secret, Some(&mut public), scratch).unwrap());
    });
    suite.add("validate-secret-key", 1, needs.generate, |bencher, scratch| {
        let secret = secret();
        bencher.iter(|| row.recover(secret, None, scratch).unwrap());
    });
    suite.add("encapsulate", 1, needs.encapsulate, |bencher, scratch| {
        let (send, key) = (<dyn Operations>::encapsulate, pair.0.as_bytes());
        bencher.iter(|| row.encapsulate(send, key, random, &mut buffer, scratch, drop).unwrap());
    });
    if let Some(bytes) = row.bytes.prepared_public_key {
        suite.add("encapsulate-prepared", 1, needs.encapsulate, |bencher, scratch| {
            let (send, key) = (<dyn Operations>::encapsulate_prepared, &mut vec![0; bytes]);
            row.prepare_public(pair.0.as_bytes(), key, scratch).unwrap();
            bencher
                .iter(|| row.encapsulate(send, key, random, &mut buffer, scratch, drop).unwrap());
        });
    }
    suite.add("decapsulate", 1, needs.decapsulate, |bencher, scratch| {
        let (secret, ciphertext) = (secret(), ciphertext_of(&pair.0));
        bencher.iter(|| row.decapsulate(secret, &ciphertext, scratch).unwrap());
    });
    if row.reuse == Reuse::Never {
        return;
    }

    let lane_of = |seed| -> (Tables<Vec<u8>>, Vec<u8>) {
        let ((public, secret), storage) = (pair_of(seed), vec![0; row.bytes.prepared_key]);
        let tables = Scratch::on_heap(needs.prepare, |scratch| {
            row.prepare(Secret::new(secret.expose_bytes()), storage, scratch, |tables| tables)
        });
        (tables.unwrap(), ciphertext_of(&public))
    };
    let lane = LazyCell::new(|| lane_of(0));
    let crowd = LazyCell::new(|| (0..LANES).map(lane_of).collect::<(Vec<_>, Vec<_>)>());
    let secrets = &mut vec![SharedSecret::default(); LANES];
    suite.add("prepare", 1, needs.prepare, |bencher, scratch| {
        let (secret, mut storage) = (secret(), vec![0; row.bytes.prepared_key]);
        bencher.iter(|| row.prepare(secret, &mut storage, scratch, drop).unwrap());
    });
    suite.add("decapsulate-prepared", 1, needs.decapsulate, |bencher, scratch| {
        let (key, ciphertext) = &*lane;
        bencher.iter(|| row.decapsulate_prepared(key.view(), ciphertext, scratch).unwrap());
    });
    suite.add("decapsulate-batch", LANES, needs.batch, |bencher, scratch| {
        let (keys, ciphertexts) = (Keys::Shared(lane.0.view()), vec![lane.1.clone(); LANES]);
        bencher.iter(|| row.decapsulate_batch(keys, &ciphertexts, secrets, scratch).unwrap());
    });
    suite.add("decapsulate-batch-keys", LANES, needs.batch, |bencher, scratch| {
        let (keys, ciphertexts) = &*crowd;
        let keys = Keys::PerLane(&|lane| keys[lane].view());
        bencher.iter(|| row.decapsulate_batch(keys, ciphertexts, secrets, scratch).unwrap());
    });
}

/// Section 6 of McBits. Decryption works in place, so each call gets a copy that is not timed.
fn mcbits<K: McBits>(suite: &mut Suite<'_>) {
    let lanes = || (0..LANES).map(pair::<K>).map(|(public, secret)| (public, secret.prepare()));
    let crowd = LazyCell::new(|| lanes().collect::<(Vec<_>, Vec<_>)>());
    let pair = LazyCell::new(|| pair::<K>(0));
    let letter = |public: &PublicKey<K>| K::encrypt(public, &mut rng(0), &MESSAGE).unwrap();
    let mut rng = rng(0);
    suite.add("encrypt", 1, K::ENCAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (public, mut buffer) = (&pair.0, letter(&pair.0));
        bencher.iter(|| K::encrypt_in(public, &mut rng, &mut buffer, scratch).unwrap());
    });
    suite.add("decrypt", 1, K::DECAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        on_copies(bencher, letter(&pair.0), |buffer| {
            K::decrypt_in(&pair.1, buffer, scratch).unwrap();
        });
    });
    suite.add("decrypt-prepared", 1, K::DECAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let prepared = pair.1.prepare();
        on_copies(bencher, letter(&pair.0), |buffer| {
            K::decrypt_prepared_in(&prepared, buffer, scratch).unwrap();
        });
    });
    let mut verdicts = [Ok(()); LANES];
    suite.add("decrypt-batch", LANES, K::BATCH_SCRATCH_BYTES, |bencher, scratch| {
        let prepared = pair.1.prepare();
        on_copies(bencher, vec![letter(&pair.0); LANES], |buffers| {
            K::decrypt_batch_in(&prepared, buffers, &mut verdicts, scratch).unwrap();
        });
        assert!(verdicts.iter().all(Result::is_ok));
    });
    suite.add("decrypt-batch-keys", LANES, K::BATCH_SCRATCH_BYTES, |bencher, scratch| {
        on_copies(bencher, Vec::from_iter(crowd.0.iter().map(letter)), |buffers| {
            K::decrypt_batch_keys_in::<Vec<u8>>(&crowd.1, buffers, &mut verdicts, scratch).unwrap();
        });
        assert!(verdicts.iter().all(Result::is_ok));
    });
}

fn on_copies<T: Clone>(bencher: &mut Bencher<'_>, input: T, routine: impl FnMut(&mut T)) {
    bencher.iter_batched_ref(|| input.clone(), routine, BatchSize::PerIteration);
}

/// The chunked format costs the same under every scheme, once its header is made.
fn stream<K: Reusable>(criterion: &mut Criterion) {
    let pair = LazyCell::new(|| pair::<K>(0));
    let mut group = criterion.benchmark_group("stream");
    group.throughput(Throughput::Bytes(CHUNK_BYTES as u64));
    let sealer = || Sealer::new(&pair.0, &mut rng(0)).unwrap();
    group.bench_function("seal", |bencher| {
        let (mut sealer, mut chunk) = (sealer().1, vec![0; SEALED_CHUNK_BYTES]);
        bencher.iter(|| sealer.seal(&mut chunk).unwrap());
    });
    group.bench_function("open", |bencher| {
        let ((header, mut sealer), mut chunk) = (sealer(), vec![0; SEALED_CHUNK_BYTES]);
        sealer.seal(&mut chunk).unwrap();
        bencher.iter_batched_ref(
            || (Opener::new(&pair.1, &header).unwrap(), chunk.clone()),
            |(opener, chunk)| opener.open(chunk).unwrap().len(),
            BatchSize::PerIteration,
        );
    });
}

fn mceliece<K: McEliece>(suite: &mut Suite<'_>) {
    let (pair, mut rng) = (LazyCell::new(|| pair::<K>(0)), rng(0));
    suite.add("encapsulate-streaming", 1, K::ENCAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (public, mut buffer) = (pair.0.as_bytes(), vec![0; K::CIPHERTEXT_BYTES]);
        bencher.iter(|| {
            let mut encapsulation = Encapsulation::<K>::new_in(
                &mut rng,
                vec![0; K::ENCAPSULATION_STATE_BYTES],
                scratch,
            )
            .unwrap();
            public.chunks(4096).for_each(|chunk| encapsulation.update(chunk).unwrap());
            encapsulation.finish_in(&mut buffer).unwrap().1
        });
    });
}

fn bike<K: Bike>(suite: &mut Suite<'_>) {
    let (mut rng, keys) = (rng(0), 32);
    suite.add("keygen-batch", keys, K::GENERATE_BATCH_SCRATCH_BYTES, |bencher, scratch| {
        let [mut publics, mut secrets] =
            [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES].map(|bytes| vec![0; keys * bytes]);
        bencher
            .iter(|| K::generate_batch_in(&mut rng, &mut publics, &mut secrets, scratch).unwrap());
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for scheme in Scheme::all() {
        let suite = &mut Suite::new(&mut criterion, scheme.name());
        kem(suite, scheme);
        macro_rules! more {
            ($($family:ident $scheme:ident,)*) => {$(
                if scheme.name() == codekem::$family::$scheme::NAME {
                    more!($family: codekem::$family::$scheme);
                }
            )*};
            (mcbits: $scheme:ty) => { mcbits::<$scheme>(suite) };
            (mceliece: $scheme:ty) => { mceliece::<$scheme>(suite) };
            (bike: $scheme:ty) => { bike::<$scheme>(suite) };
            ($other:ident: $scheme:ty) => {};
        }
        codekem::with_schemes!(more);
    }
    stream::<McBits4096_41>(&mut criterion);
    criterion.final_summary();
}
