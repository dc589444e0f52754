//! Standard error, which gets no secret argument and no control character.

use std::fmt::Display;
use std::io::Write;

use crate::secret_arguments;
use crate::stream::{Stream, Waiting};

/// Writes one line to standard error, with control characters escaped and secret arguments withheld.
pub fn note(line: impl Display) {
    let line = line.to_string();
    match secret_arguments::withhold(&line) {
        Some(rest) => write(&format!("{}; {}\n", escape(&rest), secret_arguments::ADVICE)),
        None => write(&format!("{}\n", escape(&line))),
    }
}

/// Unlike `eprint!`, it does not panic if standard error is closed.
pub fn write(text: &str) {
    let _ =
        Stream::ERROR.open_for_writing().and_then(|file| Waiting(&file).write_all(text.as_bytes()));
}

/// Whether a character moves the cursor, commands a terminal or reorders the text around it.
pub fn is_control(character: char) -> bool {
    let directs_text = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    character.is_control() || directs_text
}

pub fn escape(text: &str) -> String {
    let escaped = |c: char| if is_control(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escaped).collect()
}
