//! Tells the linker where the emulated board has its memory.

use std::env;

fn main() {
    let (code, ram): (u32, u32) = match &*env::var("CARGO_CFG_TARGET_ARCH").unwrap() {
        "riscv32" => (0x8000_0000, 0x8100_0000),
        _ => (0, 0x2100_0000),
    };
    println!("cargo::rustc-link-arg=--defsym=code_start={code:#x}");
    println!("cargo::rustc-link-arg=--defsym=ram_start={ram:#x}");
    println!("cargo::rustc-link-arg=-T{}/link.x", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=link.x");
}
