//! An allocator that can show what is freed, and how much is held.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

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

/// Prints the time and the working memory of each batch.
pub struct Scale;

impl probes::Watcher for Scale {
    /// Inputs and results are the caller's, so working memory is what is held only during the call.
    fn run(&self, name: &str, operation: Box<dyn FnOnce() + Send + '_>) {
        PEAK.store(HELD.load(Relaxed), Relaxed);
        let start = Instant::now();
        operation();
        let bytes = PEAK.load(Relaxed) - HELD.load(Relaxed);
        if name.starts_with("dec") && name.contains("batch") {
            println!("batch {name} {} {bytes}", start.elapsed().as_secs_f64());
        }
    }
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
