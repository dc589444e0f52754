//! Listings of what has been promised, one fact to a line.

use std::collections::BTreeSet;
use std::{env, fs};

/// Fails if a line of the file is not among today's `facts`.
///
/// `cargo xtask api` sets `CODEKEM_LISTING`, to ask also that the file be `complete`, or to `record`
/// what it lacks.
#[track_caller]
pub fn holds(path: &str, facts: impl IntoIterator<Item = String>) {
    let facts = BTreeSet::from_iter(facts);
    let listed = BTreeSet::from_iter(fs::read_to_string(path).unwrap().lines().map(String::from));
    let (lost, new) = (&listed - &facts, &facts - &listed);
    assert!(lost.is_empty(), "{path} promises what is gone: {lost:#?}");
    match env::var("CODEKEM_LISTING").as_deref() {
        Ok("record") => fs::write(path, Vec::from_iter(facts).join("\n") + "\n").unwrap(),
        Ok(_) => assert!(new.is_empty(), "{path} lacks these: add --record: {new:#?}"),
        Err(_) => assert!(!listed.is_empty(), "{path} is empty"),
    }
}
