//! Whether a file is text, asked in constant time, since it may hold a secret.

use codekem::layout::{Range, SPACE, all, all_within, within};

/// Whether this has the shape of UTF-8, with no control character but white space. Fewer than one in
/// 10^10 random seeds do.
pub fn is_utf_8_text(bytes: &[u8]) -> bool {
    let mut earlier = [0; 3];
    all(bytes.iter().copied().chain([b'\n']).map(|byte| {
        let leads = |back: usize, first: u8| within(earlier[back], &[(first, 0xff)]);
        let must_continue = leads(0, 0xc0) | leads(1, 0xe0) | leads(2, 0xf0);
        earlier = [byte, earlier[0], earlier[1]];
        let begins = within(byte, &[(b'\t', b'\n'), (b'\r', b'\r'), (b' ', b'~'), (0xc0, 0xf4)]);
        must_continue & within(byte, &[(0x80, 0xbf)]) | !must_continue & begins
    }))
}

/// Whether text holds nothing but digits of base64 or hexadecimal, and begins with 32 of them.
pub fn is_encoded(text: &[u8]) -> bool {
    const DIGITS: [Range; 7] = [
        (b'A', b'Z'),
        (b'a', b'z'),
        (b'/', b'9'),
        (b'+', b'+'),
        (b'-', b'-'),
        (b'=', b'='),
        (b'_', b'_'),
    ];
    text.get(..32).is_some_and(|start| all_within(start, &DIGITS))
        && all(text.iter().map(|&byte| within(byte, &DIGITS) | within(byte, &SPACE)))
}
