//! All that the program needs around it. Without `std`, a target has much less to compile.
#![allow(unsafe_code, reason = "the C library, or node in its place")]

use core::fmt::{self, Write};

#[cfg_attr(target_family = "wasm", link(wasm_import_module = "env"))]
#[cfg_attr(unix, link(name = "c"))]
unsafe extern "C" {
    fn write(file: i32, bytes: *const u8, count: usize) -> isize;
    safe fn exit(status: i32) -> !;
}

pub struct File(i32);

impl Write for File {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: the pointer and the count are those of one string.
        let written = unsafe { write(self.0, text.as_ptr(), text.len()) };
        if written == text.len() as isize { Ok(()) } else { Err(fmt::Error) }
    }
}

const MEMORY_BYTES: usize = 32 << 20;

// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    static mut MEMORY: [u8; MEMORY_BYTES] = [0; _];
    // SAFETY: `main` runs once, and nothing else can name the static.
    let memory = unsafe { core::slice::from_raw_parts_mut((&raw mut MEMORY).cast(), MEMORY_BYTES) };
    crate::run(&mut File(1), memory).is_err().into()
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    _ = writeln!(File(2), "{info}");
    exit(101)
}

// SAFETY: an installed `core` refers to this name, which only `std` would define. Nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
