//! Takes the tour three times: twice with different secrets, and then with the wiping switched off.
//! For each operation it prints how deep the dead stack was written and what it holds, which
//! `xtask/src/firmware/wiping.rs` judges.
#![no_std]
#![no_main]

mod dead_stack;
#[cfg_attr(target_arch = "arm", path = "../../kems/src/board/cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "../../kems/src/board/riscv.rs")]
#[expect(dead_code, reason = "instructions are not counted here")]
mod processor;
#[path = "../../kems/src/board/terminal.rs"]
mod terminal;

use core::hint::black_box;

use codekem::{Backend, with_stack_wiped};
use terminal::{exit, print, print_number};
use tour::{Noise, Subject, Tour, Watcher};

unsafe extern "C" {
    static mut heap_start: u8;
    static mut heap_end: u8;
    /// The first instruction of `clear_dead_stack`.
    static mut wiper: u16;
}

/// `bx lr`, or `c.ret`.
const RETURN: u16 = if cfg!(target_arch = "arm") { 0x4770 } else { 0x8082 };

extern "C" fn start() -> ! {
    take_tour("first", 0x0123_4567_89ab_cdef);
    take_tour("second", 0xfedc_ba98_7654_3211);
    // SAFETY: the function then returns at once, and its callers rely on nothing that it does.
    unsafe { (&raw mut wiper).write_volatile(RETURN) };
    take_tour("unwiped", 0xfedc_ba98_7654_3211);
    exit(true)
}

/// Never inlined, so that every tour has the same return addresses.
#[inline(never)]
fn take_tour(tour: &'static str, secrets: u64) {
    const PLANTED: Subject = Subject { name: "planted", visit: leave_secrets };
    for subject in tour::subjects().chain([&PLANTED]) {
        let printer = &mut Printer { tour, subject: subject.name };
        let (start, end) = (&raw mut heap_start, &raw mut heap_end);
        // SAFETY: `link.x` gives this memory to nothing else. There is one thread, and a visit keeps nothing.
        unsafe {
            let heap = core::slice::from_raw_parts_mut(start, end.addr() - start.addr());
            tour::with_heap(heap, || {
                (subject.visit)(&mut Tour::new(printer, Backend::detect(), secrets))
            });
        }
    }
}

fn leave_secrets(tour: &mut Tour<'_>) {
    #[inline(never)]
    fn spill(rng: &mut Noise) {
        let mut frame = [0; 512];
        frame[0] = rng.byte();
        black_box(&frame);
    }
    tour.run("below-the-wipe", |rng| with_stack_wiped::<256, _>(|| spill(rng)));
    tour.run("above-the-wipe", |rng| {
        black_box(&[(); 8].map(|()| rng.byte()));
        with_stack_wiped::<1024, _>(|| spill(rng));
    });
}

struct Printer {
    tour: &'static str,
    subject: &'static str,
}

impl Watcher for Printer {
    fn watch(&mut self, name: &'static str, operation: &mut dyn FnMut() -> usize) {
        let left = dead_stack::left_by(operation);
        [self.tour, " ", self.subject, " ", name].into_iter().for_each(print);
        print_number(": ", left.depth);
        print_number(" ", left.digest as usize);
        left.top.into_iter().for_each(|word| print_number(" ", word as usize));
        print("\n");
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if let Some(location) = info.location() {
        print(location.file());
        print_number(" panicked at line ", location.line() as usize);
    }
    exit(false)
}

extern "C" fn fault() -> ! {
    print("the processor faulted");
    exit(false)
}
