//! Detection against the standard library's, and what withholding a feature changes.

use std::any::type_name;
use std::collections::HashSet;

use lanes::feature::{Pmull, Sha, Vpclmul};
use lanes::{Backend, Carryless, CarrylessKernel, Feature, Word};

use crate::harness::{backends, subsets};
use crate::seeded::Noise;

/// Otherwise every other test could pass without having run on vectors.
#[test]
fn every_backend_of_this_processor_is_listed() {
    let mut expected = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        if has!("avx2") && has!("popcnt") && has!("bmi1") && has!("bmi2") && has!("pclmulqdq") {
            expected.extend(has!("vpclmulqdq").then_some("avx2-vpclmul"));
            expected.push("avx2");
            expected.extend(has!("sha").then_some("avx2-nosha"));
        }
    }
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    {
        expected.extend(std::arch::is_aarch64_feature_detected!("aes").then_some("neon-pmull"));
        expected.push("neon");
    }
    expected.extend(["portable", "u32-mul", "u32"]);
    assert_eq!(Vec::from_iter(backends().map(|backend| backend.to_string())), expected);
    assert_eq!(Backend::detect().name(), expected[0]);
}

#[test]
fn each_subset_has_a_name_of_its_own() {
    let names: HashSet<_> = subsets().into_iter().map(Backend::name).collect();
    assert_eq!(names.len(), 1 << Backend::detect().features().count());
}

#[test]
fn a_feature_is_withheld_alone_and_with_its_token() {
    let all = [Feature::Vpclmul, Feature::Sha, Feature::Pmull];
    for backend in subsets().into_iter().chain(backends()) {
        let tokens = [
            backend.token::<Vpclmul>().is_some(),
            backend.token::<Sha>().is_some(),
            backend.token::<Pmull>().is_some(),
        ];
        assert_eq!(tokens, all.map(|feature| backend.has(feature)), "{backend}");
        for withheld in all {
            let rest = backend.features().filter(|&feature| feature != withheld);
            assert!(backend.without(withheld).features().eq(rest), "{backend} less {withheld:?}");
            assert_eq!(backend.without(withheld) == backend, !backend.has(withheld));
        }
    }
}

/// Checks a multiplier against the definition, and tells which it was.
fn multiplier(backend: Backend) -> &'static str {
    struct Check<'a>(&'a mut &'static str);
    impl CarrylessKernel for Check<'_> {
        fn run<C: Carryless>(self, multiplier: C) {
            *self.0 = type_name::<C>();
            for [a, b] in Noise(1).values::<[C::Word; 2]>(64) {
                let product = multiplier.frame(|| multiplier.mul::<0, 1>(a, b)).limbs();
                for half in [0, 2] {
                    let (x, y) = (u128::from(a.limbs()[half]), b.limbs()[half + 1]);
                    let sum = (0..64).filter(|i| y >> i & 1 == 1).fold(0, |sum, i| sum ^ x << i);
                    assert_eq!(product[half..][..2], [sum as u64, (sum >> 64) as u64]);
                }
            }
        }
    }
    let mut name = "";
    backend.run_carryless(Check(&mut name));
    name
}

#[test]
fn only_its_own_feature_changes_the_multiplier() {
    for backend in subsets().into_iter().chain([Backend::PORTABLE]) {
        for feature in [Feature::Vpclmul, Feature::Sha, Feature::Pmull] {
            let changes = multiplier(backend) != multiplier(backend.without(feature));
            assert_eq!(changes, backend.has(feature) && feature != Feature::Sha, "{backend}");
        }
    }
}
