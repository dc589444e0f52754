//! Start-up and measurement on the emulated boards. A real one has its own run-time crate instead.

#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod processor;
mod terminal;

use core::hint::black_box;

use terminal::{exit, print, print_number};

unsafe extern "C" {
    static program_start: u8;
    static program_end: u8;
    static mut stack_bottom: u32;
}

unsafe extern "Rust" {
    /// What [`image!`](crate::image) defines.
    safe fn image_main();
}

const PAINT: u32 = 0x5ca1_ab1e;
/// The frames that call the wiping. `firmware/wiping` shows that they hold no secret.
const UNWIPED_BYTES: usize = 320;

extern "C" fn start() -> ! {
    print_number("flash ", (&raw const program_end).addr() - (&raw const program_start).addr());
    print("\n");
    image_main();
    exit(true)
}

pub fn fail(reason: &str) -> ! {
    print(reason);
    print("\n");
    exit(false)
}

/// It prints no location. The names of files would take flash, and more in some folders than others.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    fail("panicked")
}

extern "C" fn fault() -> ! {
    fail("the processor faulted")
}

/// What an operation took.
pub struct Cost {
    pub instructions: u32,
    pub stack: usize,
}

impl Cost {
    pub fn print(&self, operation: &str, scratch: usize) {
        print(operation);
        print_number(" instructions ", self.instructions as usize);
        print_number(" stack ", self.stack);
        print_number(" scratch ", scratch);
        print("\n");
    }
}

pub fn measure<R>(operation: impl FnOnce() -> R) -> (R, Cost) {
    let (mut operation, mut result) = (Some(operation), None);
    let cost = measure_call(&mut || result = operation.take().map(|operation| operation()));
    (result.expect("the operation has run"), cost)
}

/// Paints the free stack, and afterwards finds the lowest word that changed. It must be wiped.
#[inline(never)]
fn measure_call(operation: &mut dyn FnMut()) -> Cost {
    let (bottom, top) = (&raw mut stack_bottom, processor::stack_pointer());
    let mut word = bottom;
    // SAFETY: nothing lives below the stack pointer, for there are no interrupts, and these loops
    // call no function.
    unsafe {
        while word < processor::stack_pointer() {
            word.write_volatile(PAINT);
            word = word.add(1);
        }
        let instructions = processor::count_instructions(black_box(operation));
        word = bottom;
        while word < top && word.read_volatile() == PAINT {
            word = word.add(1);
        }
        if word == bottom {
            fail("the stack overflowed");
        }
        let stack = top.addr() - word.addr();
        while word.addr() < top.addr() - UNWIPED_BYTES {
            if !matches!(word.read_volatile(), 0 | PAINT) {
                fail("the stack is not wiped to its end");
            }
            word = word.add(1);
        }
        Cost { instructions, stack }
    }
}
