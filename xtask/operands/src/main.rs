//! `xtask/src/cross/multiplier` rewrites this program, so that each multiplication reports to [`observe`].
//! After each operation of two tours, it prints what every one of them saw.
#![no_std]
#![no_main]

extern crate alloc;

#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod hooks;
#[path = "../../cross/src/system.rs"]
mod system;

use core::fmt::{self, Write};
use core::hint::black_box;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use codekem::Backend;
use tour::{Subject, Tour, Watcher};

const MOST_SITES: usize = 1 << 14;

/// For each site: how often it ran, a hash of all its operands in order, and the largest hash of one
/// pair, which depends only on the set of pairs.
static SITES: [[AtomicU64; 3]; MOST_SITES] = [const { [const { AtomicU64::new(0) }; 3] }; _];

#[inline(always)]
fn observe(site: usize, a: u64, b: u64) {
    let mix = |x: u64| (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32);
    let ([count, sequence, largest], pair) = (&SITES[site], mix(mix(mix(!a) ^ b)));
    count.store(count.load(Relaxed) + 1, Relaxed);
    sequence.store(mix(sequence.load(Relaxed) ^ pair), Relaxed);
    largest.store(largest.load(Relaxed).max(pair), Relaxed);
}

fn run(out: &mut dyn Write, memory: &mut [u8]) -> fmt::Result {
    const PLANTED: Subject = Subject { name: "planted", visit: multiply_secrets };
    for backend in Backend::available() {
        for subject in tour::subjects().chain([&PLANTED]) {
            for (tour, secrets) in [(0, 0x0123_4567_89ab_cdef), (1, 0xfedc_ba98_7654_3211)] {
                let printer = &mut Printer { out, tour, backend, subject: subject.name };
                // SAFETY: there is one thread, and a visit keeps nothing.
                unsafe {
                    tour::with_heap(memory, || {
                        (subject.visit)(&mut Tour::new(printer, backend, secrets))
                    });
                }
            }
        }
    }
    Ok(())
}

/// The optimiser makes the second product out of shifts.
fn multiply_secrets(tour: &mut Tour<'_>) {
    tour.run("product", |rng| black_box(u64::from(rng.byte()) * black_box(3329)));
    tour.run("shifts", |rng| {
        let byte = u32::from(black_box(rng.byte()));
        black_box(byte + (byte << 3) + (byte << 7) + (byte << 12) + (byte << 18) + (byte << 21))
    });
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    tour: usize,
    backend: Backend,
    subject: &'static str,
}

impl Watcher for Printer<'_> {
    fn watch(&mut self, name: &'static str, operation: &mut dyn FnMut() -> usize) {
        SITES.as_flattened().iter().for_each(|figure| figure.store(0, Relaxed));
        operation();
        // Printing multiplies too.
        let seen = SITES.iter().map(|site| site.each_ref().map(|figure| figure.load(Relaxed)));
        let seen = seen.enumerate().filter(|(_, [count, ..])| *count > 0);
        let Self { out, tour, backend, subject } = self;
        for (site, [count, sequence, largest]) in alloc::vec::Vec::from_iter(seen) {
            let line = alloc::format!(
                "{backend} {subject} {name}: {tour} {site} {count} {sequence} {largest}\n"
            );
            out.write_str(&line).unwrap();
        }
    }
}
