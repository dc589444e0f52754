//! SHA-256 and Salsa20, in domains that each belong to one purpose and one parameter set.

use lanes::Backend;
use salsa20::Salsa20;
use salsa20::cipher::KeyIvInit;
use sha2::{Digest, Sha256};
use symmetric::sha2::Sha256Pair;

#[inline]
fn prefix<'a>(purpose: &'a str, name: &'a str) -> [&'a [u8]; 3] {
    [purpose.as_bytes(), name.as_bytes(), &[0]]
}

#[inline]
pub(crate) fn hasher(purpose: &str, name: &str) -> Sha256 {
    prefix(purpose, name).iter().fold(Sha256::new(), Digest::chain_update)
}

/// Hashes each message into its digest, two at a time where that is faster. Their parts must be
/// equally long.
pub(crate) fn hash_each<'a>(
    purpose: &str,
    name: &str,
    mut messages: impl Iterator<Item = ([&'a [u8]; 3], &'a mut [u8; 32])>,
    backend: Backend,
) {
    let (prefix, pair) = (prefix(purpose, name), Sha256Pair::new(backend));
    while let Some((parts, digest)) = messages.next() {
        if let Some(pair) = pair
            && let Some((other_parts, other_digest)) = messages.next()
        {
            let (first, second) = ([prefix, parts], [prefix, other_parts]);
            pair.hash([first.as_flattened(), second.as_flattened()], [digest, other_digest]);
        } else {
            let mut hasher = hasher(purpose, name);
            parts.iter().for_each(|part| hasher.update(part));
            hasher.finalize_into(digest.into());
        }
    }
}

/// The key stream under the hash of `parts`.
pub(crate) fn stream(purpose: &str, name: &str, parts: &[&[u8]]) -> Salsa20 {
    let key = parts.iter().fold(hasher(purpose, name), Digest::chain_update).finalize();
    Salsa20::new(&key, &Default::default())
}
