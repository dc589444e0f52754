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
use codekem::mcbits::{McBits, McBits4096_41};
use codekem::mceliece::{Encapsulation, McEliece};
use codekem::rand_core::SeedableRng;
use codekem::stream::{CHUNK_BYTES, Opener, SEALED_CHUNK_BYTES, Sealer};
use codekem::{
    Backend, Ciphertext, Kem, PreparedKey, PreparesPublicKey, PublicKey, Reusable, Scratch,
    SecretKey, SharedSecret,
};
use criterion::measurement::WallTime;
use criterion::{BatchSize, Bencher, BenchmarkGroup, Criterion, SamplingMode, Throughput};

const LANES: usize = 256;
const MESSAGE: [u8; 1024] = [0; 1024];

type Lazy<T> = LazyCell<T, fn() -> T>;
type Pair<K> = (PublicKey<K>, SecretKey<K>);

fn rng(seed: usize) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed as u64)
}

fn pair<K: Kem>(seed: usize) -> Pair<K> {
    K::generate(&mut rng(seed)).unwrap()
}

fn ciphertext<K: Kem>(public: &PublicKey<K>) -> Ciphertext<K> {
    public.encapsulate(&mut rng(0)).unwrap().0
}

/// One scheme's benchmarks.
struct Suite<'c>(BenchmarkGroup<'c, WallTime>);

impl<'c> Suite<'c> {
    fn new<K: Kem>(criterion: &'c mut Criterion) -> Self {
        let mut group = criterion.benchmark_group(K::NAME);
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

fn sending<K: Kem>(suite: &mut Suite<'_>, pair: &Lazy<Pair<K>>) {
    // The generator lives on from sample to sample, so that lucky and unlucky seeds average out.
    let mut rng = rng(0);
    suite.add("keygen", 1, K::GENERATE_SCRATCH_BYTES, |bencher, scratch| {
        bencher.iter(|| {
            let (public, secret) = (vec![0; K::PUBLIC_KEY_BYTES], vec![0; K::SECRET_KEY_BYTES]);
            K::generate_in(&mut rng, public, secret, scratch).unwrap()
        });
    });
    suite.add("encapsulate", 1, K::ENCAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (public, mut buffer) = (&pair.0, vec![0; K::CIPHERTEXT_BYTES]);
        bencher.iter(|| public.encapsulate_in(&mut rng, &mut buffer, scratch).unwrap().1);
    });
}

fn receiving<K: Reusable>(suite: &mut Suite<'_>, pair: &Lazy<Pair<K>>, crowd: &Lazy<Crowd<K>>) {
    suite.add("prepare", 1, K::PREPARE_SCRATCH_BYTES, |bencher, scratch| {
        let (secret, mut buffer) = (&pair.1, vec![0; K::PREPARED_KEY_BYTES]);
        bencher.iter(|| drop(secret.prepare_in(&mut buffer, scratch).unwrap()));
    });
    suite.add("decapsulate", 1, K::DECAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (secret, ciphertext) = (&pair.1, ciphertext(&pair.0));
        bencher.iter(|| secret.decapsulate_in(&ciphertext, scratch).unwrap());
    });
    suite.add("decapsulate-prepared", 1, K::DECAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (prepared, ciphertext) = (pair.1.prepare(), ciphertext(&pair.0));
        bencher.iter(|| prepared.decapsulate_in(&ciphertext, scratch).unwrap());
    });
    let mut secrets = vec![SharedSecret::default(); LANES];
    suite.add("decapsulate-batch", LANES, K::BATCH_SCRATCH_BYTES, |bencher, scratch| {
        let (prepared, ciphertexts) = (pair.1.prepare(), vec![ciphertext(&pair.0); LANES]);
        bencher
            .iter(|| prepared.decapsulate_batch_in(&ciphertexts, &mut secrets, scratch).unwrap());
    });
    suite.add("decapsulate-batch-keys", LANES, K::BATCH_SCRATCH_BYTES, |bencher, scratch| {
        let ciphertexts: Vec<_> = crowd.public.iter().map(ciphertext).collect();
        bencher.iter(|| {
            PreparedKey::<K>::decapsulate_batch_keys_in(
                &crowd.prepared,
                &ciphertexts,
                &mut secrets,
                scratch,
            )
            .unwrap();
        });
    });
}

/// A different key for each lane.
struct Crowd<K> {
    public: Vec<PublicKey<K>>,
    prepared: Vec<PreparedKey<K>>,
}

impl<K: Reusable> Crowd<K> {
    fn new() -> Self {
        let pairs = (0..LANES).map(pair::<K>);
        let (public, prepared) = pairs.map(|(public, secret)| (public, secret.prepare())).unzip();
        Self { public, prepared }
    }
}

fn recovery<K: Kem>(suite: &mut Suite<'_>, pair: &Lazy<Pair<K>>) {
    suite.add("recover-public-key", 1, K::GENERATE_SCRATCH_BYTES, |bencher, scratch| {
        let (secret, mut buffer) = (&pair.1, vec![0; K::PUBLIC_KEY_BYTES]);
        bencher.iter(|| secret.recover_public_key_in(&mut buffer, scratch).map(drop).unwrap());
    });
    suite.add("validate-secret-key", 1, K::GENERATE_SCRATCH_BYTES, |bencher, scratch| {
        let secret = &pair.1;
        bencher.iter(|| secret.validate_in(scratch).unwrap());
    });
}

/// Section 6 of McBits. Decryption works in place, so each call gets a copy that is not timed.
fn encryption<K: McBits>(suite: &mut Suite<'_>, pair: &Lazy<Pair<K>>, crowd: &Lazy<Crowd<K>>) {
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
        on_copies(bencher, Vec::from_iter(crowd.public.iter().map(letter)), |buffers| {
            K::decrypt_batch_keys_in::<Vec<u8>>(&crowd.prepared, buffers, &mut verdicts, scratch)
                .unwrap();
        });
        assert!(verdicts.iter().all(Result::is_ok));
    });
}

fn on_copies<T: Clone>(bencher: &mut Bencher<'_>, input: T, routine: impl FnMut(&mut T)) {
    bencher.iter_batched_ref(|| input.clone(), routine, BatchSize::PerIteration);
}

/// The chunked format costs the same under every scheme, once its header is made.
fn stream<K: Reusable>(criterion: &mut Criterion) {
    let pair = Lazy::new(|| pair::<K>(0));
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

/// Each family has a function like this one, under the name of its module in `codekem`.
fn mcbits<K: McBits>(criterion: &mut Criterion) {
    let suite = &mut Suite::new::<K>(criterion);
    let (pair, crowd) = (Lazy::new(|| pair::<K>(0)), Lazy::new(Crowd::new));
    sending(suite, &pair);
    receiving(suite, &pair, &crowd);
    recovery(suite, &pair);
    encryption(suite, &pair, &crowd);
}

fn mceliece<K: McEliece>(criterion: &mut Criterion) {
    let suite = &mut Suite::new::<K>(criterion);
    let (pair, crowd) = (Lazy::new(|| pair::<K>(0)), Lazy::new(Crowd::new));
    sending(suite, &pair);
    receiving(suite, &pair, &crowd);
    recovery(suite, &pair);
    let mut rng = rng(0);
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

fn bike<K: Bike>(criterion: &mut Criterion) {
    let suite = &mut Suite::new::<K>(criterion);
    let (pair, crowd) = (Lazy::new(|| pair::<K>(0)), Lazy::new(Crowd::new));
    sending(suite, &pair);
    receiving(suite, &pair, &crowd);
    let (mut rng, keys) = (rng(0), 32);
    suite.add("keygen-batch", keys, K::GENERATE_BATCH_SCRATCH_BYTES, |bencher, scratch| {
        let [mut publics, mut secrets] =
            [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES].map(|bytes| vec![0; keys * bytes]);
        bencher
            .iter(|| K::generate_batch_in(&mut rng, &mut publics, &mut secrets, scratch).unwrap());
    });
}

fn hqc<K: Reusable + PreparesPublicKey>(criterion: &mut Criterion) {
    let suite = &mut Suite::new::<K>(criterion);
    let (pair, crowd) = (Lazy::new(|| pair::<K>(0)), Lazy::new(Crowd::new));
    sending(suite, &pair);
    receiving(suite, &pair, &crowd);
    let mut rng = rng(0);
    suite.add("encapsulate-prepared", 1, K::ENCAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let (prepared, mut buffer) = (pair.0.prepare(), vec![0; K::CIPHERTEXT_BYTES]);
        bencher.iter(|| prepared.encapsulate_in(&mut rng, &mut buffer, scratch).unwrap().1);
    });
}

use one_time as cake;
use one_time as ouroboros;
use one_time as qcmdpc_mceliece;

fn one_time<K: Kem>(criterion: &mut Criterion) {
    let (suite, pair) = (&mut Suite::new::<K>(criterion), Lazy::new(|| pair::<K>(0)));
    sending(suite, &pair);
    suite.add("decapsulate", 1, K::DECAPSULATE_SCRATCH_BYTES, |bencher, scratch| {
        let ciphertext = ciphertext(&pair.0);
        bencher.iter_batched(
            || SecretKey::<K, _>::from_bytes(pair.1.expose_bytes()).unwrap(),
            |secret| secret.decapsulate_once_in(&ciphertext, scratch).unwrap(),
            BatchSize::SmallInput,
        );
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    macro_rules! measure {
        ($($family:ident $scheme:ident,)*) => {
            $($family::<codekem::$family::$scheme>(&mut criterion);)*
        };
    }
    codekem::with_schemes!(measure);
    #[cfg(feature = "x25519")]
    hqc::<codekem::Hybrid<codekem::hqc::Hqc3V5_1>>(&mut criterion);
    stream::<McBits4096_41>(&mut criterion);
    criterion.final_summary();
}
