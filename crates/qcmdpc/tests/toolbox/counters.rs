//! Counters of unsatisfied parity checks.

use codekem_core::{Error, Item, Scratch};
use lanes::Backend;
use qcmdpc::toolbox::{ByteCounter, ParityCounter};

use crate::bits::pack;
use crate::seeded::Noise;

#[test]
fn counters_match_a_naive_count() {
    let noise = &mut Noise(6);
    for r in [1, 2, 7, 64, 255, 256, 257, 1000, 4801, 12_323, 16_384, 40_973, 65_536] {
        let counter = ParityCounter::new(r).unwrap();
        // A full syndrome takes every counter to the weight.
        for (weight, full) in [(0, false), (1, false), (9, false), (137, false), (255, true)] {
            let syndrome: Vec<bool> = (0..r).map(|_| full || noise.below(2) == 1).collect();
            let drawn = std::iter::repeat_with(|| noise.below(r));
            let support: Vec<usize> = [r - 1, 0].into_iter().chain(drawn).take(weight).collect();
            let count = |j| support.iter().filter(|&&p| syndrome[(j + p) % r]).count() as u8;
            let expected: Vec<u8> = (0..r).map(count).collect();

            let syndrome = pack(syndrome.iter().copied());
            let support: Vec<u32> = support.iter().map(|&p| p as u32).collect();
            for backend in Backend::available() {
                let mut memory = vec![0xff; counter.scratch_bytes()];
                let scratch = &mut Scratch::with_backend(&mut memory, backend);
                let mut counters = vec![0xff; r];
                counter.count(&syndrome, &support, &mut counters, scratch).unwrap();
                assert!(counters == expected, "r = {r}, weight {weight}, on {backend}");

                let mut memory = vec![0xff; ByteCounter::memory_bytes(r)];
                let bytewise = ByteCounter::new(backend, r, &syndrome, &mut memory).unwrap();
                counters.fill(0xff);
                bytewise.count_vartime(&support, &mut counters).unwrap();
                assert!(counters == expected, "bytes: r = {r}, weight {weight}, on {backend}");

                let mixed: Vec<u32> = support.iter().flat_map(|&p| [p / 2, p]).collect();
                let real = [false, true].repeat(weight);
                counters.fill(0xff);
                bytewise.count_with_fake_indices_vartime(&mixed, &real, &mut counters).unwrap();
                assert!(counters == expected, "fakes: r = {r}, weight {weight}, on {backend}");
            }
        }
    }
}

#[test]
fn bad_arguments_are_errors() {
    for r in [0, 65_537, usize::MAX] {
        assert!(matches!(ParityCounter::new(r), Err(Error::Parameter(_))));
    }
    let counter = ParityCounter::new(10).unwrap();
    let count = |syndrome: &[u8], support: &[u32], counters: usize, missing: usize| {
        let mut memory = vec![0; counter.scratch_bytes() - missing];
        counter.count(syndrome, support, &mut vec![0; counters], &mut Scratch::new(&mut memory))
    };
    assert_eq!(count(&[0, 3], &[9], 10, 0), Ok(()));
    assert_eq!(count(&[0, 4], &[9], 10, 0), Err(Error::Padding(Item::BitString)));
    assert!(matches!(count(&[0], &[9], 10, 0), Err(Error::Length { .. })));
    assert!(matches!(count(&[0, 3], &[10], 10, 0), Err(Error::Parameter(_))));
    assert!(matches!(count(&[0, 3], &[0; 256], 10, 0), Err(Error::Parameter(_))));
    assert!(matches!(count(&[0, 3], &[9], 11, 0), Err(Error::Parameter(_))));
    assert!(matches!(count(&[0, 3], &[9], 10, 1), Err(Error::TooShort { .. })));
}

#[test]
fn bad_arguments_to_the_byte_counter_are_errors() {
    let mut memory = vec![0; ByteCounter::memory_bytes(10)];
    let mut new = |r, syndrome: &[u8], missing: usize| {
        ByteCounter::new(Backend::detect(), r, syndrome, &mut memory[missing..]).map(drop)
    };
    assert_eq!(new(10, &[0, 4], 0), Err(Error::Padding(Item::BitString)));
    assert!(matches!(new(0, &[], 0), Err(Error::Parameter(_))));
    assert!(matches!(new(10, &[0], 0), Err(Error::Length { .. })));
    assert!(matches!(new(10, &[0, 3], 1), Err(Error::TooShort { .. })));

    let counter = ByteCounter::new(Backend::detect(), 10, &[0, 3], &mut memory).unwrap();
    let refusals = [
        counter.count_vartime(&[10], &mut [0; 10]),
        counter.count_vartime(&[9], &mut [0; 11]),
        counter.count_vartime(&[0; 256], &mut [0; 10]),
        counter.count_with_fake_indices_vartime(&[0, 1], &[true], &mut [0; 10]),
        counter.count_with_fake_indices_vartime(&[0; 256], &[true; 256], &mut [0; 10]),
    ];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Err(Error::Parameter(_)))));
    drop(counter);
    assert!(memory.iter().all(|&byte| byte == 0));
}
