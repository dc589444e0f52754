//! The PRF, and the strings and lists that come from it.

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use codekem_core::Error;
use lanes::Backend;
use proptest::collection::vec;
use qcmdpc::toolbox::{Prf, apply_weight_list};

use crate::bits::{bit, pack, with_ones};
use crate::hex;
use crate::seeded::{Noise, for_all};

const SEED: [u8; 32] = *b"thirty-two bytes, all in a row..";

fn stream() -> impl Iterator<Item = u8> {
    let cipher = Aes256::new(&SEED.into());
    (0u128..).flat_map(move |j| {
        let mut block = j.to_le_bytes().into();
        cipher.encrypt_block(&mut block);
        block
    })
}

#[test]
fn appendix_b() {
    let mut string = [0; 18];
    Prf::new(&[0; 32]).bits(&mut string, 141).unwrap();
    assert_eq!(hex(&string), "dc95c078a2408989ad48a214928420875215");
}

#[test]
fn requests_continue_one_stream() {
    for_all(32, vec(0..50usize, 0..20), &|lengths, _| {
        let (mut prf, mut stream) = (Prf::new(&SEED), stream());
        for length in lengths.into_iter().chain([0, 16, 5000, 1]) {
            let mut out = vec![0xff; length];
            prf.fill(&mut out).unwrap();
            assert_eq!(out, stream.by_ref().take(length).collect::<Vec<_>>());
        }
    });
}

#[test]
fn a_seed_gives_its_limit_and_no_more() {
    for (blocks, first) in [(0, 0), (1, 0), (1, 16), (3, 5), (3, 32), (3, 47)] {
        let mut prf = Prf::with_limit(&SEED, blocks);
        let mut out = vec![0; 16 * blocks as usize + 1];
        prf.fill(&mut out[..first]).unwrap();
        assert_eq!(prf.fill(&mut out[first..]), Err(Error::SeedOverused));
        assert!(out[first..].iter().all(|&byte| byte == 0));
        out.pop();
        prf.fill(&mut out[first..]).unwrap();
        assert_eq!(out, stream().take(out.len()).collect::<Vec<_>>());
        assert_eq!(prf.bits(&mut [0], 1), Err(Error::SeedOverused));
    }
    let mut positions = [1; 5];
    let outcome = Prf::with_limit(&SEED, 1).weight_list_vartime(&mut positions, 1024);
    assert_eq!((outcome, positions), (Err(Error::SeedOverused), [0; 5]));
}

#[test]
fn strings_are_truncated_and_made_odd() {
    let (mut plain, mut odd, mut stream) = (Prf::new(&SEED), Prf::new(&SEED), stream());
    for len in (1..200usize).chain([32_749]) {
        let bytes: Vec<u8> = stream.by_ref().take(len.div_ceil(8)).collect();
        let mut expected = pack((0..len).map(|i| bit(&bytes, i)));
        expected.resize(bytes.len() + len % 3, 0);
        let mut out = vec![0xff; expected.len()];
        plain.bits(&mut out, len).unwrap();
        assert_eq!(out, expected);

        expected[0] ^= u8::from((0..len).filter(|&i| bit(&bytes, i)).count() % 2 == 0);
        odd.odd_weight_bits(&mut out, len).unwrap();
        assert_eq!(out, expected);
    }
}

#[test]
fn weight_lists_keep_the_first_usable_samples() {
    let sizes =
        [(0, 0), (1, 1), (1, 2), (2, 3), (129, 257), (128, 256), (90, 9602), (264, 1 << 18)];
    let (mut prf, mut stream) = (Prf::new(&SEED), stream());
    for (weight, len) in sizes {
        let width = (0..).find(|width| 1 << width >= len).unwrap();
        let mut expected = Vec::new();
        while expected.len() < weight {
            let sample =
                u32::from_le_bytes([(); 4].map(|()| stream.next().unwrap())) % (1 << width);
            if (sample as usize) < len && !expected.contains(&sample) {
                expected.push(sample);
            }
        }
        let mut positions = vec![0; weight];
        prf.weight_list_vartime(&mut positions, len).unwrap();
        assert_eq!(positions, expected);
    }
}

#[test]
fn weight_lists_are_applied() {
    let noise = &mut Noise(4);
    for len in [1, 7, 8, 255, 257, 16_383, 16_384, 16_385, 65_498, 1usize << 18] {
        for weight in [0, 1, 255, 600] {
            let mut positions: Vec<usize> = (0..weight).map(|_| noise.below(len)).collect();
            positions.extend([0, len - 1].into_iter().take(weight));
            let mut expected = with_ones(len, &positions);
            expected.resize(expected.len() + weight % 2, 0);
            let positions: Vec<u32> = positions.iter().map(|&p| p as u32).collect();
            for backend in Backend::available() {
                let mut out = vec![0xff; expected.len()];
                apply_weight_list(backend, &positions, &mut out, len).unwrap();
                assert!(out == expected, "{weight} of {len} on {backend}");
            }
        }
    }
}

#[test]
fn bad_sizes_are_errors() {
    let (mut prf, backend) = (Prf::new(&SEED), Backend::detect());
    let short = prf.bits(&mut [0; 2], 17).unwrap_err();
    assert_eq!(short.to_string(), "the bit string has 2 bytes, but must have at least 3");
    assert_eq!(prf.odd_weight_bits(&mut [0; 2], 17), Err(short));
    assert_eq!(apply_weight_list(backend, &[], &mut [0; 2], 17), Err(short));
    assert!(matches!(prf.bits(&mut [0], usize::MAX), Err(Error::TooShort { .. })));
    for outcome in [
        prf.odd_weight_bits(&mut [], 0),
        prf.weight_list_vartime(&mut [0], 0),
        prf.weight_list_vartime(&mut [0; 6], 10),
        prf.weight_list_vartime(&mut [0], (1 << 18) + 1),
        prf.weight_list_vartime(&mut [0; 4097], 1 << 18),
        apply_weight_list(backend, &[3, 10], &mut [0; 2], 10),
        apply_weight_list(backend, &[u32::MAX], &mut [0; 2], 10),
        apply_weight_list(backend, &[0; 4097], &mut [0; 2], 10),
        apply_weight_list(backend, &[], &mut [], usize::MAX),
    ] {
        assert!(matches!(outcome, Err(Error::Parameter(_))), "{outcome:?}");
    }
    let mut first = [0];
    prf.fill(&mut first).unwrap();
    assert_eq!(Some(first[0]), stream().next(), "a refused request consumes nothing");
    assert_eq!(format!("{prf:?}"), "Prf(..)");
}
