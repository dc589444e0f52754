//! The operations that each family offers, under the name of its module in `codekem`.
//!
//! A family that joins the list of schemes does not compile here until it has its function.

use codekem::bike::Bike;
use codekem::mcbits::McBits;
use codekem::mceliece::McEliece;
use codekem::{Kem, PreparedKey, PreparesPublicKey, Reusable, Scheme};

use crate::kem::Pair;
use crate::{Session, by_name, goppa, kem, stream};

pub fn hqc<K: Reusable + PreparesPublicKey>(session: &Session) {
    let pairs = kem::generate::<K>(session);
    // Four are hashed side by side, and the last alone.
    reusable(session, &pairs, 9);
    kem::encapsulate_prepared(session, &pairs[0]);
}

pub fn mcbits<K: McBits>(session: &Session) {
    let pairs = goppa::generate::<K>(session);
    let prepared = reusable(session, &pairs, goppa::lanes::<K>());
    crate::mcbits::encryption(session, &pairs, &prepared);
}

pub fn mceliece<K: McEliece>(session: &Session) {
    let pairs = goppa::generate::<K>(session);
    reusable(session, &pairs, goppa::lanes::<K>());
    goppa::encapsulate_in_chunks(session, &pairs[0]);
}

pub fn bike<K: Bike>(session: &Session) {
    // Its batches are a plain loop.
    reusable(session, &kem::generate::<K>(session), 6);
    crate::bike::generate_batches::<K>(session);
}

pub use one_time as cake;
pub use one_time as ouroboros;
pub use one_time as qcmdpc_mceliece;

pub fn one_time<K: Kem>(session: &Session) {
    let pairs = kem::generate::<K>(session);
    kem::decapsulate_once(session, &pairs, &kem::encapsulate(session, &pairs));
    by_name::files(session, Scheme::of::<K>());
}

/// What a hybrid keeps of a family with operations of its own.
pub fn reusable_hybrid<K: Reusable>(session: &Session) {
    reusable(session, &kem::generate::<K>(session), 6);
}

fn reusable<K: Reusable>(
    session: &Session,
    pairs: &[Pair<K>; 2],
    lanes: usize,
) -> [PreparedKey<K>; 2] {
    let exchanges = kem::encapsulate(session, pairs);
    let prepared = kem::prepare(session, pairs);
    kem::decapsulate(session, pairs, &prepared, &exchanges);
    kem::decapsulate_batches(session, &prepared, &exchanges, lanes);
    if session.thorough {
        stream::seal_and_open(session, &pairs[0]);
        by_name::files(session, Scheme::of::<K>());
    }
    prepared
}
