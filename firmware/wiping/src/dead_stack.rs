//! What an operation leaves on the stack.

use core::arch::naked_asm;

use crate::processor::stack_pointer;

unsafe extern "C" {
    static mut stack_bottom: u32;
}

const PAINT: u32 = 0x5ca1_ab1e;
const TOP_WORDS: usize = 48;

pub struct Left {
    /// The bytes down to the lowest word that was written.
    pub depth: usize,
    /// Changing any one of those words changes this, unless it is among the top ones.
    pub digest: u32,
    /// The frames that call the wiping.
    pub top: [u32; TOP_WORDS],
}

struct Call<'a> {
    operation: &'a mut dyn FnMut() -> usize,
    top: usize,
}

#[inline(never)]
pub fn left_by(operation: &mut dyn FnMut() -> usize) -> Left {
    let (bottom, mut call) = (&raw mut stack_bottom, Call { operation, top: 0 });
    // SAFETY: nothing lives below the stack pointer, for there are no interrupts, and these loops
    // call no function.
    unsafe {
        let mut word = bottom;
        while word < stack_pointer() {
            word.write_volatile(PAINT);
            word = word.add(1);
        }
        with_clear_registers(&mut call);
        assert!(bottom.read_volatile() == PAINT, "the stack overflowed");
        word = bottom;
        while word.read_volatile() == PAINT {
            word = word.add(1);
        }
        let (depth, mut digest) = (call.top - word.addr(), 0_u32);
        let top = bottom.with_addr(call.top & !3).sub(TOP_WORDS);
        while word < top {
            digest = (digest ^ word.read_volatile()).wrapping_mul(0x9e37_79b9).rotate_left(13);
            word = word.add(1);
        }
        Left { depth, digest, top: core::array::from_fn(|i| top.add(i).read_volatile()) }
    }
}

extern "C" fn run(call: &mut Call<'_>) {
    call.top = (call.operation)();
}

/// The operation saves its caller's registers on the stack, and they must not differ between tours.
// SAFETY: it restores every register that a C function must.
#[unsafe(naked)]
extern "C" fn with_clear_registers(call: &mut Call<'_>) {
    #[cfg(target_arch = "arm")]
    naked_asm!(
        "push {{r3-r7, lr}}",
        "mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {{r4-r7}}",
        "movs r1, #0",
        ".irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12",
        "mov r\\n, r1",
        ".endr",
        "bl {run}",
        "pop {{r4-r7}}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7",
        "pop {{r3-r7, pc}}",
        run = sym run,
    );
    #[cfg(target_arch = "riscv32")]
    naked_asm!(
        "addi sp, sp, -64; sw ra, 48(sp)",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11",
        "sw s\\n, 4 * \\n(sp); li s\\n, 0",
        ".endr",
        "call {run}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11",
        "lw s\\n, 4 * \\n(sp)",
        ".endr",
        "lw ra, 48(sp); addi sp, sp, 64; ret",
        run = sym run,
    );
}
