//! Each multiplication becomes a branch to its stub, which pushes the operands and calls `observe_stub`.

/// Eight instructions.
const STUB_BYTES: usize = 32;

extern "C" fn observe_operands(offset: usize, [a, b]: &[u64; 2]) {
    crate::observe(offset / STUB_BYTES, *a, *b);
}

// It changes no register and no flag. The section is one that the linker always keeps.
core::arch::global_asm!(
    ".section .text.observe, \"axR\"",
    ".balign 4",
    "observe_stub:",
    ".irp r, x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x30",
    "str \\r, [sp, #-16]!",
    ".endr",
    "add x1, sp, #20 * 16",
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
    "str q\\n, [sp, #-16]!",
    ".endr",
    "mrs x0, nzcv",
    "str x0, [sp, #-16]!",
    "adr x0, stubs",
    "sub x0, x30, x0",
    "bl {observe}",
    "ldr x0, [sp], #16",
    "msr nzcv, x0",
    ".irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0",
    "ldr q\\n, [sp], #16",
    ".endr",
    ".irp r, x30, x18, x17, x16, x15, x14, x13, x12, x11, x10, x9, x8, x7, x6, x5, x4, x3, x2, x1, x0",
    "ldr \\r, [sp], #16",
    ".endr",
    "ret",
    "stubs: .space {bytes}",
    observe = sym observe_operands,
    bytes = const crate::MOST_SITES * STUB_BYTES,
);
