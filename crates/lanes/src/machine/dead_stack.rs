//! Zeros on the stack of a microcontroller, to a depth that is exact and need not be a constant.
//!
//! The stack pointer moves down with them, so a limit register or a guard region sees an overflow, and
//! an interrupt may come at any time.

use core::arch::asm;

/// Clears `bytes` below the caller, rounded up to the stack's alignment.
#[inline(never)]
pub(crate) fn clear_dead_stack(bytes: usize) {
    // SAFETY: without `nostack` the block may push. It keeps the pointer aligned, and restores it.
    #[cfg(target_arch = "arm")]
    unsafe {
        asm!(
            "mov r1, sp",
            "2: push {{r2, r3}}",
            "subs r0, #8",
            "bhi 2b",
            "mov sp, r1",
            inout("r0") bytes => _,
            out("r1") _,
            in("r2") 0,
            in("r3") 0,
        );
    }
    // SAFETY: as above.
    #[cfg(target_arch = "riscv32")]
    unsafe {
        asm!(
            "mv {top}, sp",
            "2: addi sp, sp, -16",
            "sw zero, 12(sp)",
            "sw zero, 8(sp)",
            "sw zero, 4(sp)",
            "sw zero, 0(sp)",
            "addi {left}, {left}, -16",
            "bgtz {left}, 2b",
            "mv sp, {top}",
            top = out(reg) _,
            left = inout(reg) bytes => _,
        );
    }
}
