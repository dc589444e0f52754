//! Two divisions, which the scan of `cargo xtask constant-time` must find.
#![no_std]
#![no_main]

use core::hint::black_box;

kems::image! {
    black_box(black_box(1u32) / black_box(3329));
    black_box(black_box(1u64) / black_box(3329));
}
