//! Key files: versioned text with the scheme's name and a checksum. See `docs/formats.md`.

mod base64;
pub(crate) mod cfs;
mod error;
#[cfg(feature = "std")]
mod reader;
#[cfg(feature = "pkcs8")]
mod standard;
mod words;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use base64ct::{Base64, Encoding};
use gf2m::{Mask, stack};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

pub use error::KeyFileError;
use words::Words;

use crate::scheme::SCHEMES;
use crate::{AnyPublicKey, AnySecretKey, Error, Item, Scheme};

/// The longest key file of a KEM that is read. It grows in a release that adds larger keys.
pub const MAX_KEY_FILE_BYTES: usize = 4 << 20;

// Every key must fit as base64 in UTF-16, with line ends.
const _: () = {
    let mut rest = SCHEMES;
    while let [scheme, tail @ ..] = rest {
        assert!(3 * scheme.public_key_bytes() <= MAX_KEY_FILE_BYTES);
        assert!(3 * scheme.secret_key_bytes() <= MAX_KEY_FILE_BYTES);
        rest = tail;
    }
};

const VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = 16;
const LINE_CHARACTERS: usize = 64;
const LINE_BYTES: usize = LINE_CHARACTERS / 4 * 3;

impl AnyPublicKey {
    /// The text of a key file.
    pub fn to_key_file(&self) -> String {
        write(Kind::Public, self.scheme(), self.as_bytes())
    }

    /// Reads the contents of a key file, however its lines were wrapped, indented or ended. With
    /// the feature `pkcs8`, that includes the standard forms, in PEM or DER.
    ///
    /// Given a `scheme`, it refuses a key for any other, and also accepts a bare key.
    pub fn from_key_file(contents: &[u8], scheme: Option<Scheme>) -> Result<Self, KeyFileError> {
        read(Kind::Public, contents, scheme, Self::from_bytes)
    }
}

impl AnySecretKey {
    /// The text of a key file. The key is not encrypted in it.
    pub fn to_key_file(&self) -> Zeroizing<String> {
        Zeroizing::new(stack::wipe_after(|| {
            write(Kind::Secret, self.scheme(), self.expose_bytes())
        }))
    }

    /// Reads the contents of a key file, however its lines were wrapped, indented or ended. With
    /// the feature `pkcs8`, that includes the standard forms, in PEM or DER.
    ///
    /// Given a `scheme`, it refuses a key for any other, and also accepts a bare key. Where a
    /// form has no checksum, a Goppa key is checked against the seed that it records.
    pub fn from_key_file(contents: &[u8], scheme: Option<Scheme>) -> Result<Self, KeyFileError> {
        stack::wipe_after(|| read(Kind::Secret, contents, scheme, Self::from_bytes))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Public,
    Secret,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Public => "PUBLIC",
            Self::Secret => "SECRET",
        }
    }

    fn item(self) -> Item {
        match self {
            Self::Public => Item::PublicKey,
            Self::Secret => Item::SecretKey,
        }
    }

    fn key_bytes(self, scheme: Scheme) -> usize {
        match self {
            Self::Public => scheme.public_key_bytes(),
            Self::Secret => scheme.secret_key_bytes(),
        }
    }
}

/// The lines before the base64, as they are written.
fn heading(kind: Kind, scheme: impl Display) -> String {
    format!("-----BEGIN CODEKEM {} KEY-----\nVersion: {VERSION}\nScheme: {scheme}\n\n", kind.word())
}

/// The checksum is the start of this.
fn digest(heading: &str, key: &[u8]) -> Zeroizing<[u8; 32]> {
    let mut digest = Zeroizing::new([0; 32]);
    let mut hasher = Sha256::new_with_prefix(heading);
    hasher.update(key);
    hasher.finalize_into((&mut *digest).into());
    digest
}

fn write(kind: Kind, scheme: impl Display, key: &[u8]) -> String {
    let heading = heading(kind, scheme);
    let ending = format!("-----END CODEKEM {} KEY-----\n", kind.word());
    let body = Zeroizing::new([key, &digest(&heading, key)[..CHECKSUM_BYTES]].concat());
    let lines = body.chunks(LINE_BYTES);

    // A string that grew would leave a copy of the key behind.
    let room = heading.len() + lines.len() * (LINE_CHARACTERS + 1) + ending.len();
    let mut text = String::with_capacity(room);
    let mut characters = Zeroizing::new([0; LINE_CHARACTERS]);
    text.push_str(&heading);
    for line in lines {
        text.push_str(Base64::encode(line, &mut *characters).expect("a line fits its buffer"));
        text.push('\n');
    }
    text.push_str(&ending);
    text
}

fn read<T>(
    kind: Kind,
    contents: &[u8],
    expected: Option<Scheme>,
    from_bytes: fn(Scheme, &[u8]) -> Result<T, Error>,
) -> Result<T, KeyFileError> {
    if contents.len() > MAX_KEY_FILE_BYTES {
        return Err(cfs::why_too_large(kind, contents));
    }
    let found = find_key(kind, contents, expected)?;
    if found.kind != kind {
        return Err(KeyFileError::WrongKind { expected: kind.item(), actual: found.kind.item() });
    }
    if let Some(expected) = expected.filter(|&expected| expected != found.scheme) {
        return Err(KeyFileError::WrongScheme { expected, actual: found.scheme });
    }
    let key = from_bytes(found.scheme, &found.key).map_err(KeyFileError::Key)?;
    if kind == Kind::Secret && !found.has_checksum {
        (found.scheme.operations().validate_secret_key)(&found.key).map_err(KeyFileError::Key)?;
    }
    Ok(key)
}

/// A bare key that is not yet checked, and what its file says of it.
struct Found {
    kind: Kind,
    scheme: Scheme,
    key: Zeroizing<Vec<u8>>,
    has_checksum: bool,
}

fn find_key(kind: Kind, contents: &[u8], expected: Option<Scheme>) -> Result<Found, KeyFileError> {
    let fits =
        |kind: &Kind| expected.is_some_and(|scheme| kind.key_bytes(scheme) == contents.len());
    let bare_kind = [Kind::Public, Kind::Secret].into_iter().find(fits);
    if let Some(text) = words::from_marker(contents, bare_kind.is_some()) {
        #[cfg(feature = "pkcs8")]
        if let Some(outcome) = standard::read_pem(Words::new(&text)) {
            return outcome;
        }
        let mut words = Words::new(&text);
        let scheme = parse_name(kind, read_heading(kind, &mut words)?)?;
        let key = read_body(kind, scheme, kind.key_bytes(scheme), words)?;
        return Ok(Found { kind, scheme, key, has_checksum: true });
    }
    #[cfg(feature = "pkcs8")]
    if standard::is_der(contents) || expected.is_none() && standard::is_sequence(contents) {
        return standard::read_der(contents);
    }
    let scheme = expected.ok_or(KeyFileError::NotAKeyFile)?;
    let kind = bare_kind.unwrap_or(kind);
    Ok(Found { kind, scheme, key: Zeroizing::new(contents.to_vec()), has_checksum: false })
}

/// The bytes of the base64 up to the words of the `END` line.
fn read_base64(mut words: Words<'_>, ending: &[&str]) -> Result<Zeroizing<Vec<u8>>, KeyFileError> {
    // As in `write`, the buffer never grows.
    let mut characters = Zeroizing::new(Vec::with_capacity(words.bytes_left()));
    while let Some(word) = words.next_before_dash() {
        characters.extend_from_slice(word);
    }
    ending.iter().try_for_each(|word| words.expect(word))?;
    if words.has_key_block() {
        return Err(KeyFileError::SeveralKeys);
    }
    base64::decode(&characters).ok_or(KeyFileError::Damaged)
}

/// The bare key, from the words after the heading.
fn read_body(
    kind: Kind,
    scheme: impl Display,
    key_bytes: usize,
    words: Words<'_>,
) -> Result<Zeroizing<Vec<u8>>, KeyFileError> {
    let mut body = read_base64(words, &["-----END", "CODEKEM", kind.word(), "KEY-----"])?;
    let (key, checksum) = body.split_at_checked(key_bytes).ok_or(KeyFileError::Damaged)?;
    let intact =
        Mask::equal_bytes(checksum, &digest(&heading(kind, scheme), key)[..CHECKSUM_BYTES]);
    if !intact.declassify("the checksum of every undamaged file matches") {
        return Err(KeyFileError::Damaged);
    }
    body.truncate(key_bytes);
    Ok(body)
}

/// Returns the name of the scheme.
fn read_heading<'a>(kind: Kind, words: &mut Words<'a>) -> Result<&'a str, KeyFileError> {
    words.expect("-----BEGIN")?;
    if words.public()? != "CODEKEM" {
        return Err(KeyFileError::OtherFormat);
    }
    let word = words.public()?;
    let actual = [Kind::Public, Kind::Secret].into_iter().find(|kind| kind.word() == word);
    let actual = actual.ok_or(KeyFileError::Damaged)?;
    words.expect("KEY-----")?;
    if actual != kind {
        return Err(KeyFileError::WrongKind { expected: kind.item(), actual: actual.item() });
    }

    words.expect("Version:")?;
    match words.public()?.parse() {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(KeyFileError::NewerVersion(version)),
        _ => return Err(KeyFileError::Damaged),
    }

    words.expect("Scheme:")?;
    words.public()
}

fn parse_name(kind: Kind, name: &str) -> Result<Scheme, KeyFileError> {
    if cfs::is_name(name) {
        return Err(KeyFileError::SignatureKey);
    }
    // If the name is lost, this word is the start of the key, and no error may repeat it.
    let may_be_key = kind == Kind::Secret && name.bytes().any(|byte| byte.is_ascii_uppercase());
    name.parse().map_err(|unknown: crate::UnknownScheme| match may_be_key {
        true => KeyFileError::Damaged,
        false => KeyFileError::UnknownScheme { name: name.into(), nearest: unknown.nearest() },
    })
}
