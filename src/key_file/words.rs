//! Cuts a key file into words without branching on the key, and says what stands where it should not.
//!
//! The layout of a file is public: where it has white space, markers, and anything that is not base64.
//! Those questions have the same answer for every base64 character, and are the only ones asked of it.

use alloc::string::String;
use alloc::vec::Vec;

use lanes::{Mask, declassify_bytes};
use zeroize::Zeroizing;

use super::{KeyFileError, base64};
use crate::layout::{self, find};

const MARKER: &str = "-----BEGIN";
/// In a file with the length of a bare key, the search for a marker stops here, to save time.
const SEARCHED_BYTES: usize = 4096;
/// No word outside the base64 is longer.
const MAX_WORD_BYTES: usize = 64;
/// No error repeats more of a file.
const MAX_SHOWN_BYTES: usize = 24;

/// A file that holds a marker, in UTF-8.
pub(super) struct Text(Zeroizing<Vec<u8>>);

impl Text {
    pub fn with_marker(contents: &[u8], likely_bare: bool) -> Option<Self> {
        Self::holding(MARKER, contents, if likely_bare { SEARCHED_BYTES } else { usize::MAX })
    }

    fn holding(word: &str, contents: &[u8], limit: usize) -> Option<Self> {
        let searched = &contents[..contents.len().min(limit)];
        if find(searched, word).is_some() {
            return Some(Self(Zeroizing::new(contents.to_vec())));
        }
        let start = find(searched, wide(word))?;
        let decode = if start % 2 == 0 { u16::from_le_bytes } else { u16::from_be_bytes };
        // A buffer that grew would leave a copy of the key behind.
        let mut text = Zeroizing::new(Vec::with_capacity(contents.len() / 2 * 3));
        for unit in contents.as_chunks().0.iter().map(|&pair| decode(pair)) {
            if Mask::less(unit.into(), 0x80).declassify("every base64 character is ASCII") {
                text.push(unit as u8);
            } else {
                let other = char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                text.extend_from_slice(other.encode_utf8(&mut [0; 3]).as_bytes());
            }
        }
        Some(Self(text))
    }

    /// The words from the marker of a key on, or else from the first marker.
    pub fn words(&self) -> Words<'_> {
        let start = find_key_block(&self.0).or_else(|| find(&self.0, MARKER));
        Words { text: &self.0, at: start.unwrap_or(0) }
    }

    /// The outcome of reading the first key. What is wrong with that key matters less than a second
    /// one, which may be the secret half in a file that would be called public.
    pub fn read<T>(
        &self,
        read: impl FnOnce(&mut Words<'_>) -> Result<T, KeyFileError>,
    ) -> Result<T, KeyFileError> {
        let mut words = self.words();
        let start = words.at;
        let outcome = read(&mut words);
        let (before, rest) = (&self.0[..start], &self.0[words.at.max(start + MARKER.len())..]);
        let unread = if outcome.is_ok() { rest } else { &self.0[start + MARKER.len()..] };
        let is_called_public = matches!(outcome, Ok(_) | Err(KeyFileError::WrongKind { .. }))
            && find(&self.0[start..self.0.len().min(start + 32)], "PUBLIC").is_some();
        if find_key_block(unread).or_else(|| find_in_text(&wide(MARKER), unread)).is_some()
            || is_called_public && [before, rest].into_iter().any(may_hold_secret)
        {
            return Err(KeyFileError::SeveralKeys);
        }
        // Where digits were added or lost, only the padding or the checksum has noticed.
        outcome.map_err(|error| match &error {
            KeyFileError::Altered { found, .. } if !found.starts_with('=') => error,
            KeyFileError::Altered { .. } | KeyFileError::Damaged => {
                words.quotation(start).or_else(|| words.inner_space(start)).unwrap_or(error)
            }
            _ => error,
        })
    }
}

/// Whether the text around a key holds a secret in another form: bare, in DER, age's, or with its
/// dashes changed.
fn may_hold_secret(text: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        ["CODEKEM SECRET KEY", "BEGIN PRIVATE KEY", "AGE-SECRET-KEY-1", "AGE-PLUGIN-CODEKEM-1"];
    !layout::all_within(text, &[(0, 0), (b'\t', b'\r'), (0x1a, 0x1b), (b' ', 0xff)])
        || MARKS.iter().any(|mark| find(text, mark).is_some())
}

/// The error for a file whose only marker has lost its dashes, or has typographic ones.
pub(super) fn altered_marker(contents: &[u8]) -> Option<KeyFileError> {
    let Text(text) = &Text::holding("BEGIN", contents, SEARCHED_BYTES)?;
    let (before, label) = text.split_at(find(text, "BEGIN")?);
    find(&label[..label.len().min(MAX_WORD_BYTES)], "KEY")?;
    let dashes = unmarked(before).iter().rev().take_while(|&&byte| is_stray(byte)).count();
    Some(Words { text, at: 0 }.altered(before.len() - dashes, dashes, "`-----BEGIN`"))
}

/// ASCII in UTF-16 of either byte order, from the low byte of its first character to that of its last.
fn wide(word: &str) -> Vec<u8> {
    word.bytes().flat_map(|byte| [0, byte]).skip(1).collect()
}

/// The first marker whose label ends in `KEY`, unlike that of a certificate or of a quotation.
fn find_key_block(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += find_in_text(MARKER.as_bytes(), &text[at..])? + MARKER.len();
        let label = Words { text, at }.take_while(|byte| !is(byte, b'-'));
        if layout::strip_suffix(label, b"KEY").is_some() {
            return Some(at - MARKER.len());
        }
    }
}

/// A quicker [`find`], for a marker that begins with a dash. It shows where the dashes are.
fn find_in_text(marker: &[u8], text: &[u8]) -> Option<usize> {
    text.windows(marker.len())
        .position(|window| is(window[0], b'-') && layout::equal(window, marker))
}

fn is_space(byte: u8) -> bool {
    Mask::less(byte.into(), u32::from(b' ') + 1).declassify("no base64 character is white space")
}

/// `other` must be no base64 digit.
fn is(byte: u8, other: u8) -> bool {
    Mask::equal(byte.into(), other.into()).declassify("no base64 digit is a dash or other mark")
}

fn unmarked(text: &[u8]) -> &[u8] {
    layout::strip_prefix(text, "\u{feff}".as_bytes()).unwrap_or(text)
}

fn ends_line(byte: u8) -> bool {
    is(byte, b'\n') || is(byte, b'\r')
}

/// Whether a byte is neither white space nor a base64 digit, and so is no part of a key.
fn is_stray(byte: u8) -> bool {
    !is_space(byte) && !base64::digit(byte).1.declassify("every undamaged file is well formed")
}

/// A place in a key file.
#[derive(Clone)]
pub(super) struct Words<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Words<'a> {
    /// The next word of the heading, which is short and printable.
    pub fn public(&mut self, meaning: &str) -> Result<&'a str, KeyFileError> {
        let word = self.next();
        if self.at == self.text.len() {
            return Err(KeyFileError::Truncated);
        }
        match word.iter().position(|byte| !byte.is_ascii_graphic()) {
            Some(offset) => Err(self.stray(self.at - word.len() + offset, meaning)),
            None if word.len() > MAX_WORD_BYTES => Err(KeyFileError::Damaged),
            None => str::from_utf8(word).map_err(|_| KeyFileError::Damaged),
        }
    }

    /// Fails unless the next word is `expected`.
    pub fn expect(&mut self, expected: &str) -> Result<(), KeyFileError> {
        self.expect_start(expected)?;
        let (end, rest) = (self.at, self.take_while(|byte| !is_space(byte)));
        if rest.is_empty() {
            return Ok(());
        }
        // No line of base64 follows a backslash here: the letter is that of an escape.
        let escape = if is(rest[0], b'\\') { rest.len().min(2) } else { 0 };
        let shown = label_length(rest).unwrap_or(escape.max(stray_length(rest)));
        let missing = if expected.ends_with('-') { "a line end" } else { "a space" };
        Err(self.altered(end, shown, missing))
    }

    /// Fails unless the next word begins with `expected`, and leaves the rest of it unread.
    pub fn expect_start(&mut self, expected: &str) -> Result<(), KeyFileError> {
        let word = self.next();
        if word.starts_with(expected.as_bytes()) {
            self.at -= word.len() - expected.len();
            return Ok(());
        }
        if self.at == self.text.len() && expected.as_bytes().starts_with(word) {
            return Err(KeyFileError::Truncated);
        }
        let (start, expected) = (self.at - word.len(), &["`", expected, "`"].concat());
        Err(match (label_length(word), word.iter().position(|&byte| is_stray(byte))) {
            (Some(length), _) => self.altered(start, length, expected),
            (_, Some(offset)) if !is(word[offset], b'=') => self.stray(start + offset, expected),
            _ => KeyFileError::Damaged,
        })
    }

    /// The bytes of the base64 up to the `END` line, which has this label. What follows that line's last
    /// dash is left unread.
    pub fn base64(&mut self, label: &[&str]) -> Result<Zeroizing<Vec<u8>>, KeyFileError> {
        let start = self.at;
        // A buffer that grew would leave a copy of the key behind.
        let mut characters = Zeroizing::new(Vec::with_capacity(self.text.len() - start));
        loop {
            self.take_while(is_space);
            match self.take_while(|byte| !is_space(byte) && !is(byte, b'-')) {
                [] => break,
                word => characters.extend_from_slice(word),
            }
        }
        let bytes = base64::decode(&characters);
        if let Some(at) = bytes.is_none().then(|| self.first_stray(start)).flatten() {
            return Err(self.stray(at, "base64"));
        }
        ["-----END"].iter().chain(label).try_for_each(|word| self.expect(word))?;
        self.expect_start("KEY-----")?;
        bytes.ok_or(KeyFileError::Damaged)
    }

    /// The first byte from `start` to here that is no base64. Padding is none before the last digit.
    fn first_stray(&self, start: usize) -> Option<usize> {
        let body = &self.text[start..self.at];
        let last_digit = body.iter().rposition(|&byte| !is_space(byte) && !is_stray(byte));
        let offset = body.iter().position(|&byte| is_stray(byte) && !is(byte, b'='));
        let offset = offset.or_else(|| body[..last_digit?].iter().position(|&byte| is(byte, b'=')));
        Some(start + offset?)
    }

    /// The error if the next line begins as that of the marker at `start` does, or both with a number.
    fn quotation(&self, start: usize) -> Option<KeyFileError> {
        let (before, block) = self.text.split_at(start);
        let line_start = before.iter().rposition(|&byte| ends_line(byte)).map_or(0, |at| at + 1);
        let prefix = unmarked(&before[line_start..]).trim_ascii();
        let mut next =
            Words { text: self.text, at: start + block.iter().position(|&it| ends_line(it))? };
        let word = next.next();
        let is_number = |text: &[u8]| text.len() < 8 && layout::all_within(text, &[(b'0', b'9')]);
        let at = next.at - word.len();
        let length = match layout::strip_prefix(&self.text[at..], prefix) {
            _ if prefix.is_empty() || word.is_empty() => return None,
            Some(_) => prefix.len(),
            None => (is_number(prefix) && is_number(word)).then_some(word.len())?,
        };
        Some(self.altered(at, length, "the start of the line"))
    }

    /// The error if a line of base64 after `start` has a space in it, which a web form makes of a `+`.
    fn inner_space(&self, start: usize) -> Option<KeyFileError> {
        let mut at = start;
        self.text[start..self.at].split(|&byte| ends_line(byte)).find_map(|line| {
            let line_start = at;
            at += line.len() + 1;
            let is_digit = |byte: u8| !is_space(byte) && !is_stray(byte);
            let is_gap = |part: &[u8]| is_digit(part[0]) && is(part[1], b' ') && is_digit(part[2]);
            let is_base64 = line.iter().all(|&byte| !is_stray(byte) || is(byte, b'='));
            let gap = line.windows(3).position(is_gap).filter(|_| is_base64)?;
            Some(self.altered(line_start + gap + 1, 1, "base64"))
        })
    }

    fn stray(&self, at: usize, expected: &str) -> KeyFileError {
        self.altered(at, stray_length(&self.text[at..]), expected)
    }

    /// The `length` bytes from `at` on must be no part of a key.
    fn altered(&self, at: usize, length: usize, expected: &str) -> KeyFileError {
        let is_break =
            |pair: &&[u8]| is(pair[0], b'\n') || is(pair[0], b'\r') && !is(pair[1], b'\n');
        let line = 1 + self.text[..=at].windows(2).filter(is_break).count();
        let mut found = self.text[at..][..length.min(MAX_SHOWN_BYTES)].to_vec();
        declassify_bytes(&mut found, "what is not base64 is no part of a key");
        let found = String::from_utf8_lossy(&found).into();
        KeyFileError::Altered { line, found, expected: expected.into() }
    }

    /// The next word, which is empty at the end.
    fn next(&mut self) -> &'a [u8] {
        self.take_while(is_space);
        self.take_while(|byte| !is_space(byte))
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().take_while(|&&byte| wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }
}

fn stray_length(text: &[u8]) -> usize {
    text.iter().take(MAX_SHOWN_BYTES).take_while(|&&byte| is_stray(byte)).count()
}

/// The length of a word such as `Version:`. A line of a key is longer, and does not end in a colon.
fn label_length(word: &[u8]) -> Option<usize> {
    let (&last, name) = word.split_last().filter(|_| word.len() <= 12)?;
    (is(last, b':') && !name.iter().any(|&byte| is_stray(byte))).then_some(word.len())
}
