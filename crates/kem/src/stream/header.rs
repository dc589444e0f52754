//! The header: a magic string, the version, the scheme's name after its length, and a ciphertext.

use crate::{Ciphertext, Error, Item, Kem};

const MAGIC: &[u8] = b"codekem";
const VERSION: u8 = 1;
const NAME_START: usize = MAGIC.len() + 2;
const MAX_NAME_BYTES: usize = 64;

/// This much of a stream is always enough for [`scheme_name`].
pub const PEEK_BYTES: usize = NAME_START + MAX_NAME_BYTES;

/// The length of a header under the scheme `K`, its KEM ciphertext included.
pub const fn header_bytes<K: Kem>() -> usize {
    const { assert!(is_name(K::NAME.as_bytes())) };
    NAME_START + K::NAME.len() + K::CIPHERTEXT_BYTES
}

/// The name of the scheme in the header at the start of `stream`.
///
/// It is printable, but nothing vouches for it until a chunk has been opened.
pub fn scheme_name(stream: &[u8]) -> Result<&str, Error> {
    let Some(rest) = stream.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(stream) { Error::Truncated } else { Error::NotAStream });
    };
    match *rest {
        [] | [VERSION] => Err(Error::Truncated),
        // Text may begin with our name too, as a checkpoint does.
        [0 | b'\t'..=b'\r' | b' '..=b'~', ..] => Err(Error::NotAStream),
        [VERSION, length, ..] if usize::from(length) > MAX_NAME_BYTES => Err(Error::NotAStream),
        [VERSION, length, ref rest @ ..] => {
            let name = rest.get(..usize::from(length)).ok_or(Error::Truncated)?;
            str::from_utf8(name).ok().filter(|_| is_name(name)).ok_or(Error::NotAStream)
        }
        [version, ..] => Err(Error::StreamVersion(version)),
    }
}

/// Writes all of a header but its ciphertext, and returns the room for that.
pub(super) fn begin<K: Kem>(header: &mut [u8]) -> Result<&mut [u8], Error> {
    Item::Header.check_length(header_bytes::<K>(), header.len())?;
    let mut rest = header;
    for field in [MAGIC, &[VERSION, K::NAME.len() as u8], K::NAME.as_bytes()] {
        let (written, unwritten) = rest.split_at_mut(field.len());
        written.copy_from_slice(field);
        rest = unwritten;
    }
    Ok(rest)
}

/// The ciphertext in a header that must be for `K`.
pub(super) fn parse<K: Kem>(header: &[u8]) -> Result<Ciphertext<K, &[u8]>, Error> {
    Item::Header.check_scheme(K::NAME, scheme_name(header)?)?;
    if header.len() < header_bytes::<K>() {
        return Err(Error::Truncated);
    }
    Item::Header.check_length(header_bytes::<K>(), header.len())?;
    Ciphertext::from_bytes(&header[NAME_START + K::NAME.len()..])
}

const fn is_name(name: &[u8]) -> bool {
    let mut rest = name;
    while let [b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'+', tail @ ..] = rest {
        rest = tail;
    }
    rest.is_empty() && !name.is_empty() && name.len() <= MAX_NAME_BYTES
}
