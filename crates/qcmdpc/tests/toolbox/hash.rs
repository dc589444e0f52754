//! ParallelizedHash.

use codekem_core::Error;
use lanes::Backend;
use qcmdpc::toolbox::{parallel_sha256, parallel_sha384};
use sha2::{Digest, Sha256, Sha384};

use crate::hex;
use crate::seeded::Noise;

/// The message of Appendix C, at any length.
pub fn message(length: usize) -> Vec<u8> {
    (0..length).map(|j| (j % 255) as u8).collect()
}

/// Algorithm 5, with the longest slices of the form `last` + α·`block` that fit.
fn reference<H: Digest>(input: &[u8], [slices, last, block]: [usize; 3]) -> Option<Vec<u8>> {
    let length = (last..).step_by(block).take_while(|ls| ls * slices <= input.len()).last()?;
    let mut top: Vec<u8> = input.chunks(length).take(slices).flat_map(H::digest).collect();
    top.extend(&input[slices * length..]);
    Some(H::digest(top).to_vec())
}

#[test]
fn appendix_c() {
    for backend in Backend::available() {
        let mut digest = [0; 48];
        parallel_sha384(backend, &message(2000), &mut digest).unwrap();
        assert_eq!(
            hex(&digest),
            "cbcb51e635e512f53508895d9c1dfaa65c30168688da87166a48090023d3b5eb\
             bd3e6a4620751d558e5b80c4988e9d44"
        );
    }
}

#[test]
fn digests_match_plain_sha2_wherever_the_slices_change() {
    let noise = &mut Noise(5);
    let edges = (0..4).flat_map(|blocks| 878 + 1024 * blocks..=890 + 1024 * blocks);
    for length in edges.chain([0, 1, 16, 999, 1000, 1001, 8192, 100_003]) {
        let input = noise.bytes(length);
        for backend in Backend::available() {
            let (mut long, mut short) = ([0; 48], [0; 32]);
            let long = parallel_sha384(backend, &input, &mut long).map(|()| long.to_vec());
            let short = parallel_sha256(backend, &input, &mut short).map(|()| short.to_vec());
            assert_eq!(long.ok(), reference::<Sha384>(&input, [8, 111, 128]), "{length} {backend}");
            assert_eq!(short.ok(), reference::<Sha256>(&input, [16, 55, 64]), "{length} {backend}");
        }
    }
}

#[test]
fn inputs_too_short_to_slice_are_refused() {
    let outcome = parallel_sha384(Backend::detect(), &[0; 887], &mut [0; 48]);
    assert!(matches!(outcome, Err(Error::TooShort { minimum: 888, actual: 887, .. })));
    let outcome = parallel_sha256(Backend::detect(), &[0; 879], &mut [0; 32]);
    assert!(matches!(outcome, Err(Error::TooShort { minimum: 880, actual: 879, .. })));
}
