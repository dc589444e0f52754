//! What may reach a terminal: text, and nothing that commands it.

use std::io::{self, Write};

use codekem::Zeroizing;

use crate::message::is_control;

const NOT_TEXT: &str = "this is a terminal, and the output is not plain text, so it could garble \
    or command it; redirect the output, or name a file";

/// It holds back the end of a write that only the next can complete: a part of a character, or a CR.
#[derive(Default)]
pub struct TextOnly(Zeroizing<Vec<u8>>);

impl TextOnly {
    /// Shows nothing of `bytes` unless all of them are text.
    pub fn write(&mut self, bytes: &[u8], mut terminal: impl Write) -> io::Result<()> {
        let joined = Zeroizing::new([&self.0, bytes].concat());
        let text = match str::from_utf8(&joined) {
            Ok(text) => text.strip_suffix('\r').unwrap_or(text),
            Err(error) if error.error_len().is_none() => {
                joined.utf8_chunks().next().map_or("", |chunk| chunk.valid())
            }
            Err(_) => return Err(io::Error::other(NOT_TEXT)),
        };
        // A CR alone lets what follows hide what came before. Arabic and Hebrew need the marks.
        let is_plain = |c| !is_control(c) || "\n\t\u{61c}\u{200e}\u{200f}".contains(c);
        if !text.split("\r\n").all(|line| line.chars().all(is_plain)) {
            return Err(io::Error::other(NOT_TEXT));
        }
        self.0 = Zeroizing::new(joined[text.len()..].to_vec());
        terminal.write_all(text.as_bytes())
    }

    pub fn finish(&self) -> io::Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(io::Error::other(NOT_TEXT)) }
    }
}

impl std::fmt::Debug for TextOnly {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("TextOnly")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(bytes: &[u8], cut: usize) -> (Vec<u8>, bool) {
        let (mut filter, mut screen) = (TextOnly::default(), Vec::new());
        let (first, second) = bytes.split_at(cut);
        let outcome = [first, second].iter().try_for_each(|part| filter.write(part, &mut screen));
        (screen, outcome.and_then(|()| filter.finish()).is_ok())
    }

    #[test]
    fn text_passes_wherever_it_is_cut() {
        let text = "é\t€\r\n😀\u{200f}\n".as_bytes();
        (0..=text.len()).for_each(|cut| assert_eq!(shown(text, cut), (text.into(), true)));
    }

    #[test]
    fn nothing_else_passes_wherever_it_is_cut() {
        let texts = ["a\x1b[2J", "a\rb", "a\r", "a\u{9b}2J", "a\u{202e}", "a\0", "a\x7f", "a\ré"];
        for bytes in texts.map(str::as_bytes).into_iter().chain([&b"a\xff"[..], b"a\xe2\x82"]) {
            for cut in 0..=bytes.len() {
                let (screen, passed) = shown(bytes, cut);
                assert!(!passed && b"a".starts_with(&screen), "{bytes:?} cut at {cut}");
            }
        }
    }
}
