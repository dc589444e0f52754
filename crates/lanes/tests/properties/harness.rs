//! Runs a test on every backend, and reads words by nothing but their documented layout in memory. The
//! tests of `gf2m` and `symmetric` include this file too.

use bytemuck::Pod;
use lanes::{Arena, Backend, LANES, Word};

use crate::seeded::Noise;

/// Makes a test of each named function, which is generic over the word. With a list of field
/// degrees, the function is generic over the degree too.
macro_rules! test_every_backend {
    ($($test:ident $([$($m:literal),*])?;)*) => {
        mod every_backend {$(
            #[test]
            fn $test() {
                struct Test(lanes::Backend);
                impl lanes::Kernel for Test {
                    type Output = ();
                    fn run<W: lanes::Word>(self) {
                        test_every_backend!(@call self.0, $test, W $($(, $m)*)?);
                    }
                }
                crate::harness::words().for_each(|backend| backend.run(Test(backend)));
            }
        )*}
    };
    (@call $backend:expr, $test:ident, $word:ty) => {
        println!("{}", $backend);
        super::$test::<$word>();
    };
    (@call $backend:expr, $test:ident, $word:ty $(, $m:literal)+) => {$(
        println!("{}, m = {}", $backend, $m);
        super::$test::<$word, $m>();
    )+};
}

/// Those of this processor, and those of a 32-bit one.
pub fn backends() -> impl Iterator<Item = Backend> {
    Backend::available().chain(Backend::NARROW)
}

/// A backend for each word. Features make no difference to code that is generic over the word alone.
pub fn words() -> impl Iterator<Item = Backend> {
    let bare = Backend::available().filter(|backend| backend.features().next().is_none());
    bare.chain([Backend::NARROW[0]])
}

/// The fastest backend without each subset of its features.
pub fn subsets() -> Vec<Backend> {
    Backend::detect().features().fold(vec![Backend::detect()], |backends, feature| {
        backends.into_iter().flat_map(|backend| [backend, backend.without(feature)]).collect()
    })
}

impl Noise {
    /// Words, or arrays of them.
    pub fn values<T: Pod>(&mut self, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        self.fill(bytemuck::cast_slice_mut(&mut values));
        values
    }

    pub fn value<T: Pod>(&mut self) -> T {
        self.values(1)[0]
    }
}

pub fn bytes<T: Pod>(values: &[T]) -> &[u8] {
    bytemuck::cast_slice(values)
}

pub fn bits_of(string: &[u8]) -> Vec<bool> {
    (0..8 * string.len()).map(|i| string[i / 8] >> (i % 8) & 1 == 1).collect()
}

pub fn lanes<W: Word>(word: W) -> Vec<bool> {
    bits_of(bytes(&[word]))
}

pub fn lanes_where(condition: impl Fn(usize) -> bool) -> Vec<bool> {
    (0..LANES).map(condition).collect()
}

/// Lends an arena that has exactly `room`, and is full of ones.
pub fn with_room<R>(room: usize, body: impl FnOnce(Arena<'_>) -> R) -> R {
    let mut memory = vec![0xff; room + Arena::SLACK];
    let start = Arena::misalignment(&memory);
    Arena::with(&mut memory[start..][..room], body)
}

pub fn holds(mask: lanes::Mask) -> bool {
    assert!(matches!(mask.bits(), 0 | u64::MAX), "a mask is all ones or all zeros");
    mask.declassify("tests have no secrets")
}
