//! Secrets that were given as arguments, by mistake for the names of their files.

use std::collections::HashSet;
use std::env;
use std::ffi::OsStr;
use std::path::{Component, Path};

pub const PLACEHOLDER: &str = "[not shown]";
pub const ADVICE: &str = "an argument looks like a secret key or a seed itself; \
    give the name of the file that holds it";

/// No message shares this many characters in a row with an argument that may be a secret.
const WINDOW: usize = 8;

/// The mistake, if an argument can be nothing but a key.
pub fn find_key() -> Option<String> {
    env::args_os().enumerate().skip(1).find_map(|(position, argument)| {
        let kind = kind_of_key(&argument.to_string_lossy())?;
        let advice = "give the name of the file that holds it, or - to read it from standard input";
        (!Path::new(&argument).exists())
            .then(|| format!("argument {position} is {kind}, and is not shown; {advice}"))
    })
}

fn kind_of_key(argument: &str) -> Option<&'static str> {
    let text = argument.to_ascii_uppercase();
    let is_identity = |word: &str| {
        let has_prefix = word.contains("AGE-SECRET-KEY-") || word.contains("AGE-PLUGIN-");
        let data = word.rsplit_once("-1").map_or("", |(_, data)| data);
        has_prefix && data.bytes().take_while(u8::is_ascii_alphanumeric).count() >= WINDOW
    };
    if text.contains("-----BEGIN") || text.contains("-----END") {
        Some("the text of a key file")
    } else if text.split_whitespace().any(is_identity) {
        Some("an age identity")
    } else {
        argument.split_once("age1").filter(|(_, data)| is_bech32(data)).map(|_| "an age recipient")
    }
}

/// The text without what it repeats of arguments that may be secrets, if it repeats any.
pub fn withhold(text: &str) -> Option<String> {
    let text = Vec::from_iter(text.chars());
    let mut is_secret = vec![false; text.len()];
    for secret in env::args_os().skip(1).filter_map(|argument| possible_secret(&argument)) {
        let secret = Vec::from_iter(secret.chars());
        let width = WINDOW.min(secret.len());
        let pieces = HashSet::<_>::from_iter(secret.windows(width));
        for (start, _) in text.windows(width).enumerate().filter(|(_, it)| pieces.contains(it)) {
            is_secret[start..start + width].fill(true);
        }
    }
    let marked = Vec::from_iter(text.into_iter().zip(is_secret.iter().copied()));
    let runs = marked.chunk_by(|a, b| a.1 == b.1).map(|run| match run[0].1 {
        true => PLACEHOLDER.to_owned(),
        false => run.iter().map(|(character, _)| character).collect(),
    });
    is_secret.contains(&true).then(|| runs.collect())
}

/// The value in an argument, if it reads as a secret and not as a path. Files are named by digests
/// too, so such an argument is still used.
fn possible_secret(argument: &OsStr) -> Option<String> {
    let text = argument.to_string_lossy();
    let value = match text.strip_prefix("--") {
        Some(flag) => flag.split_once('=').map_or(flag, |(_, value)| value),
        None if text.starts_with('-') => text.get(2..).unwrap_or(&text),
        None => &text,
    };
    let is_encoded = [is_hexadecimal, is_base64, is_bech32, is_list_of_bytes, is_binary]
        .iter()
        .any(|is| is(value));
    (is_encoded && !is_path(Path::new(value))).then(|| value.to_owned())
}

fn is_path(path: &Path) -> bool {
    let is_named = |folder: &Path| folder.components().any(|it| matches!(it, Component::Normal(_)));
    let is_suffix = |it: &OsStr| {
        (1..=4).contains(&it.len()) && it.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
    };
    path.exists()
        || path.extension().is_some_and(is_suffix)
        || path.parent().is_some_and(|folder| is_named(folder) && folder.is_dir())
}

/// At least 16 bytes, with any of the separators that dumps have. A list of numbers is not.
fn is_hexadecimal(text: &str) -> bool {
    let is_dump = |run: &str| {
        let is_list = run.contains(',') && !run.contains(|c: char| c.is_ascii_alphabetic());
        !is_list && run.bytes().filter(u8::is_ascii_hexdigit).count() >= 32
    };
    text.split(|c: char| !c.is_ascii_hexdigit() && !" \t\r\n:,x\\".contains(c)).any(is_dump)
}

/// Words have few capitals, and two fifths of base64 are capitals.
fn is_base64(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let capitals = |run: &str| run.bytes().filter(u8::is_ascii_uppercase).count();
    let line = text.trim();
    let is_whole_line = line.chars().all(is_digit)
        && line.len().is_multiple_of(4)
        && (line.ends_with('=') || line.len() >= 12 && capitals(line) >= 2);
    let is_long = |run: &str| run.len() >= 32 && 6 * capitals(run) >= run.len();
    is_whole_line || text.split(|c| !is_digit(c) && !"-_".contains(c)).any(is_long)
}

/// The data of an age identity has 61 characters.
fn is_bech32(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 50)
}

/// As Python, JSON and Rust print them.
fn is_list_of_bytes(text: &str) -> bool {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|it| it.parse::<u8>().is_ok());
    numbers.count() >= 32
}

/// Half of all random bytes are not UTF-8.
fn is_binary(text: &str) -> bool {
    let (length, invalid) = (text.chars().count(), text.matches('\u{fffd}').count());
    length >= 16 && 8 * invalid >= length
}
