//! The rows that are timed, and their targets.

use codekem::bike::{BikeL1, BikeL3, BikeL5};
use codekem::hqc::{Hqc1V5_1, Hqc3V5_1, Hqc5V5_1};
use codekem::mcbits::McBits4096_41;
use codekem::mcbits::list_decoding::McBits256_4;
use codekem::mceliece::{
    McEliece348864f, McEliece460896f, McEliece6688128f, McEliece6960119f, McEliece8192128f,
};
use codekem::toolbox::{parallel_sha256, parallel_sha384};
use codekem::{Backend, Hybrid, Kem, Reusable};
use hqc_kem::{Hqc128Params, Hqc192Params, Hqc256Params, HqcParams};
use sha2::{Sha256, Sha384};

use crate::c::{self, Peer};
use crate::race::{self, Contender, Statistic};
use crate::{Filters, hashes, hqc, ours, pq_mceliece, signatures, theirs, trials, x25519};

/// A way to make a contender, called only if its row is chosen.
type Entrant = Box<dyn FnOnce() -> Contender>;

struct Row {
    name: String,
    ours: fn() -> Contender,
    /// The fastest of these counts.
    peers: Vec<(&'static str, Entrant)>,
    statistic: Statistic,
    /// How many times as fast as that peer ours should be.
    target: Option<f64>,
    withholds_avx512: bool,
}

impl Row {
    fn new(name: String, ours: fn() -> Contender, target: impl Into<Option<f64>>) -> Self {
        let (peers, statistic) = (Vec::new(), Statistic::LowestDecile);
        Self { name, ours, peers, statistic, target: target.into(), withholds_avx512: false }
    }

    fn of<K: Kem>(operation: &str, ours: fn() -> Contender, target: f64) -> Self {
        Self::new(format!("{} {operation}", K::NAME), ours, target)
    }

    fn against(mut self, name: &'static str, peer: impl FnOnce() -> Contender + 'static) -> Self {
        self.peers.push((name, Box::new(peer)));
        self
    }

    /// Adds every C library that has the scheme.
    fn against_c<K: Kem>(self, operation: fn(Peer) -> Contender) -> Self {
        let peers = c::peers_of(K::NAME).into_iter();
        peers.fold(self, |row, peer| row.against(peer.library, move || operation(peer)))
    }

    fn peer_on_avx2(self) -> Self {
        Self { name: format!("{}, peer on AVX2", self.name), withholds_avx512: true, ..self }
    }

    fn print(self) {
        c::withhold_avx512(self.withholds_avx512);
        let (names, peers): (Vec<_>, Vec<_>) = self.peers.into_iter().unzip();
        let peers = peers.into_iter().map(|peer| peer()).collect();
        let outcome = race::run((self.ours)(), peers, self.statistic);
        let (ours, peer) = (outcome.ours * 1e6, outcome.peer * 1e6);
        let ratio = peer / ours;
        let (target, verdict) = match self.target {
            Some(target) => {
                (format!("{target:.2}"), if ratio >= target { "met" } else { "MISSED" })
            }
            None => Default::default(),
        };
        println!(
            "{:<46}{ours:>11.2}{peer:>11.2}{ratio:>8.2}{target:>8}  {verdict:<6}  {}, {}",
            self.name, names[outcome.fastest], outcome.method
        );
    }
}

fn hqc<K: Reusable, P: HqcParams>() -> Vec<Row> {
    let row = |name, ours, theirs: fn() -> Contender, target| {
        Row::of::<K>(name, ours, target).against("hqc-kem", theirs)
    };
    vec![
        row("keygen", ours::keygen::<K>, hqc::keygen::<P>, 10.0),
        row("encapsulate", ours::encapsulate::<K>, hqc::encapsulate::<P>, 11.0),
        row("decapsulate-prepared", ours::prepared::<K>, hqc::decapsulate::<P>, 10.0),
    ]
}

fn hybrid<K: Reusable>() -> Vec<Row> {
    let row = |operation: &str, ours| {
        Row::new(format!("{} {operation}", K::NAME), ours, None)
            .against("X25519", x25519::agreement)
    };
    vec![
        row("keygen", ours::keygen::<K>),
        row("encapsulate", ours::encapsulate::<K>),
        row("decapsulate-prepared", ours::prepared::<K>),
    ]
}

fn mcbits() -> Vec<Row> {
    type K = McBits4096_41;
    let row = |operation, ours, target| {
        Row::of::<K>(operation, ours, target).against("X25519", x25519::agreement)
    };
    let libmceliece =
        c::peers_of("mceliece348864").into_iter().find(|p| p.library == "libmceliece");
    let keygen = Row::of::<K>("keygen", ours::keygen::<K>, 1.0)
        .against("libmceliece 348864", move || theirs::keygen(libmceliece.unwrap()));
    vec![
        row("decapsulate-batch", ours::batch::<K>, 30.0),
        row("decapsulate-batch-keys", ours::batch_keys::<K>, 10.0),
        row("decapsulate-prepared", ours::prepared::<K>, 5.0),
        row("decapsulate-batch portable", ours::portable_batch::<K>, 3.5),
        Row { statistic: Statistic::Mean, ..keygen },
    ]
}

fn mceliece<K: Reusable>() -> Vec<Row> {
    let row = |name, ours, theirs, target| Row::of::<K>(name, ours, target).against_c::<K>(theirs);
    const RUST: &str = "pq-mceliece";
    vec![
        row("keygen", ours::keygen::<K>, theirs::keygen, 3.0)
            .against(RUST, pq_mceliece::keygen::<K>),
        row("encapsulate", ours::encapsulate::<K>, theirs::encapsulate, 1.5)
            .against(RUST, pq_mceliece::encapsulate::<K>),
        row("decapsulate", ours::parsed::<K>, theirs::decapsulate, 1.7)
            .against(RUST, pq_mceliece::decapsulate::<K>),
        row("decapsulate-prepared", ours::prepared::<K>, theirs::decapsulate, 2.5),
        row("decapsulate-batch", ours::batch::<K>, theirs::decapsulate, 7.0),
        Row::of::<K>("decapsulate portable", ours::portable_parsed::<K>, 1.0)
            .against(RUST, pq_mceliece::decapsulate::<K>),
    ]
}

fn bike<K: Reusable>() -> Vec<Row> {
    let row = |name, ours, theirs, target| Row::of::<K>(name, ours, target).against_c::<K>(theirs);
    let rows = || {
        [
            row("keygen", ours::keygen::<K>, theirs::keygen, 2.5),
            row("encapsulate", ours::encapsulate::<K>, theirs::encapsulate, 2.0),
            row("decapsulate", ours::parsed::<K>, theirs::decapsulate, 3.5),
        ]
    };
    let portable =
        row("decapsulate portable", ours::portable_parsed::<K>, theirs::decapsulate, 1.0 / 3.0);
    rows().into_iter().chain(rows().into_iter().chain([portable]).map(Row::peer_on_avx2)).collect()
}

fn cfs_and_list_decoding() -> Vec<Row> {
    let sign = Row::new("cfs-20-8 sign".into(), signatures::sign, 1.0)
        .against("700 X25519", x25519::agreements::<700>);
    let list = |name: &str, ours| {
        Row::new(name.into(), ours, None).against("100 X25519", x25519::agreements::<100>)
    };
    vec![
        Row { statistic: Statistic::Mean, ..sign },
        Row::new("cfs-20-8 verify".into(), signatures::verify, 50.0)
            .against("X25519", x25519::agreement),
        list("list-4096-41 one extra error", signatures::list_decode::<McBits4096_41, 1>),
        list("list-256-4 two extra errors", signatures::list_decode::<McBits256_4, 2>),
    ]
}

fn parallelized_hash() -> Vec<Row> {
    vec![
        Row::new("parallel-sha384 8 KiB".into(), || hashes::parallel(parallel_sha384), 2.0)
            .against("sha2", hashes::serial::<Sha384>),
        Row::new("parallel-sha256 8 KiB".into(), || hashes::parallel(parallel_sha256), None)
            .against("sha2", hashes::serial::<Sha256>),
    ]
}

pub fn run(filters: &Filters) -> Result<(), String> {
    let groups = [
        hqc::<Hqc1V5_1, Hqc128Params>(),
        hqc::<Hqc3V5_1, Hqc192Params>(),
        hqc::<Hqc5V5_1, Hqc256Params>(),
        hybrid::<Hybrid<Hqc1V5_1>>(),
        hybrid::<Hybrid<Hqc3V5_1>>(),
        mcbits(),
        mceliece::<McEliece348864f>(),
        mceliece::<McEliece460896f>(),
        mceliece::<McEliece6688128f>(),
        mceliece::<McEliece6960119f>(),
        mceliece::<McEliece8192128f>(),
        bike::<BikeL1>(),
        bike::<BikeL3>(),
        bike::<BikeL5>(),
        cfs_and_list_decoding(),
        parallelized_hash(),
        vec![
            Row::new("dfr bgf trial".into(), trials::bgf, 1.0).against("X25519", x25519::agreement),
        ],
    ];
    let rows = filters.choose(groups.into_iter().flatten().collect(), |row| &row.name)?;
    println!(
        "Backend: {}. Microseconds for one operation; ratio = peer / ours.\n",
        Backend::detect()
    );
    println!(
        "{:<46}{:>11}{:>11}{:>8}{:>8}{:8}  fastest peer, statistic",
        "row", "ours", "peer", "ratio", "target", ""
    );
    rows.into_iter().for_each(Row::print);
    Ok(())
}
