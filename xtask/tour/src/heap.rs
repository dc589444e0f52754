//! An allocator that gives the same addresses on every tour.
#![allow(unsafe_code, reason = "an allocator")]

use core::alloc::{GlobalAlloc, Layout};

/// Hands out its bytes in order, and takes back only the latest block.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

static mut NEXT: *mut u8 = core::ptr::null_mut();
static mut END: *mut u8 = core::ptr::null_mut();

/// Runs `body` with `memory` as the heap.
///
/// # Safety
///
/// The program has one thread, and nothing that `body` allocates outlives it.
pub unsafe fn with_heap(memory: &mut [u8], body: impl FnOnce()) {
    let range = memory.as_mut_ptr_range();
    // SAFETY: there is one thread.
    unsafe { (NEXT, END) = (range.start, range.end) };
    body();
    // SAFETY: as above.
    unsafe { END = NEXT };
}

/// Blocks of a whole number of these leave no gaps.
const GRAIN: usize = 64;

// SAFETY: each block is aligned, lies within the memory that `with_heap` borrows, and overlaps no live one.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: `with_heap` requires one thread.
        unsafe {
            let start = NEXT.wrapping_add(NEXT.align_offset(GRAIN));
            let end = start.wrapping_add(layout.size().next_multiple_of(GRAIN));
            if layout.align() > GRAIN || end > END || end < start {
                return core::ptr::null_mut();
            }
            NEXT = end;
            start
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if block.wrapping_add(layout.size().next_multiple_of(GRAIN)) == NEXT {
                NEXT = block;
            }
        }
    }
}
