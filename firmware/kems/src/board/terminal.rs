//! Output and exit by semihosting. It avoids `core::fmt`, which would count as the library's flash.

use super::processor::semihost;

const WRITE_CHARACTER: usize = 0x03;
const EXIT: usize = 0x18;
const FINISHED: usize = 0x2_0026;
const RUN_TIME_ERROR: usize = 0x2_0023;

#[inline(never)]
pub fn print(text: &str) {
    text.bytes().for_each(print_byte);
}

/// By subtractions, so that the whole image is free of division.
#[inline(never)]
pub fn print_number(label: &str, mut number: usize) {
    print(label);
    let whole = number;
    for power in core::hint::black_box(0..10).rev().map(|exponent| 10usize.pow(exponent)) {
        let mut digit = b'0';
        while core::hint::black_box(number) >= power {
            (number, digit) = (number - power, digit + 1);
        }
        if power <= whole.max(1) {
            print_byte(digit);
        }
    }
}

fn print_byte(byte: u8) {
    // SAFETY: the host reads one byte.
    unsafe { semihost(WRITE_CHARACTER, (&raw const byte).expose_provenance()) };
}

pub fn exit(success: bool) -> ! {
    loop {
        // SAFETY: this touches no memory.
        unsafe { semihost(EXIT, if success { FINISHED } else { RUN_TIME_ERROR }) };
    }
}
