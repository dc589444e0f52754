//! An allocator that can show what is freed, and how much is held.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

#[global_allocator]
static ALLOCATOR: Watched = Watched;

static RECORDING: AtomicBool = AtomicBool::new(false);
static FREED: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Starts or stops keeping a copy of each block that is freed, and returns whether that was on.
pub fn record(on: bool) -> bool {
    RECORDING.swap(on, Relaxed)
}

pub fn take_freed() -> Vec<Vec<u8>> {
    std::mem::take(&mut FREED.lock().unwrap())
}

/// The bytes that are held now, and the most since the last call.
pub fn held_and_peak() -> (usize, usize) {
    let held = HELD.load(Relaxed);
    (held, PEAK.swap(held, Relaxed))
}

/// It has no `realloc` of its own, so a block that grows always moves, and the old one is seen.
struct Watched;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's. Zeros keep what an earlier owner left from being blamed on this one.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if record(false) {
            // SAFETY: the block is still allocated, and was initialised by `alloc`.
            let contents = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            if contents.iter().any(|&byte| byte != 0) {
                FREED.lock().unwrap().push(contents.to_vec());
            }
            record(true);
        }
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's.
        unsafe { System.dealloc(block, layout) }
    }
}
