//! BIKE from liboqs, which asks on each call which code this processor can run.

use std::ffi::{c_int, c_uint};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Peer, Sizes, peer, random};

/// From `OQS_CPU_EXT`.
const AVX2: c_uint = 4;
const AVX512: c_uint = 5;
const PCLMULQDQ: c_uint = 8;

unsafe extern "C" {
    fn OQS_init();
    #[link_name = "__real_OQS_CPU_has_extension"]
    fn OQS_CPU_has_extension(extension: c_uint) -> c_int;
    fn OQS_randombytes_custom_algorithm(fill: unsafe extern "C" fn(*mut u8, usize));
}

static WITHHELD: AtomicBool = AtomicBool::new(false);

/// Makes liboqs run as it does on a processor that has only AVX2, or stops that.
pub fn withhold_avx512(withheld: bool) {
    WITHHELD.store(withheld, Ordering::Relaxed);
}

#[unsafe(export_name = "__wrap_OQS_CPU_has_extension")]
extern "C" fn has_extension(extension: c_uint) -> c_int {
    let withheld = extension == AVX512 && WITHHELD.load(Ordering::Relaxed);
    // SAFETY: this is the call that liboqs meant to make.
    if withheld { 0 } else { unsafe { OQS_CPU_has_extension(extension) } }
}

macro_rules! level {
    ($level:literal, $public:literal, $secret:literal) => {
        peer!(
            "liboqs",
            concat!("bike-l", $level),
            Sizes { public: $public, secret: $secret, ciphertext: $public + 32 },
            concat!("OQS_KEM_bike_l", $level),
            ["_keypair", "_encaps", "_decaps"],
            Fallible -> c_int
        )
    };
}

pub fn peers() -> [Peer; 3] {
    // SAFETY: only this thread uses the library, and both extensions are in its enumeration.
    let fast = unsafe {
        OQS_init();
        OQS_randombytes_custom_algorithm(random::fill);
        OQS_CPU_has_extension(AVX2) != 0 && OQS_CPU_has_extension(PCLMULQDQ) != 0
    };
    assert!(fast, "liboqs would not run its AVX2 code here");
    [level!(1, 1_541, 5_223), level!(3, 3_083, 10_105), level!(5, 5_122, 16_494)]
}
