//! Each multiplication becomes a call of one of these, and each `select` follows one.

use crate::observe;

// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn observe_i32_mul(a: u32, b: u32, site: usize) -> u32 {
    observe(site, a.into(), b.into());
    a.wrapping_mul(b)
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn observe_i64_mul(a: u64, b: u64, site: usize) -> u64 {
    observe(site, a, b);
    a.wrapping_mul(b)
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn observe_select(condition: u32, site: usize) -> u32 {
    observe(site, (condition != 0).into(), 0);
    condition
}
