//! The public interface only grows.
//!
//! Each line of `without_features.rs` and `with_features.rs` uses one item with the types that it
//! was released with. If one stops compiling, so does somebody's program: mend the library, and
//! leave the line. The text files list the features and the schemes.
//!
//! `cargo xtask api --record` adds lines for whatever is new.

use std::process::Command;

use codekem::Scheme;
use serde_json::Value;
use test_support::listing;

#[allow(warnings, clippy::all, reason = "the code is generated, and is only compiled")]
mod items {
    extern crate alloc;

    include!("pin.rs");
    include!("without_features.rs");
    include!("with_features.rs");
    include!("unlisted.rs");
}

#[test]
fn every_scheme_keeps_its_name_and_sizes() {
    let facts = Scheme::all().map(|scheme| {
        assert_eq!(scheme.name().parse(), Ok(scheme));
        format!(
            "{scheme} seed={} public={} secret={} ciphertext={}",
            scheme.seed_bytes(),
            scheme.public_key_bytes(),
            scheme.secret_key_bytes(),
            scheme.ciphertext_bytes()
        )
    });
    listing::holds("tests/api/schemes.txt", facts);
}

#[test]
fn every_type_keeps_its_scheme() {
    macro_rules! facts {
        ($($module:ident $scheme:ident,)*) => {
            [$(format!(
                "{}::{} {}",
                stringify!($module),
                stringify!($scheme),
                Scheme::of::<codekem::$module::$scheme>()
            )),*]
        };
    }
    listing::holds("tests/api/types.txt", codekem::with_schemes!(facts));
}

#[test]
fn every_feature_stays_and_turns_on_the_same_others() {
    let arguments = ["metadata", "--offline", "--no-deps", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|package| package["name"] == "codekem").unwrap();
    let features = package["features"].as_object().unwrap();
    let facts = features.iter().flat_map(|(name, others)| {
        let others = others.as_array().unwrap().iter().filter_map(Value::as_str);
        let ours = others.filter(|other| features.contains_key(*other));
        ours.map(move |other| format!("{name} turns on {other}")).chain([name.clone()])
    });
    listing::holds("tests/api/features.txt", facts);
}
