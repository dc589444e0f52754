//! The known answers in `../shared/vectors/toolbox.txt`, where that folder lies beside the project.

use std::collections::BTreeMap;

use lanes::Backend;
use qcmdpc::toolbox::{Prf, parallel_sha384};
use sha2::{Digest, Sha384};

use crate::hash::message;
use crate::hex;

type Record<'a> = BTreeMap<&'a str, &'a str>;

#[test]
fn every_shared_value_is_reproduced() {
    let Some(text) = test_support::vectors::text("toolbox.txt") else { return };
    let mut records = 0;
    for paragraph in text.split("\n\n") {
        let lines = paragraph.lines().filter(|line| !line.starts_with('#'));
        let mut record: Record = lines.map(|line| line.split_once(" = ").unwrap()).collect();
        let Some(name) = record.remove("name") else { continue };
        let computed = if record.contains_key("seed") {
            vec![stream_values(&record)]
        } else {
            Backend::available().map(|backend| hash_values(&record, backend)).collect()
        };
        for (values, (key, expected)) in
            computed.iter().flat_map(|v| record.iter().map(move |r| (v, r)))
        {
            assert_eq!(values.get(*key).map(String::as_str), Some(*expected), "{key} of {name}");
        }
        records += 1;
    }
    assert!(records >= 7, "only {records} records");
}

/// The paper prints the last byte first.
fn as_printed(bytes: &[u8]) -> String {
    hex(&bytes.iter().rev().copied().collect::<Vec<_>>())
}

fn named<const N: usize>(values: [(&str, String); N]) -> BTreeMap<String, String> {
    values.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn stream_values(record: &Record) -> BTreeMap<String, String> {
    let seed =
        std::array::from_fn(|i| u8::from_str_radix(&record["seed"][2 * i..][..2], 16).unwrap());
    let len: usize = record["len_bits"].parse().unwrap();
    let (mut blocks, mut output) = ([0; 32], vec![0; len.div_ceil(8)]);
    Prf::new(&seed).fill(&mut blocks).unwrap();
    Prf::new(&seed).bits(&mut output, len).unwrap();
    named([
        ("seed", hex(&seed)),
        ("len_bits", len.to_string()),
        ("block0", hex(&blocks[..16])),
        ("block1", hex(&blocks[16..])),
        ("output", hex(&output)),
        ("output_as_printed", as_printed(&output)),
    ])
}

/// The library shows only the digest, so the inner values are tied to it through plain SHA-384.
fn hash_values(record: &Record, backend: Backend) -> BTreeMap<String, String> {
    let input = message(record["la"].parse().unwrap());
    let mut digest = [0; 48];
    parallel_sha384(backend, &input, &mut digest).unwrap();

    let length: usize = record["ls"].parse().unwrap();
    let (slices, rest) = input.split_at(8 * length);
    let inner: Vec<u8> = slices.chunks(length).flat_map(Sha384::digest).collect();
    let top = Sha384::new_with_prefix(&inner).chain_update(rest);
    assert_eq!(top.clone().finalize(), digest);
    let mut values = named([
        ("la", input.len().to_string()),
        ("ls", length.to_string()),
        ("lrem", rest.len().to_string()),
        ("y", hex(rest)),
        ("digest", hex(&digest)),
        ("digest_as_printed", as_printed(&digest)),
        ("digest_y_padded_to_1024", hex(&top.chain_update(vec![0; 1024 - rest.len()]).finalize())),
    ]);
    values.extend(inner.chunks(48).enumerate().map(|(i, x)| (format!("x{i}"), hex(x))));
    values
}
