//! BIKE's key generation in batches, and its refusal of a damaged key.

use codekem::bike::Bike;
use codekem::{Error, SecretKey};

use crate::Session;

/// A first key, a last one, and one between them.
const KEYS: usize = 3;

pub fn generate_batches<K: Bike>(session: &Session) {
    let expected = Vec::from_iter((0..KEYS as u64).map(|index| session.keys(K::NAME, index)));
    let seeds = Vec::from_iter(expected.iter().flat_map(|keys| keys.seed.clone()));
    let check = |index: usize, public: &[u8], secret: &[u8]| {
        assert!(public == expected[index].public);
        assert!(session.watcher.reveal(secret) == expected[index].secret);
    };

    let mut rng = session.rng_starting_with(&seeds);
    let [mut publics, mut secrets] =
        [K::PUBLIC_KEY_BYTES, K::SECRET_KEY_BYTES].map(|bytes| vec![0; KEYS * bytes]);
    session.run_in("generate_batch_in", K::GENERATE_BATCH_SCRATCH_BYTES, |scratch| {
        K::generate_batch_in(&mut rng, &mut publics, &mut secrets, scratch).unwrap();
    });
    let pairs = publics.chunks(K::PUBLIC_KEY_BYTES).zip(secrets.chunks(K::SECRET_KEY_BYTES));
    pairs.enumerate().for_each(|(index, (public, secret))| check(index, public, secret));

    let mut rng = session.rng_starting_with(&seeds);
    let pairs = session.run_allocating("generate_batch", || K::generate_batch(&mut rng, KEYS));
    for (index, (public, secret)) in pairs.into_iter().flat_map(Result::unwrap).enumerate() {
        check(index, public.as_bytes(), secret.expose_bytes());
    }

    let mut damaged = session.concealed(&expected[0].secret);
    damaged[0] ^= 1;
    let refusal = session.run("from_bytes", || SecretKey::<K>::from_bytes(damaged).err());
    assert_eq!(refusal, Some(Error::InconsistentKey));
}
